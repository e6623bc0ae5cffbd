"""The shapes of what the widget, the review, a sync and the report show."""

from typing import Any, NotRequired

from typing_extensions import TypedDict

from goeswith.query.results import Item


class Size(TypedDict):
    """One that is in stock. `id` is what the shop's cart takes."""

    id: str
    name: str
    price: float | None


class Card(TypedDict):
    """`url` may be relative to the shop, and `image` to the script."""

    id: str
    handle: str
    title: str
    color: str
    url: str
    image: str
    price: NotRequired[float]
    sizes: NotRequired[list[Size]]


class Choice(TypedDict):
    """A product in one colour. `options` are the values by which a page's form chooses it."""

    id: str
    options: list[str]
    skus: list[str]
    sizes: list[Size]


class ProductPage(TypedDict):
    """`looks` are by the id of a choice, and `chosen` is the one that was asked for.

    `more` are each choice's later looks. For a choice in `several`, the cards are no look, but
    partners to choose from. `arm` is given if the server counts.
    """

    choices: list[Choice]
    chosen: str
    looks: dict[str, list[Card]]
    more: dict[str, list[list[Card]]]
    several: list[str]
    platform: str
    arm: NotRequired[str]


class Entry(TypedDict):
    """`state` is changed (since its look was approved), no_look, in_doubt, open or approved."""

    item: Item
    state: str


class Queue(TypedDict):
    """`unchecked` products have no look made yet, and count as open. Ask again for them."""

    entries: list[Entry]
    counts: dict[str, int]
    unchecked: int


class Partner(Item):
    approved: bool


class Rejected(Item):
    """One card stands for a product whose colours are all rejected."""

    all_colors: bool


class Sheet(TypedDict):
    """One item under review. `colors` are its product's items.

    `conflicts` tell what has happened to its look since that was approved.
    """

    item: Item
    colors: list[Item]
    doubts: list[str]
    approved: bool
    conflicts: list[str]
    score: float | None
    partners: list[Partner]
    rejected: list[Rejected]


class LinkChange(TypedDict):
    """Products are named by their handles. `links` is the whole new list."""

    product: str
    added: list[str]
    removed: list[str]
    links: list[str]


class Failure(TypedDict):
    product: str
    cause: str


class Synced(TypedDict):
    """`changes` were made only if `is_written`. `edited` products were left as they are.

    `titles` are those of the products that are named, by handle.
    """

    products: int
    titles: dict[str, str]
    is_written: bool
    is_restored: bool
    changes: list[LinkChange]
    edited: list[str]
    failed: list[Failure]


class Rate(TypedDict):
    """The page views in which something happened, their share, and its 95% interval."""

    count: int
    share: float
    low: float
    high: float


class Earnings(TypedDict):
    """On one product's page, or on all. `value` is that of the partners that were put in carts."""

    product: str
    title: str
    views: int
    clicks: Rate
    adds: Rate
    value: float


class Comparison(TypedDict):
    """`leads` are the 95% intervals of our shares of clicks and adds, less the random ones."""

    ours: Earnings
    random: Earnings
    leads: dict[str, list[float]]
    verdict: str


class Report(TypedDict):
    """`total` and `products` leave out the page views that got random partners."""

    days: int
    total: Earnings
    products: list[Earnings]
    comparison: Comparison | None
    last_sync: NotRequired[dict[str, Any]]
