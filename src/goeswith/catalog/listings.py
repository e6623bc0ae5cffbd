"""A shop's products as its own export had them, which is what may be written back to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

SHOPIFY, WOOCOMMERCE = "shopify", "woocommerce"


class Listing(NamedTuple):
    """No correction or guess reaches it."""

    reference: str  # What the platform's lists of links call it.
    title: str
    is_live: bool
    links: dict[str, str]  # Its partners: by handle where that is known, and as they were written.
    is_shown: bool = True  # As a partner. The platform hides some products that are live.
    restated: Sequence[list[str]] = ()  # The cells that an import must repeat, for each row.


class Offer(NamedTuple):
    """One size of an item that is in stock."""

    id: str  # What the shop's cart takes, if that is known.
    size: str
    price: float | None
    query: str  # What opens the product's page on this colour.


@dataclass
class Listings:
    platform: str
    products: dict[str, Listing]  # By handle.
    shows_links: bool = True  # Otherwise the shop may have links that its file left out.
    has_link_column: bool = True  # Shopify's export has none until the shop uses links.
    offers: dict[str, list[Any]] = field(default_factory=dict)  # By an item's id.
    exported: float = 0  # When, in seconds since 1970.

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Listings":
        products = {handle: Listing(*own) for handle, own in stored["products"].items()}
        return replace(cls(**stored), products=products)

    def offers_of(self, item_id: str) -> list[Offer]:
        return [Offer(*each) for each in self.offers.get(item_id, ())]
