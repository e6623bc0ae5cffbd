"""A Shopify shop's products, orders and complementary products."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import httpx2

from goeswith.shop.sync.connection import attempts
from goeswith.shop.sync.platform import EDITED, MOST_ORDERS, Contents, Json, Product, Write
from goeswith.shop.sync.shopify_graphql import Graph, GraphError, Nodes

PAGED_UP_TO = 300  # Products. Paging through more would mostly be waiting for the throttle.
FIELD = {"namespace": "shopify--discovery--product_recommendation", "key": "complementary_products"}
_LINKS = 'metafield(namespace: "{namespace}", key: "{key}") {{ value compareDigest }}'.format(
    **FIELD
)
_PHOTO = "preview { image { url } }"

COUNT = "{ productsCount { count } }"
PRODUCTS = Nodes(
    "products",
    f"""id handle title descriptionHtml productType vendor tags status onlineStoreUrl isGiftCard
    tracksInventory category {{ fullName }} featuredMedia {{ {_PHOTO} }} {_LINKS}""",
    page=100,
)
VARIANTS = Nodes(
    "productVariants",
    """id sku price position availableForSale inventoryQuantity selectedOptions { name value }
    product { id }""",
    page=100,
    inner=("media", 1, f"id {_PHOTO}"),
)
ORDERS = Nodes(
    "orders",
    "id cancelledAt test",
    page=30,
    order=", sortKey: CREATED_AT, reverse: true",
    inner=("lineItems", 10, "id currentQuantity variant { id }"),
)
CURRENT = f"query($ids: [ID!]!) {{ nodes(ids: $ids) {{ ... on Product {{ id {_LINKS} }} }} }}"
SET = """mutation($metafields: [MetafieldsSetInput!]!) {
  metafieldsSet(metafields: $metafields) { userErrors { field code message } }
}"""
DELETE = """mutation($metafields: [MetafieldIdentifierInput!]!) {
  metafieldsDelete(metafields: $metafields) { userErrors { field message } }
}"""


class Shopify:
    batch = 25

    def __init__(self, address: httpx2.URL) -> None:
        self.graph = Graph(address)
        self.connection, self.is_large = self.graph.connection, False

    def read(self) -> Contents:
        self.is_large = self.graph.ask(COUNT)["productsCount"]["count"] > PAGED_UP_TO
        products, variants = list(self._every(PRODUCTS)), defaultdict(list)
        for variant in sorted(self._every(VARIANTS), key=lambda each: each["position"]):
            variants[variant["product"]["id"]].append(variant)
        rows = [row for each in products for row in _rows(each, variants[each["id"]])]
        return Contents(rows, {each["handle"]: _product(each) for each in products})

    def orders(self) -> list[list[str]] | None:
        try:
            found = list(self._every(ORDERS))[-MOST_ORDERS:] if self.is_large else []
            found = found or list(islice(self.graph.paged(ORDERS), MOST_ORDERS))
        except GraphError as error:
            if error.code == "ACCESS_DENIED" or "access" in str(error).lower():
                return None
            raise
        kept = (
            each["lineItems"]["nodes"]
            for each in found
            if not (each["cancelledAt"] or each["test"])
        )
        return [
            [
                _number(line["variant"]["id"])
                for line in lines
                if line["variant"] and line["currentQuantity"]
            ]
            for lines in kept
        ]

    def write(self, writes: Sequence[Write]) -> dict[str, str]:
        failed = dict[str, str]()
        for is_emptied in (False, True):
            waiting = [each for each in writes if is_emptied != bool(each.links)]
            is_sure = not is_emptied  # A deletion takes no digest, so it is checked beforehand.
            for attempt in attempts():
                with attempt:
                    while waiting := waiting if is_sure else self._unchanged(waiting, failed):
                        is_sure = False
                        waiting = self._try(waiting, failed)
        return failed

    def _try(self, writes: list[Write], failed: dict[str, str]) -> list[Write]:
        """Those that are still to be written: one error stops a whole batch."""
        fields = [{"ownerId": each.product.id, **FIELD} for each in writes]
        if is_set := bool(writes[0].links):
            for field, (product, links) in zip(fields, writes, strict=True):
                field |= {"type": "list.product_reference", "value": json.dumps(links)}
                field |= {"compareDigest": product.digest}  # type: ignore[dict-item]
        [answer] = self.graph.once(SET if is_set else DELETE, metafields=fields).values()
        for error in answer["userErrors"]:
            places = [int(part) for part in error["field"] or () if str(part).isdigit()][:1]
            is_stale = error.get("code") in ("STALE_OBJECT", "INVALID_COMPARE_DIGEST")
            if places or not is_stale:
                for each in [writes[at] for at in places] or writes:
                    failed[each.product.id] = EDITED if is_stale else error["message"][:200]
            elif len(self._unchanged(writes, failed)) == len(writes):
                failed |= {each.product.id: error["message"][:200] for each in writes}
        return [e for e in writes if e.product.id not in failed] * bool(answer["userErrors"])

    def _unchanged(self, writes: list[Write], failed: dict[str, str]) -> list[Write]:
        """Without those that somebody has edited, and those that an earlier try did write."""
        ids = [each.product.id for each in writes]
        now = self.graph.once(CURRENT, ids=ids)["nodes"] if ids else []
        found = []
        for each, node in zip(writes, now, strict=True):
            if node and _product(node) == each.product:
                found.append(each)
            elif not node or _product(node).links != each.links:
                failed[each.product.id] = EDITED
        return found

    def _every(self, nodes: Nodes) -> Iterator[Json]:
        return iter(self.graph.in_bulk(nodes)) if self.is_large else self.graph.paged(nodes)


def _product(node: Json) -> Product:
    field = node["metafield"] or {"value": "[]", "compareDigest": None}
    return Product(node["id"], json.loads(field["value"]), field["compareDigest"])


def _number(global_id: str) -> str:
    return global_id.rpartition("/")[2]


def _photo(media: Json | None) -> str:
    return (((media or {}).get("preview") or {}).get("image") or {}).get("url", "")


def _rows(product: Json, variants: list[Json]) -> Iterator[Json]:
    head = {
        "Title": product["title"],
        "Body (HTML)": product["descriptionHtml"],
        "Vendor": product["vendor"],
        "Type": product["productType"],
        "Product Category": (product["category"] or {}).get("fullName", ""),
        "Tags": ", ".join(product["tags"]),
        "Published": product["status"] == "ACTIVE" and bool(product["onlineStoreUrl"]),
        "Gift Card": product["isGiftCard"],
        "Image Src": _photo(product["featuredMedia"]),
    }
    for variant in variants:
        is_sold = variant["availableForSale"]
        has_stock = not product["tracksInventory"] or (variant["inventoryQuantity"] or 0) > 0
        row = {
            "Handle": product["handle"],
            "Variant ID": _number(variant["id"]),
            "Variant SKU": variant["sku"],
            "Variant Price": variant["price"],
            "Variant Image": _photo(next(iter(variant["media"]["nodes"]), None)),
            "Variant Inventory Tracker": "shopify",
            "Variant Inventory Policy": "continue" if is_sold else "deny",
            "Variant Inventory Qty": int(is_sold and has_stock),
        }
        for number, option in enumerate(variant["selectedOptions"], 1):
            row |= {
                f"Option{number} Name": option["name"],
                f"Option{number} Value": option["value"],
            }
        yield head | row
        head = {}
