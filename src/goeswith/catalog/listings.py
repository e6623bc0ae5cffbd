"""A shop's products as its own export had them, which is what may be written back to it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

SHOPIFY, WOOCOMMERCE = "shopify", "woocommerce"


class Listing(NamedTuple):
    """No correction or guess reaches it."""

    reference: str  # What the platform's lists of links call it.
    title: str
    is_live: bool
    links: dict[str, str]  # Its partners: by handle where that is known, and as they were written.


@dataclass
class Listings:
    platform: str
    products: dict[str, Listing]  # By handle.
    shows_links: bool = True  # Otherwise the shop may have links that its file left out.
    has_link_column: bool = True  # Shopify's export has none until the shop uses links.

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Listings":
        products = {handle: Listing(*own) for handle, own in stored["products"].items()}
        return cls(stored["platform"], products, stored["shows_links"], stored["has_link_column"])
