"""The shapes of results. They are plain dictionaries, and the HTTP API's schemas come from them."""

from collections.abc import Iterable
from typing import NotRequired, TypeVar

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

T = TypeVar("T")


class Noted(list[T]):
    """A list of results. `notes` are warnings about them, as whole sentences."""

    def __init__(self, results: Iterable[T] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(results)
        self.notes = list(notes)


class Warned(TypedDict):
    notes: NotRequired[list[str]]


class Item(TypedDict):
    """A key is left out where it has no value, where it is `published`, or was not `added`."""

    id: str
    slot: str
    title: str
    has_photo: bool
    color: NotRequired[str]
    price: NotRequired[float]
    in_stock: NotRequired[bool]
    published: NotRequired[bool]
    added: NotRequired[bool]
    handle: NotRequired[str]
    skus: NotRequired[list[str]]
    details: NotRequired[dict[str, str]]


class Description(TypedDict):
    """An item as it was understood. `guessed` names the fields that nobody stated.

    `warmth`, `formality` and each of `styles` run from 0 to 1. `layer` is `base`, `mid`, `outer` or
    empty. `sizes` are those in stock, and `unsure` marks an item that is `other` only because
    nothing told its slot. `corrections` are the user's.
    """

    id: str
    title: str
    slot: str
    gender: str
    age: str
    kind: str
    category: str
    color: str
    pattern: str
    material: str
    warmth: float | None
    formality: float | None
    styles: dict[str, float]
    layer: str
    rainproof: bool
    price: float | None
    in_stock: bool
    sizes: list[str]
    published: bool
    url: str
    image_url: str
    guessed: list[str]
    unsure: bool
    corrections: dict[str, str]


class Score(TypedDict):
    """`percentile` is the share of its slot, 0 to 100, that the candidate beats."""

    score: float
    percentile: float


class FiredRule(TypedDict):
    rule: str
    kind: str
    confidence: float


class Match(Item, Score):
    """`percentile` is the share of its slot that it beats, and `shares` add up to `score`."""

    reasons: list[str]
    shares: dict[str, float]
    rules: list[FiredRule]


class SeenPiece(TypedDict):
    """`box` is left, top, right and bottom in the upright photo's pixels, and `alike` are ids."""

    slot: str
    box: list[int]
    color: str
    alike: list[str]


class Idea(TypedDict):
    """A kind of partner. `text`, such as "blue jeans", can be given as `like`."""

    slot: str
    kind: str
    color: str
    text: str


class Piece(Item):
    """`percentile` is the share of its slot that it beats, given the rest of its look."""

    percentile: float


class Look(TypedDict):
    """`score` is 0 to 100, `reason` one line on why, and `weakest` the id of the worst fit.

    `total` is its price, where each of its catalogue items has one.
    """

    items: list[Piece]
    score: float
    reason: str
    weakest: str
    total: NotRequired[float]


class Swap(Match):
    """`outfit_score` is the look's score with this item in the weakest one's place."""

    outfit_score: float


class Verdict(Look, Warned):
    """`faults` say why the pieces cannot be worn together."""

    swap: Swap | None
    faults: list[str]


class Capsule(Warned):
    """`count` is the number of its good looks, and `looks` are the best of them.

    `loners` are the catalogue's pieces that are in no good look, or None past 2,000 items.
    """

    pieces: list[Item]
    count: int
    looks: list[Look]
    loners: list[Item] | None


class Owned(Item):
    """`count` is the number of good looks that it is in. A twin has nearly the same photo."""

    count: int
    is_twin: bool


class Worth(Warned):
    """`count` is the number of good looks that `item` is in, and `alike` the likest one owned."""

    item: Item
    count: int
    looks: list[Look]
    alike: Owned | None


class Troubled(Item):
    """`trouble` says why it cannot stay, and `instead` is the slot that could take its place."""

    trouble: str
    instead: NotRequired[str]


class Standing(TypedDict):
    look: Look | None
    troubled: list[Troubled]


class SavedLook(TypedDict):
    """`number` counts up as looks are saved. `missing` are the ids of pieces that have gone.

    `troubled` has those, and any that can no longer be worn with the rest, each with the reason.
    """

    id: str
    name: str
    number: int
    items: list[Item]
    missing: list[str]
    troubled: list[Troubled]


class Opinion(TypedDict):
    """A look that got a yes or a no."""

    items: list[Item]
    liked: bool


class Hidden(TypedDict):
    """How many items the filters hide, and how many that pass them are sold out."""

    filters: int
    stock: int


class ItemPage(TypedDict):
    """`by_meaning` tells that no item has the words, and these are the closest."""

    total: int
    items: list[Item]
    hidden: Hidden
    by_meaning: bool
    notes: list[str]


class Repeated(TypedDict):
    product: str
    title: str
    times: int


class Coverage(TypedDict):
    """Of an export, in products: the colours of one count once.

    `products` are the wearable ones that are published, and `on_sale` those of them that can be
    suggested. `most_repeated` counts the products that each is suggested for.
    """

    products: int
    with_partners: int
    on_sale: int
    suggested: int
    most_repeated: list[Repeated]


def summary(look: Look) -> str:
    cost = f", total {look['total']:,.2f}" if "total" in look else ""
    return f"{look['score']:.0f} out of 100{cost}. {look['reason']}".rstrip(". ") + "."
