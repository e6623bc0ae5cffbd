"""Telling the links that a shop chose itself from those that it imported from us."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from goeswith.catalog.listing import Listings
from goeswith.catalog.outfits import OutfitList

MOST_WAITING = 10  # Different lists that are remembered for a product until one is imported.


@dataclass
class ExportedLinks:
    record: dict[str, list[list[str]]]  # The partners that each export added, oldest first.

    def ours(self, handle: str, links: Collection[str]) -> list[str]:
        """An import replaces a product's whole list, so what it has now came from one export.

        That is the likest one, if half of it is still there. The rest is the shop's doing.
        """
        present = set(links)

        def likeness(written: list[str]) -> float:
            shared = len(present.intersection(written))
            return shared / len(present.union(written)) if 2 * shared >= len(written) else 0

        likest = max(reversed(self.record.get(handle, [])), key=likeness, default=[])
        return likest if likest and likeness(likest) else []

    def note(self, listings: Listings, written: Mapping[str, list[str]]) -> None:
        for handle, partners in written.items():
            earlier = self.record.get(handle, [])
            imported = self.ours(handle, listings.products[handle].links)
            since = earlier[earlier.index(imported) + 1 :] if imported else earlier
            waiting = [each for each in [*since, partners] if each not in ([], imported)]
            distinct = [each for at, each in enumerate(waiting) if each not in waiting[at + 1 :]]
            self.record[handle] = [imported] * bool(imported) + distinct[-MOST_WAITING:]

    def removed_from(self, outfits: OutfitList) -> OutfitList:
        """A model that learned from its own suggestions would only grow surer of them."""
        links = defaultdict(list)
        for outfit in outfits.outfits:
            if outfit.is_link:
                links[outfit.pieces[0].reference].append(outfit.pieces[1].reference)
        ours = {(handle, p) for handle, own in links.items() for p in self.ours(handle, own)}
        kept = [
            outfit
            for outfit in outfits.outfits
            if not (outfit.is_link and tuple(piece.reference for piece in outfit.pieces) in ours)
        ]
        count = len(outfits.outfits) - len(kept)
        notes = [f"Links that an earlier export wrote, which are no outfits: {count:,}."]
        return replace(outfits, outfits=kept, notes=outfits.notes + notes * bool(count))
