"""What a platform's API must do for a sync."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from goeswith.shop.sync.connection import Connection

MOST_ORDERS = 5000  # The latest ones.
EDITED = "edited meanwhile"
Json = dict[str, Any]


class Product(NamedTuple):
    id: str
    links: list[str]  # The ids of its partners.
    digest: str | None = None  # With it, the platform refuses a write after somebody's edit.


class Contents(NamedTuple):
    rows: list[Json]  # As the platform's own export has them, without the links.
    products: dict[str, Product]  # By handle.


class Write(NamedTuple):
    product: Product  # As it was read.
    links: list[str]


class Platform(Protocol):
    connection: Connection
    batch: int

    def read(self) -> Contents: ...

    def orders(self) -> list[list[str]] | None:
        """The variants' or products' ids in each, or None if the credentials may not read them."""

    def write(self, writes: Sequence[Write]) -> dict[str, str]:
        """Why some were not written, by their products' ids: `EDITED`, or the platform's words."""
