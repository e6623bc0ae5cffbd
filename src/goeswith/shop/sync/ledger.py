"""Which of a product's links a sync wrote, and what the product had before.

A write is noted before it is sent. So if the process is killed, the next one can tell from the shop
whether it arrived. In doubt a link is the shop's own: it then stays too long, but is never lost.
"""

from collections.abc import Sequence
from typing import NamedTuple

from goeswith.shop.links import added
from goeswith.shop.sync.platform import Json, Product


class Links(NamedTuple):
    product: Product
    ours: list[str]
    declined: list[str]  # Ours that the shop took out. Only a later approval puts one back.
    vetoed: list[str]  # Those that it took out although they were approved.
    before: list[str]  # The links before the first write,
    replaced: list[str]  # and those of them that came from one of our files.

    @classmethod
    def read(
        cls, product: Product, record: Json | None, imported: list[str], approved: list[str]
    ) -> "Links":
        if record is None:
            return cls(product, imported, [], [], product.links, imported)
        present, ours, sent = set(product.links), record["ours"], record["sent"]
        if sent is not None and present >= set(sent):
            has_arrived = bool(set(sent) - set(ours)) or present.isdisjoint(set(ours) - set(sent))
            ours = sent if has_arrived else ours
        gone = [each for each in ours if each not in present]
        declined = [each for each in (*record["declined"], *gone) if each not in approved]
        vetoed = [each for each in (*record["vetoed"], *gone) if each in approved]
        declined += [each for each in record["vetoed"] if each not in approved]
        kept = [each for each in ours if each in present]
        return cls(product, kept, declined, vetoed, record["before"], record["replaced"])

    def is_news_to(self, record: Json | None) -> bool:
        return record is not None and (record["ours"], record["sent"]) != (self.ours, None)

    @property
    def own(self) -> list[str]:
        return [each for each in self.product.links if each not in self.ours]

    def with_partners(self, partners: Sequence[str], count: int) -> list[str]:
        allowed = [each for each in partners if each not in (*self.declined, *self.vetoed)]
        return [*self.own, *added(self.own, allowed, count)]

    def restored(self) -> list[str]:
        """As they were before the first write, with whatever the shop has changed since."""
        kept = [each for each in self.before if each in (*self.own, *self.replaced)]
        return [*kept, *(each for each in self.own if each not in kept)]

    def record(self, shop: str, wanted: list[str], has_arrived: bool | None) -> Json:
        """`has_arrived` is None until the shop has answered."""
        new = [each for each in wanted if each not in self.own]
        return {
            "shop": shop,
            "id": self.product.id,
            "ours": new if has_arrived else self.ours,
            "sent": new if has_arrived is None else None,
            **{name: getattr(self, name) for name in self._fields[2:]},
        }
