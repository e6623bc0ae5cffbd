"""The links that differ from what a shop should have, and writing them."""

from collections.abc import Iterable, Mapping

from goeswith.progress import track
from goeswith.shop.product_looks import ProductLooks
from goeswith.shop.results import LinkChange, Synced
from goeswith.shop.sync.ledger import Links
from goeswith.shop.sync.platform import EDITED, Contents, Platform, Product, Write
from goeswith.userdata.kinds import SYNCED
from goeswith.userdata.user_data import UserData


class Changes:
    def __init__(
        self, platform: Platform, contents: Contents, user: UserData, looks: ProductLooks
    ) -> None:
        self.platform, self.user, self.catalog = platform, user, looks.catalog
        self.shop, self.products = platform.connection.address.host, contents.products
        self.handles = {product.id: handle for handle, product in self.products.items()}
        with user.database.reading() as records:
            self.records = {e["id"]: e for e in records.values(SYNCED) if e["shop"] == self.shop}
        live = {handle: self._named(own.links) for handle, own in self.products.items()}
        imported = user.exports(self.catalog).imported(live, live)

        def links_of(handle: str, own: Product) -> Links:
            ours = [each for each in self._ids(imported.get(handle, ())) if each in own.links]
            approved = self._ids(looks.chosen_for(handle))
            return Links.read(own, self.records.get(own.id), ours, approved)

        self.links = {handle: links_of(handle, own) for handle, own in self.products.items()}
        self.wanted: dict[str, list[str]] = {}  # By handle, where it differs.
        self.is_restored = False

    def link(self, partners: Mapping[str, list[str]], count: int) -> None:
        for handle in filter(self.links.__contains__, partners):
            self._want(handle, self.links[handle].with_partners(self._ids(partners[handle]), count))

    def restore(self) -> None:
        self.is_restored = True
        for handle, own in self.links.items():
            if own.product.id in self.records:
                self._want(handle, own.restored())

    def write(self) -> Synced:
        handles, size, failed = list(self.wanted), self.platform.batch, dict[str, str]()
        batches = [handles[start : start + size] for start in range(0, len(handles), size)]
        # What the shop has taken out is noted now, so that a later approval counts as later.
        stale = (
            h for h, own in self.links.items() if own.is_news_to(self.records.get(own.product.id))
        )
        self._note(dict.fromkeys(stale, False))
        for batch in track(batches, len(batches), "Writing links"):
            self._note(dict.fromkeys(batch))
            own = self.platform.write([Write(self.products[h], self.wanted[h]) for h in batch])
            failed |= {self.handles[each]: cause for each, cause in own.items()}
            self._note({handle: handle not in failed for handle in batch})
        done = {handle: self.links[handle] for handle in handles if handle not in failed}
        ours = {
            h: self._named(e for e in self.wanted[h] if e not in own.own) for h, own in done.items()
        }
        if done:  # So that `train` does not learn from them, and a file knows them for ours.
            self.user.note_export(self.catalog, {}, ours)
        return self.result(failed) | {"is_written": True}

    def result(self, failed: Mapping[str, str] = {}) -> Synced:
        def change(handle: str) -> LinkChange:
            now, wanted = self.products[handle].links, self.wanted[handle]
            return {
                "product": handle,
                "added": self._named(each for each in wanted if each not in now),
                "removed": self._named(each for each in now if each not in wanted),
                "links": self._named(wanted),
            }

        named = {e for handle, own in self.wanted.items() for e in (*own, self.products[handle].id)}
        named.update(each for handle in self.wanted for each in self.products[handle].links)
        return {
            "titles": {handle: self._title(handle) for handle in self._named(sorted(named))},
            "products": len(self.products),
            "is_written": False,
            "is_restored": self.is_restored,
            "changes": [change(handle) for handle in self.wanted if handle not in failed],
            "edited": [handle for handle, cause in failed.items() if cause == EDITED],
            "failed": [{"product": h, "cause": c} for h, c in failed.items() if c != EDITED],
        }

    def _want(self, handle: str, links: list[str]) -> None:
        if links != self.products[handle].links:
            self.wanted[handle] = links

    def _note(self, have_arrived: Mapping[str, bool | None]) -> None:
        with self.user.database.writing() as records:
            for handle, has in have_arrived.items():
                records.put(
                    SYNCED, self.links[handle].record(self.shop, self.wanted.get(handle, []), has)
                )

    def _named(self, ids: Iterable[str]) -> list[str]:
        return [self.handles.get(each, each) for each in ids]

    def _ids(self, handles: Iterable[str]) -> list[str]:
        return [self.products[each].id for each in handles if each in self.products]

    def _title(self, handle: str) -> str:
        rows = self.catalog.rows_by_product.get(handle)
        return self.catalog.column("title")[rows[0]] if rows else ""
