"""The shapes of results. They are plain dictionaries, and the HTTP API's schemas come from them."""

from collections.abc import Iterable
from typing import NotRequired, TypeVar

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

T = TypeVar("T")


class Part(TypedDict):
    """`words` can be typed again, with commas between those of several parts."""

    field: str
    words: str
    is_forecast: NotRequired[bool]


class Source(TypedDict):
    """Of a forecast. Wherever it is shown, show `credit` as a link to `url`."""

    place: str
    credit: str
    url: str


class Understood(TypedDict):
    """What was made of `occasion` and `like`.

    `low` and `high` are in °C, also where words only imply them. `unused` are the words that had no
    effect, and `parts` say all the rest in words. `forecast` is there if that gave the weather.
    """

    low: float | None
    high: float | None
    rain: bool
    snow: bool
    dry: bool
    dress_code: str | None
    style: str | None
    wanted: list[str]
    refused: list[str]
    least_price: float | None
    most_price: float | None
    unused: list[str]
    parts: list[Part]
    forecast: NotRequired[Source]


class Warned(TypedDict):
    notes: NotRequired[list[str]]
    understood: NotRequired[Understood]


class Noted(list[T]):
    """A list of results. `notes` are warnings about them, as whole sentences.

    `understood` is what was made of `occasion` and `like`, or None if neither was given.
    """

    def __init__(
        self,
        results: Iterable[T] = (),
        notes: Iterable[str] = (),
        understood: Understood | None = None,
    ) -> None:
        super().__init__(results)
        self.notes, self.understood = list(notes), understood


class Item(TypedDict):
    """A key with no value is left out, as is a true `published` or a false `added` or `in_wash`."""

    id: str
    slot: str
    title: str
    has_photo: bool
    color: NotRequired[str]
    price: NotRequired[float]
    in_stock: NotRequired[bool]
    published: NotRequired[bool]
    added: NotRequired[bool]
    in_wash: NotRequired[bool]
    handle: NotRequired[str]
    skus: NotRequired[list[str]]
    details: NotRequired[dict[str, str]]


class Description(TypedDict):
    """An item as it was understood. `guessed` names the fields that nobody stated.

    `warmth`, `formality` and each of `styles` run from 0 to 1. `layer` is `base`, `mid`, `outer` or
    empty. `dress_codes` are those under which it is not out of place. `sizes` are those in stock,
    and `unsure` marks an item that is `other` only because nothing told its slot. `corrections`
    are the user's. `has_cutout` is given only where one item is asked about.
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
    dress_codes: list[str]
    tags: list[str]
    price: float | None
    in_stock: bool
    sizes: list[str]
    published: bool
    url: str
    image_url: str
    guessed: list[str]
    unsure: bool
    corrections: dict[str, str]
    has_cutout: NotRequired[bool]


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

    `total` is its price, where each of its catalogue items has one. `advice` is there if a day was
    named: what to take off when it warms up, and anything that does not suit the day.
    """

    items: list[Piece]
    score: float
    reason: str
    weakest: str
    total: NotRequired[float]
    advice: NotRequired[list[str]]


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


class TripDay(Warned):
    """`text` is the day as it was given. `look` is None if the catalogue has none for it."""

    text: str
    look: Look | None


class Packed(Item):
    """`days` are the numbers of those on which it is worn, from 1."""

    days: list[int]


class Trip(Warned):
    """The pieces to pack, and the days in the order in which they were given."""

    pieces: list[Packed]
    days: list[TripDay]


class Owned(Item):
    """`count` is the number of good looks that it is in. A twin has nearly the same photo."""

    count: int
    is_twin: bool


class Worth(Warned):
    """`item` is in `fits` good looks, of which `count` would be new. `alike` is the likest."""

    item: Item
    count: int
    fits: int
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
    pins: list[str]
    missing: list[str]
    troubled: list[Troubled]


class WornLook(TypedDict):
    """A look of the wear log. `troubled` are those of its pieces that have left the catalogue."""

    id: str
    date: str
    items: list[Item]
    troubled: list[Troubled]


class PlannedDay(Standing, Warned):
    """`look` is None if there is none. `troubled` are its pieces that can no longer stay."""

    date: str
    text: str


class Place(TypedDict):
    """Where a forecast is for."""

    name: str
    latitude: float
    longitude: float


class PieceUse(Item):
    """`wears` counts days. `cost_per_wear` is None until it has a price and has been worn."""

    wears: int
    last_worn: str | None
    cost_per_wear: float | None


class ColorUse(TypedDict):
    color: str
    pieces: int
    wears: int


class Gap(Idea):
    """It would add `count` good looks. `partners` are the rest of the best one."""

    count: int
    partners: list[Item]


class Stats(TypedDict):
    """`days` counts those in the wear log. `pieces` has every garment, the most worn first."""

    days: int
    pieces: list[PieceUse]
    most_worn: list[PieceUse]
    least_worn: list[PieceUse]
    colors: list[ColorUse]
    gaps: list[Gap]


class Opinion(TypedDict):
    """A look that got a yes or a no. A no with a `day` holds only for that kind of day."""

    items: list[Item]
    liked: bool
    day: NotRequired[str]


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
    understood: NotRequired[Understood]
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
    said = [f"{look['score']:.0f} out of 100{cost}.", look["reason"], *look.get("advice", ())]
    return " ".join(filter(None, said))
