"""Shopify's Admin API: its token, its throttle, and reading a whole list."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from time import monotonic, sleep
from typing import NamedTuple

import httpx2

from goeswith.shop.sync.connection import (
    Connection,
    ShopError,
    UnavailableError,
    attempts,
    is_local,
)
from goeswith.shop.sync.platform import Json

TOKEN, CLIENT_ID, CLIENT_SECRET = (f"SHOPIFY_{n}" for n in ("TOKEN", "CLIENT_ID", "CLIENT_SECRET"))
PATH = "admin/api/2026-10/graphql.json"
LONGEST_BULK, LONGEST_POLL, MOST_THROTTLED = 4 * 3600, 5, 60
CURE = "check the credentials, and that the app is installed with read_products and write_products"

START_BULK = """mutation($query: String!) {
  bulkOperationRunQuery(query: $query) { bulkOperation { id } userErrors { message } }
}"""
BULK_STATE = "query($id: ID!) { bulkOperation(id: $id) { status errorCode url } }"


class GraphError(ShopError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"Shopify refused a request: {message[:200]}")
        self.code = code


class Nodes(NamedTuple):
    """One of the shop's lists. Each node may have one inner list, of which a page has a few."""

    name: str
    fields: str
    page: int
    order: str = ""
    inner: tuple[str, int, str] | None = None  # Its name, how many, and their fields.

    @property
    def paged(self) -> str:
        inner = "{}(first: {}) {{ nodes {{ {} }} }}".format(*self.inner) if self.inner else ""
        return f"""query($first: Int!, $after: String) {{
          {self.name}(first: $first, after: $after {self.order}) {{
            pageInfo {{ hasNextPage endCursor }} nodes {{ {self.fields} {inner} }}
          }}
        }}"""

    @property
    def whole(self) -> str:
        inner = "{0} {{ edges {{ node {{ {2} }} }} }}".format(*self.inner) if self.inner else ""
        return f"{{ {self.name} {{ edges {{ node {{ {self.fields} {inner} }} }} }} }}"


class Graph:
    def __init__(self, address: httpx2.URL) -> None:
        if not (address.host.endswith(".myshopify.com") or is_local(address)):
            raise ShopError("Shopify's API is at the shop's own name: give NAME.myshopify.com")
        self.connection = Connection(address.copy_with(path="/"), CURE)

    def sign_in(self) -> None:
        if not (token := os.environ.get(TOKEN, "").strip()):
            form = {"client_id": os.environ[CLIENT_ID], "client_secret": os.environ[CLIENT_SECRET]}
            form = {name: own.strip() for name, own in form.items()}
            form["grant_type"] = "client_credentials"
            token = self.connection.ask("POST", "admin/oauth/access_token", data=form)[0][
                "access_token"
            ]
        self.connection.credentials = {"X-Shopify-Access-Token": token}

    def ask(self, query: str, /, **variables: object) -> Json:
        for attempt in attempts():
            with attempt:
                found = self.once(query, **variables)
        return found

    def once(self, query: str, /, **variables: object) -> Json:
        """It waits for as long as the throttle says. A throttled request has done nothing."""
        if not self.connection.credentials:
            self.sign_in()
        for _ in range(MOST_THROTTLED):
            body = {"query": query, "variables": variables}
            answer, _headers = self.connection.once("POST", PATH, json=body)
            if not (errors := answer.get("errors")):
                return answer["data"]
            error: Json = errors[0] if isinstance(errors, list) else {"message": str(errors)}
            if (code := error.get("extensions", {}).get("code", "")) == "INTERNAL_SERVER_ERROR":
                raise UnavailableError("Shopify had an internal error")
            if code != "THROTTLED":
                raise GraphError(code, error["message"])
            sleep(_seconds_to_restore(answer.get("extensions", {}).get("cost", {})))
        raise ShopError("Shopify goes on throttling; is another app using the same credentials?")

    def paged(self, nodes: Nodes) -> Iterator[Json]:
        first, after = nodes.page, None
        while True:
            try:
                page = self.ask(nodes.paged, first=first, after=after)[nodes.name]
            except GraphError as error:
                if error.code != "MAX_COST_EXCEEDED" or first == 1:
                    raise
                first //= 2
                continue
            yield from page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return
            after = page["pageInfo"]["endCursor"]

    def in_bulk(self, nodes: Nodes) -> list[Json]:
        """Shopify writes them to a file, which costs no points and has no limit."""
        started = self.ask(START_BULK, query=nodes.whole)["bulkOperationRunQuery"]
        for error in started["userErrors"]:
            raise GraphError("", error["message"])
        deadline = monotonic() + LONGEST_BULK
        for turn in count():
            state = self.ask(BULK_STATE, id=started["bulkOperation"]["id"])["bulkOperation"]
            if state["status"] not in ("CREATED", "RUNNING") or monotonic() > deadline:
                break
            sleep(min(0.2 * 1.5**turn, LONGEST_POLL))
        if state["status"] != "COMPLETED":
            raise GraphError(state["errorCode"] or "", f"its bulk query is {state['status']}")
        lines = self._download(state["url"]) if state["url"] else []
        found = {each["id"]: each for each in lines if "__parentId" not in each}
        for name, _, _ in filter(None, [nodes.inner]):
            for each in found.values():
                each[name] = {"nodes": []}
            for each in (line for line in lines if "__parentId" in line):
                found[each["__parentId"]][name]["nodes"].append(each)
        return list(found.values())

    def _download(self, url: str) -> list[Json]:
        """From Shopify's file store, which gets no credentials."""
        connection = self.connection
        if not (
            url.startswith("https://") or is_local(connection.address) & is_local(httpx2.URL(url))
        ):
            raise ShopError("Shopify's bulk file is not at an HTTPS address")
        for attempt in attempts():
            with attempt, connection.failures():
                connection.check(answer := connection.client.get(url))
        return [json.loads(line) for line in answer.content.splitlines() if line]


def _seconds_to_restore(cost: Json) -> float:
    with suppress(KeyError, ZeroDivisionError):
        bucket = cost["throttleStatus"]
        lack = cost["requestedQueryCost"] - bucket["currentlyAvailable"]
        return min(max(lack / bucket["restoreRate"], 0.05), 60)
    return 1
