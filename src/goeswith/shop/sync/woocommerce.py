"""A WooCommerce shop's products, orders and cross-sells, through its REST API."""

import os
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import httpx2

from goeswith.shop.sync.connection import Connection, ShopError, UnavailableError, attempts
from goeswith.shop.sync.platform import EDITED, MOST_ORDERS, Contents, Json, Product, Write

KEY, SECRET = "WOOCOMMERCE_KEY", "WOOCOMMERCE_SECRET"
CURE = "check the key and its secret, and that it may read and write"
PAGE, AT_ONCE, ORDER_DAYS = 100, 4, 365
_OF_BOTH = "id,sku,status,price,stock_status,attributes"
_OF_VARIATIONS = f"{_OF_BOTH},parent_id,image"
_OF_PRODUCTS = (
    f"{_OF_BOTH},name,type,permalink,catalog_visibility,virtual,downloadable,description,"
    "short_description,categories,brands,tags,images,cross_sell_ids"
)


class WooCommerce:
    batch = 50  # It takes 100, but saves each in turn, and nothing guards an edit made meanwhile.

    def __init__(self, address: httpx2.URL) -> None:
        self.connection = Connection(address.join("wp-json/wc/v3/"), CURE)
        pair = b64encode(f"{os.environ[KEY].strip()}:{os.environ[SECRET].strip()}".encode())
        self.connection.credentials = {"Authorization": f"Basic {pair.decode()}"}

    def read(self) -> Contents:
        products, variations = self._every("products", _OF_PRODUCTS), defaultdict(list)
        for each in self._variations([p["id"] for p in products if p["type"] == "variable"]):
            variations[each["parent_id"]].append(each)
        rows = [row for each in products for row in _rows(each, variations[each["id"]])]
        return Contents(rows, {str(each["id"]): _product(each) for each in products})

    def orders(self) -> list[list[str]] | None:
        """Only the lines are asked for, so nothing about a customer is sent."""
        since = f"{datetime.now(UTC) - timedelta(ORDER_DAYS):%Y-%m-%d}T00:00:00"
        terms = {"status": "completed,processing", "after": since, "order": "desc"}
        try:
            found = self._every("orders", "id,line_items", MOST_ORDERS, **terms)
        except ShopError as error:
            if error.status in (401, 403):
                return None
            raise
        lines = (each["line_items"] for each in found)
        return [[str(e["variation_id"] or e["product_id"]) for e in own] for own in lines]

    def write(self, writes: Sequence[Write]) -> dict[str, str]:
        """It has no way to refuse a stale write, so each try reads the links again just before."""
        failed = dict[str, str]()
        for attempt in attempts():
            with attempt:
                ids = ",".join(each.product.id for each in writes)
                terms = {"include": ids, "per_page": PAGE, "_fields": "id,cross_sell_ids"}
                current = map(_product, self.connection.once("GET", "products", params=terms)[0])
                now = {each.id: each.links for each in current}
                due = [each for each in writes if now.get(each.product.id) != each.links]
                failed = {p.id: EDITED for p, _ in due if now.get(p.id) != p.links}
                update = [
                    {"id": int(product.id), "cross_sell_ids": list(map(int, links))}
                    for product, links in due
                    if product.id not in failed
                ]
                if update:
                    answer, _ = self.connection.once(
                        "POST", "products/batch", json={"update": update}
                    )
                    errors = (each for each in answer["update"] if "error" in each)
                    failed |= {str(e["id"]): e["error"]["message"][:200] for e in errors}
        return failed

    def _variations(self, parents: list[int]) -> list[Json]:
        """Before version 10.3, they can be asked for only product by product."""
        try:
            return self._every("variations", _OF_VARIATIONS) if parents else []
        except ShopError as error:
            if error.status != 404:
                raise

        def of(parent: int) -> list[Json]:
            own = self._every(f"products/{parent}/variations", _OF_VARIATIONS)
            return [each | {"parent_id": parent} for each in own]

        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            return [each for own in pool.map(of, parents) for each in own]
        finally:
            pool.shutdown(cancel_futures=True)

    def _every(self, path: str, fields: str, most: int = 0, **terms: str) -> list[Json]:
        """A deletion meanwhile would shift the pages and hide another, so it starts again."""
        asked = {"per_page": PAGE, "orderby": "id", "order": "asc", "_fields": fields} | terms
        for _ in range(3):
            found, totals, page, pages = dict[int, Json](), set[str | None](), 0, 1
            while (page := page + 1) <= pages and not 0 < most <= len(found):
                own, headers = self.connection.ask("GET", path, params=asked | {"page": page})
                found |= {each["id"]: each for each in own}
                totals.add(headers.get("X-WP-Total"))
                pages = int(headers.get("X-WP-TotalPages", page + (len(own) == PAGE)))
            if most or len(totals) == 1:
                return list(found.values())
        raise UnavailableError(f"the shop's {path} kept changing while they were read")


def _product(own: Json) -> Product:
    return Product(str(own["id"]), list(map(str, own["cross_sell_ids"])))


def _listed(cells: Iterable[str]) -> str:
    return ", ".join(each.replace(",", "\\,") for each in cells)


def _row(own: Json, photos: list[Json], attributes: dict[str, list[str]]) -> Json:
    row = {
        "ID": own["id"],
        "SKU": own["sku"],
        "Published": int(own["status"] == "publish"),
        "In stock?": int(own["stock_status"] != "outofstock"),
        "Regular price": own["price"],
        "Images": _listed(each["src"] for each in photos[:1]),
    }
    for number, (name, options) in enumerate(attributes.items(), 1):
        row |= {f"Attribute {number} name": name, f"Attribute {number} value(s)": _listed(options)}
    return row


def _rows(product: Json, variations: list[Json]) -> Iterator[Json]:
    kinds = [product["type"], *(name for name in ("virtual", "downloadable") if product[name])]
    groups = {
        n: _listed(e["name"] for e in product.get(n, ())) for n in ("categories", "tags", "brands")
    }
    attributes = {each["name"]: each["options"] for each in product["attributes"]}
    yield (
        _row(product, product["images"], attributes)
        | groups
        | {
            "Type": ", ".join(kinds),
            "Name": product["name"],
            "Visibility in catalog": product["catalog_visibility"],
            "Description": product["description"] or product["short_description"],
            "External URL": product["permalink"],
        }
    )
    varied = {each["name"]: list[str]() for each in product["attributes"] if each["variation"]}
    for each in variations:
        chosen = varied | {own["name"]: [own["option"]] for own in each["attributes"]}
        row = _row(each, list(filter(None, [each["image"]])), chosen)
        yield row | {"Type": "variation", "Parent": f"id:{product['id']}"}
