"""Telling the links that a shop chose itself from those that it imported from us."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from goeswith.catalog.outfits import OutfitList

MOST_WAITING = 10  # Different lists that are remembered for a product until one is imported.
NO_ACCIDENT = 3  # So many links, all as we wrote them.
Links = Mapping[str, Collection[str]]  # Partners, by handle.


class _Match(NamedTuple):
    likeness: float
    share: float  # Of the written list that is there.
    links: int
    written: list[str]


def _likest(lists: list[list[str]], present: set[str], known: Collection[str]) -> _Match:
    def match(written: list[str]) -> _Match:
        alive = {each for each in written if each in known or each in present}  # Not deleted since.
        count = len(alive & present)
        likeness = count / max(len(alive | present), 1)
        return _Match(likeness, count / max(len(alive), 1), count, written)

    return max(map(match, reversed(lists or [[]])), key=lambda each: each.likeness)


@dataclass
class ExportedLinks:
    record: dict[str, list[list[str]]]  # The partners that each export added, oldest first.

    def imported(self, links: Links, known: Collection[str]) -> dict[str, list[str]]:
        """For each product, the list of ours that the shop has taken, if any.

        An import replaces a product's whole list, so what it has now came from one export at most.
        In doubt a link is the shop's own: it then stays too long, where otherwise it would be lost.
        """
        found = {
            handle: _likest(lists, set(links.get(handle, ())), known)
            for handle, lists in self.record.items()
            if handle in known
        }
        # Somebody may pick by hand what we would have, but not for half of the shop.
        is_imported = 2 * sum(each.share == 1 for each in found.values()) >= len(found)
        return {
            handle: each.written
            for handle, each in found.items()
            if (each.share >= 0.5 if is_imported else each.share == 1 and each.links >= NO_ACCIDENT)
        }

    def note(self, imported: Links, written: Mapping[str, list[str]]) -> None:
        for handle, partners in written.items():
            earlier, taken = self.record.get(handle, []), list(imported.get(handle, ()))
            since = earlier[earlier.index(taken) + 1 :] if taken in earlier else earlier
            waiting = [each for each in [*since, partners] if each not in ([], taken)]
            distinct = [each for at, each in enumerate(waiting) if each not in waiting[at + 1 :]]
            self.record[handle] = [taken] * bool(taken) + distinct[-MOST_WAITING:]

    def removed_from(self, outfits: OutfitList, known: Collection[str]) -> OutfitList:
        """A model that learned from its own suggestions would only grow surer of them."""
        links = defaultdict(list)
        for outfit in outfits.outfits:
            if outfit.is_link:
                links[outfit.pieces[0].reference].append(outfit.pieces[1].reference)
        ours = {(handle, p) for handle, own in self.imported(links, known).items() for p in own}
        kept = [
            outfit
            for outfit in outfits.outfits
            if not (outfit.is_link and tuple(piece.reference for piece in outfit.pieces) in ours)
        ]
        count = len(outfits.outfits) - len(kept)
        notes = [f"Links that an earlier export wrote, which are no outfits: {count:,}."]
        return replace(outfits, outfits=kept, notes=outfits.notes + notes * bool(count))
