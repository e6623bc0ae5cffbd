"""Which of a catalogue's items are which of the known ones, by all that the two have in common."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from goeswith.userdata.known_items import KnownItem

# A mark outweighs an id, so two photos that swap file names are followed. An id with its title
# outweighs one mark, so SKUs that are renumbered, or photos that were mixed up, move nothing.
# A photo with its title outweighs an id with its SKU, which some shops make from one code.
MARK, ID, TITLE = 6, 4, 5
MOST_SHARING = 50  # A mark that more items share, even with a title, tells nothing.
Mark = tuple[str, ...]
Pairs = list[tuple[int, int]]


class Matches(NamedTuple):
    same: dict[int, int]  # For a new item's place, the known one's.
    successors: dict[int, int]  # For a known item with no match, the new one that carries it on.


def match(
    known: Sequence[KnownItem],
    new: Sequence[KnownItem],
    look_alike: Callable[[list[int], list[int]], Pairs] = lambda known, new: [],
) -> Matches:
    """`look_alike` pairs up known and new items whose photos are one picture in two files."""
    unchanged = {_cells(each): at for at, each in reversed(list(enumerate(known)))}
    same = {at: unchanged[cells] for at, cells in enumerate(map(_cells, new)) if cells in unchanged}
    found, taken = Matches(same, {}), set(same.values())
    if len(taken) == len(known):
        return found

    borrowed: set[int] = set()  # New photos that have a known one's name.

    def take(pairs: Pairs) -> None:
        for old, at in pairs:
            if old in taken or old in found.successors:
                continue
            if at in same or (at in borrowed and known[old].id == new[at].id):
                continue
            if _only_carries_on(known[old], new[at]):
                found.successors[old] = at
                borrowed.update([at] * (known[old].id == new[at].id))
            else:
                same[at] = old
                taken.add(old)

    shared = _shared_marks(known, new, taken)
    take(sorted(shared, key=lambda pair: (-_weight(known, new, pair, shared[pair]), pair)))
    for (old, at), marks in sorted(shared.items()):
        # Such as a photo whose copy stays. A SKU that passed to another product is no such case.
        if marks and old not in taken and known[old].title == new[at].title:
            found.successors.setdefault(old, at)
    left = [old for old in range(len(known)) if old not in taken and old not in found.successors]
    take(look_alike(left, [at for at in range(len(new)) if at not in same]))
    return found


def _only_carries_on(old: KnownItem, item: KnownItem) -> bool:
    """An item that gains an option lives on in all the items that it becomes.

    Another photo under a known name may show another garment. It gets that one's work on loan.
    """
    is_bare = not (old.title or old.skus or old.platform_ids)
    is_another_photo = is_bare and old.id == item.id and "" != old.photo != item.photo != ""
    return is_another_photo or item.id.startswith(f"{old.id}:")


def _cells(item: KnownItem) -> tuple[object, ...]:
    return item.id, item.title, item.photo, tuple(item.skus), tuple(item.platform_ids)


def _weight(
    known: Sequence[KnownItem], new: Sequence[KnownItem], pair: tuple[int, int], marks: set[str]
) -> int:
    old, item = known[pair[0]], new[pair[1]]
    return MARK * len(marks) + ID * (old.id == item.id) + TITLE * ("" != old.title == item.title)


def _shared_marks(
    known: Sequence[KnownItem], new: Sequence[KnownItem], taken: set[int]
) -> dict[tuple[int, int], set[str]]:
    """The pairs that have an id or a mark in common, each with the kinds of mark that it has."""
    place = {each.id: at for at, each in enumerate(new)}
    left = [old for old in range(len(known)) if old not in taken]
    pairs: dict[tuple[int, int], set[str]] = defaultdict(set)
    pairs |= {(old, place[known[old].id]): set() for old in left if known[old].id in place}
    wanted = {mark for old in left for mark in _marks(known[old])}
    earlier, later = _holders(known, wanted), _holders(new, wanted)
    for mark in earlier.keys() & later.keys():
        sides = [known[at] for at in earlier[mark]], [new[at] for at in later[mark]]
        told_apart = _telling(*sides)
        groups: dict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, places in enumerate((earlier[mark], later[mark])):
            for at, item in zip(places, sides[side], strict=True):
                groups[told_apart(item)][side].append(at)
        for olds, news in groups.values():
            for pair in product(olds, news) if max(len(olds), len(news)) <= MOST_SHARING else ():
                if pair[0] not in taken:
                    pairs[pair].add(mark[0])
    return pairs


def _telling(earlier: list[KnownItem], later: list[KnownItem]) -> Callable[[KnownItem], object]:
    """What else must agree for a mark to count. Colours may share one, and so may a whole shop."""
    if len(earlier) == 1 and (
        len(later) == 1 or all(each.id.startswith(f"{earlier[0].id}:") for each in later)
    ):
        return lambda item: ""
    if all(len({each.product_name for each in side}) == 1 for side in (earlier, later)):
        return lambda item: item.options
    return lambda item: (item.title, item.options)


def _holders(items: Sequence[KnownItem], wanted: set[Mark]) -> dict[Mark, list[int]]:
    holders = defaultdict(list)
    for at, item in enumerate(items):
        for mark in wanted.intersection(_marks(item)):
            holders[mark].append(at)
    return holders


def _marks(item: KnownItem) -> Iterator[Mark]:
    yield from [("photo", item.photo)] if item.photo else ()
    yield from (("sku", each) for each in item.skus)
    yield from (("platform", each) for each in item.platform_ids)
