"""The shapes of what the widget and the review show."""

from typing import NotRequired

from typing_extensions import TypedDict

from goeswith.query.results import Item


class Card(TypedDict):
    """`url` may be relative to the shop, and `image` to the script."""

    id: str
    handle: str
    title: str
    color: str
    url: str
    image: str
    price: NotRequired[float]


class Choice(TypedDict):
    """A product in one colour. `options` are the values by which a page's form chooses it."""

    id: str
    options: list[str]
    skus: list[str]


class ProductPage(TypedDict):
    """`looks` are by the id of a choice, and `chosen` is the one that was asked for."""

    choices: list[Choice]
    chosen: str
    looks: dict[str, list[Card]]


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
