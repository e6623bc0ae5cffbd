"""Giving a catalogue's items and products the keys that they had, and new keys to new ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from goeswith.userdata.known_items import KnownItem
from goeswith.userdata.matches import Matches

MOST_NAMES = 20  # Of an item's earlier names, the latest are remembered.


@dataclass
class Followed:
    present: list[KnownItem]  # The new items, in their order, with their keys.
    away: list[KnownItem]
    renamed: list[tuple[str, str]]  # The earlier id and today's.
    replaced: list[str]  # The ids that have another photo, and nothing else to be known by.


def follow(known: Sequence[KnownItem], new: Sequence[KnownItem], matches: Matches) -> Followed:
    """A new item or product keeps the key that it comes with, unless another has that."""
    taken = {key for each in known for key in (each.item, each.product, *each.former_products)}

    def fresh(wanted: str) -> str:
        keys = (wanted + f"#{number}" * (number > 1) for number in count(1))
        taken.add(key := next(key for key in keys if key not in taken))
        return key

    earlier = {at: known[old] for at, old in matches.same.items()}
    forebears = {at: known[old] for old, at in matches.successors.items()} | earlier
    products, present, renamed = _kept_products(known, new, forebears), [], []
    for at, item in enumerate(new):
        old = earlier.get(at)
        if not item.handle:  # It is a product of its own, under its own key.
            key = product = old.item if old else fresh(item.item)
        else:
            is_first = item.handle not in products
            product = products[item.handle] = products.get(item.handle) or fresh(item.product)
            rest = item.item.removeprefix(item.product)
            wanted = product + rest if item.item.startswith(item.product) else item.item
            key = old.item if old else wanted if is_first and not rest else fresh(wanted)
        present.append(_with_past(item, key, product, forebears.get(at)))
        if old and old.id != item.id:
            renamed.append((old.id, item.id))
    away, replaced, matched = [], list[tuple[str, str]](), set(matches.same.values())
    for place, old in enumerate(known):
        if place in matches.successors:
            at = matches.successors[place]
            is_loan = old.id == new[at].id  # It keeps its photo, to be known by if that comes back.
            if old.successor != present[at].item:
                (replaced if is_loan else renamed).append((old.id, new[at].id))
            kept = old if is_loan else old.without_marks()
            away.append(replace(kept, successor=present[at].item))
        elif place not in matched:
            away.append(old)
    return Followed(present, away, renamed, [name for name, _ in replaced])


def _with_past(item: KnownItem, key: str, product: str, old: KnownItem | None) -> KnownItem:
    old = old or item
    names = dict.fromkeys([*item.names, *old.names, old.handle, old.id])
    products = dict.fromkeys([*item.former_products, *old.former_products])
    products |= {old.product: None} if old is not item else {}
    return KnownItem(
        *(key, product, item.id, item.handle, item.title, item.photo, item.skus, item.platform_ids),
        [name for name in names if name not in ("", item.id, item.handle)][-MOST_NAMES:],
        [each for each in products if each != product],
    )


def _kept_products(
    known: Sequence[KnownItem], new: Sequence[KnownItem], forebears: dict[int, KnownItem]
) -> dict[str, str]:
    """The key of each product that goes on, by its handle. One that is divided gives its key up."""
    claims: dict[str, dict[str, None]] = defaultdict(dict)
    for at, old in sorted(forebears.items()):
        claims[old.product][new[at].product_name] = None
    kept: dict[str, str] = {}
    for key, (name, *others) in claims.items():
        if not others:
            kept.setdefault(name, key)
    for old in known:  # All of its colours are new.
        if old.product not in claims and old.product_name not in kept:
            kept[old.product_name], claims[old.product] = old.product, {}
    return kept
