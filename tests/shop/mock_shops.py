"""Shopify's and WooCommerce's APIs and carts on loopback, written from their makers' docs.

Every GraphQL operation is validated against, and run on, Shopify's own schema.
"""

import gzip
import json
import re
import shutil
import subprocess
import tarfile
import threading
import time
from base64 import b64encode
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

import graphql
from filelock import FileLock
from platformdirs import user_cache_path

PACKAGE, VERSION = "@shopify/dev-mcp@1.16.0", "2026-10"
SECRET = "s3cr3t-of-the-shop"


@cache
def schema():
    """None without npm, which fetches it once."""
    folder = user_cache_path("goeswith-tests", ensure_exists=True)
    with FileLock(folder / "lock"):
        if not list(folder.glob("*.tgz")):
            if not (npm := shutil.which("npm")):
                return None
            subprocess.run([npm, "pack", "--silent", PACKAGE], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        stored = archive.extractfile(f"package/dist/data/admin_{VERSION}.json.gz").read()
    return graphql.build_client_schema(json.loads(gzip.decompress(stored))["data"], True)


class Shop:
    """`products` are (handle, title, line, colours, sizes, price). Links are lists of numbers."""

    def __init__(self, products):
        numbers = count(100_000)
        self.products = {
            number: {
                **{"handle": handle, "title": title, "line": line, "price": price, "is_live": True},
                "variants": [
                    {"id": next(numbers), "color": color, "size": size, "stock": 3}
                    for color in colors.split(",")
                    for size in sizes.split(",")
                ],
            }
            for number, (handle, title, line, colors, sizes, price) in enumerate(products, 1)
        }
        self.links = {number: [] for number in self.products}
        self.number = {own["handle"]: number for number, own in self.products.items()}
        self.orders, self.cart, self.pages, self.requests, self.writes = None, [], {}, [], 0
        self.refused, self.throttled = set(), 0
        self.before_write = self.after_write = lambda: None
        self.lock = threading.RLock()

    def variants(self):
        return [(n, own, v) for n, own in self.products.items() for v in own["variants"]]

    @contextmanager
    def served(self):
        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            server.shop, self.address = self, f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            yield self
            server.shutdown()


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def answer(self):
        shop, url = self.server.shop, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        shop.requests.append((self.command, self.path, dict(self.headers), body))
        try:
            if url.path in shop.pages:
                status, content, headers = 200, shop.pages[url.path], {"Content-Type": "text/html"}
            else:
                with shop.lock:
                    found = shop.answer(url.path, dict(parse_qsl(url.query)), self.headers, body)
                status, content, headers = found
        except TimeoutError:
            self.close_connection = True
            return
        content = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


def gid(kind, number):
    return f"gid://shopify/{kind}/{number}"


def number_of(global_id):
    return int(global_id.rpartition("/")[2])


def connection(nodes):
    def page(_, first=None, after=None, **order):
        every, start = nodes() if callable(nodes) else nodes, int(after or 0)
        own = every[start : start + first] if first else every
        more = {"hasNextPage": start + len(own) < len(every), "endCursor": str(start + len(own))}
        return {"nodes": own, "edges": [{"node": each} for each in own], "pageInfo": more}

    return page


class Shopify(Shop):
    environment = (("SHOPIFY_CLIENT_ID", "app"), ("SHOPIFY_CLIENT_SECRET", SECRET))
    bucket, restored = 2000, 100  # Points, and points a second.

    def __init__(self, products):
        super().__init__(products)
        self.points, self.since, self.files = self.bucket, time.monotonic(), []

    def answer(self, path, query, headers, body):
        if path == "/admin/oauth/access_token":
            is_right = dict(parse_qsl(body.decode())).get("client_secret") == SECRET
            return (200, {"access_token": f"token-{SECRET}"}, {}) if is_right else (400, {}, {})
        if path.startswith("/bulk/"):
            return 200, self.files[int(path[6:])], {}
        if path.endswith("/cart/add.js"):
            ids = [each["id"] for each in json.loads(body)["items"]]
            if not {*ids} <= {own["id"] for *_, own in self.variants() if own["stock"]}:
                return 422, {}, {}
            self.cart += ids
            return 200, {}, {}
        if path != f"/admin/api/{VERSION}/graphql.json":
            return 404, {}, {}
        if headers["X-Shopify-Access-Token"] != f"token-{SECRET}":
            return 401, {}, {}
        return 200, self.costed(**json.loads(body)), {}

    def costed(self, query, variables):
        cost = 10 if query.startswith("mutation") else 2 + variables.get("first", 0) * 5
        cost += 2 * len(variables.get("ids", ())) + variables.get("first", 0) * 32 * (
            "lineItems" in query
        )
        now = time.monotonic()
        self.points = min(self.points + (now - self.since) * self.restored, self.bucket)
        self.since, code = now, "MAX_COST_EXCEEDED" if cost > 1000 else "THROTTLED"
        status = {"currentlyAvailable": self.points, "restoreRate": self.restored}
        extensions = {"cost": {"requestedQueryCost": cost, "throttleStatus": status}}
        if cost > min(self.points, 1000):
            self.throttled += code == "THROTTLED"
            return {
                "errors": [{"message": code, "extensions": {"code": code}}],
                "extensions": extensions,
            }
        self.points -= cost
        return self.run(query, variables)

    def run(self, query, variables=None):
        document = graphql.parse(query)
        assert graphql.validate(schema(), document) == []
        root = {
            "productsCount": {"count": len(self.products)},
            "products": connection(lambda: list(map(self.product, self.products))),
            "productVariants": connection(lambda: [self.variant(*e) for e in self.variants()]),
            "nodes": lambda _, ids: [self.product(number_of(each)) for each in ids],
            "orders": connection(self.listed_orders),
            "bulkOperationRunQuery": self.bulk,
            "bulkOperation": lambda _, id: {
                "status": "COMPLETED",
                "url": f"{self.address}/bulk/{id}",
            },
            "metafieldsSet": self.write,
            "metafieldsDelete": self.write,
        }
        result = graphql.execute_sync(schema(), document, root, variable_values=variables)
        if result.errors and isinstance(result.errors[0].original_error, TimeoutError):
            raise TimeoutError
        return result.formatted

    def field(self, number):
        value = json.dumps([gid("Product", each) for each in self.links[number]])
        return {"value": value, "compareDigest": f"of {value}"} if self.links[number] else None

    def product(self, number):
        own = self.products[number]
        return {
            **{"__typename": "Product", "id": gid("Product", number), "tags": [own["line"]]},
            **{"handle": own["handle"], "title": own["title"], "metafield": self.field(number)},
            **{"descriptionHtml": "", "productType": "", "vendor": "", "status": "ACTIVE"},
            **{"isGiftCard": False, "tracksInventory": True},
            "onlineStoreUrl": f"{self.address}/products/{own['handle']}"
            if own["is_live"]
            else None,
        }

    def variant(self, number, product, own):
        return {
            **{"id": gid("ProductVariant", own["id"]), "price": product["price"], "position": 1},
            **{"product": {"id": gid("Product", number)}, "media": connection([])},
            "availableForSale": own["stock"] > 0 or "oversells" in product,
            "inventoryQuantity": own["stock"],
            "selectedOptions": [{"name": n.title(), "value": own[n]} for n in ("color", "size")],
        }

    def listed_orders(self):
        if self.orders is None:
            raise graphql.GraphQLError("Denied", extensions={"code": "ACCESS_DENIED"})

        def line(own):
            return {"id": own, "currentQuantity": 1, "variant": {"id": gid("ProductVariant", own)}}

        lines = (connection(list(map(line, own))) for own in self.orders)
        return [{"id": at, "test": False, "lineItems": own} for at, own in enumerate(lines)]

    def bulk(self, _, query, **options):
        """Each node is a line, and those of an inner list follow their parent."""
        if "errors" in (found := self.run(query)):
            return {"userErrors": [{"message": "Access denied"}]}
        lines = []
        for node in (edge["node"] for own in found["data"].values() for edge in own["edges"]):
            inner = [node.pop(n)["edges"] for n in ("media", "lineItems") if n in node]
            lines += [node, *(e["node"] | {"__parentId": node["id"]} for own in inner for e in own)]
        self.files.append("\n".join(map(json.dumps, lines)))
        return {"bulkOperation": {"id": len(self.files) - 1}, "userErrors": []}

    def write(self, _, metafields):
        assert len(metafields) <= 25
        self.before_write()
        errors = []
        for at, each in enumerate(metafields):
            assert each["key"] == "complementary_products"
            number, place = number_of(each["ownerId"]), ["metafields", str(at)]
            digest = (self.field(number) or {}).get("compareDigest")
            if number in self.refused:
                errors.append({"field": place, "code": "INVALID_VALUE", "message": "Not valid"})
            elif each.get("compareDigest", digest) != digest:
                errors.append({"field": place, "code": "STALE_OBJECT", "message": "Modified"})
        for each in [] if errors else metafields:  # All or nothing.
            links = json.loads(each.get("value", "[]"))
            self.links[number_of(each["ownerId"])] = list(map(number_of, links))
            self.writes += 1
        self.after_write()
        return {"userErrors": errors}


class WooCommerce(Shop):
    environment = (("WOOCOMMERCE_KEY", "ck"), ("WOOCOMMERCE_SECRET", SECRET))
    lists_variations, throttles_every = True, 7

    def answer(self, path, query, headers, body):
        if path.startswith("/wp-json/wc/store/v1/cart"):
            if body and headers["Nonce"] != f"n{len(self.cart)}":
                return 401, {}, {}
            self.cart += [json.loads(body)["id"]] if body else []
            return 200, {}, {"Nonce": f"n{len(self.cart)}"}
        if headers["Authorization"] != f"Basic {b64encode(f'ck:{SECRET}'.encode()).decode()}":
            return 401, {}, {}
        if len(self.requests) % self.throttles_every == 0:
            self.throttled += 1
            return 429, {}, {"Retry-After": "0.01"}
        if (path := path.removeprefix("/wp-json/wc/v3/")) == "products/batch":
            return 200, {"update": self.write(json.loads(body)["update"])}, {}
        if path == "products":
            if "include" in query:
                self.before_write()
            asked = map(int, query["include"].split(",")) if "include" in query else self.products
            return self.page([n for n in asked if n in self.products], self.product, query)
        if path == "variations" and self.lists_variations:
            return self.page(self.variants(), self.variation, query)
        if found := re.fullmatch(r"products/(\d+)/variations", path):
            own = self.products[number := int(found[1])]
            return self.page([(number, own, v) for v in own["variants"]], self.variation, query)
        if path == "orders" and self.orders is not None:
            return self.page(list(enumerate(self.orders)), self.order, query)
        return 403 if path == "orders" else 404, {}, {}

    def page(self, every, shown, query):
        size, page = int(query.get("per_page", 10)), int(query.get("page", 1))
        assert size <= 100
        own = map(shown, every[(page - 1) * size : page * size])
        fields = query["_fields"].split(",")
        totals = {"X-WP-Total": len(every), "X-WP-TotalPages": -(-len(every) // size)}
        return 200, [{n: each[n] for n in fields if n in each} for each in own], totals

    def product(self, number):
        own = self.products[number]
        options = {n: list({v[n]: 0 for v in own["variants"]}) for n in ("color", "size")}
        return {
            **{"id": number, "sku": own["handle"], "name": own["title"], "type": "variable"},
            **{"status": "publish" if own["is_live"] else "draft", "price": own["price"]},
            **{"permalink": f"{self.address}/product/{own['handle']}/", "images": []},
            **{"catalog_visibility": "visible", "virtual": False, "downloadable": False},
            **{"description": "", "short_description": "", "stock_status": "instock"},
            **{"tags": [{"name": own["line"]}], "cross_sell_ids": self.links[number]},
            "attributes": [
                {"name": n.title(), "options": o, "variation": True} for n, o in options.items()
            ],
        }

    def variation(self, found):
        number, product, own = found
        return {
            **{"id": own["id"], "parent_id": number, "sku": "", "status": "publish"},
            **{"price": product["price"], "image": None},
            "stock_status": "instock" if own["stock"] else "outofstock",
            "attributes": [{"name": n.title(), "option": own[n]} for n in ("color", "size")],
        }

    def order(self, found):
        lines = [{"variation_id": each, "product_id": 0} for each in found[1]]
        return {"id": found[0], "line_items": lines, "billing": {"email": "a@example.com"}}

    def write(self, update):
        assert len(update) <= 100
        assert all(each.keys() == {"id", "cross_sell_ids"} for each in update)
        for each in (own for own in update if own["id"] not in self.refused):
            self.links[each["id"]] = each["cross_sell_ids"]
            self.writes += 1
        self.after_write()
        error = {"error": {"message": "Not valid"}}
        return [{"id": e["id"], **(error if e["id"] in self.refused else {})} for e in update]
