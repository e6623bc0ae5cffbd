"""Knowing a new catalogue's items again, and giving them what the user made for them."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from goeswith.api.open_model import OpenModel
from goeswith.catalog.corrections import corrected
from goeswith.catalog.identity import Identity
from goeswith.catalog.items import ItemTable
from goeswith.catalog.listings import SHOPIFY
from goeswith.catalog.problems import first_few
from goeswith.rules.rule_file import Rules
from goeswith.store.encoded import EncodedCatalog, Pictures
from goeswith.userdata import corrections
from goeswith.userdata.keys import Followed, follow
from goeswith.userdata.kinds import CORRECTION, KNOWN, NOTE, with_keys
from goeswith.userdata.known_items import KnownItem, identity_of, items_of
from goeswith.userdata.matches import Pairs, match
from goeswith.userdata.orphans import orphans
from goeswith.userdata.records import Records
from goeswith.userdata.user_data import LINKS_SEEN, UserData

log = logging.getLogger(__name__)


class Inheritance:
    """What a run gets from the folder that it writes, and from a model that it starts from."""

    def __init__(
        self, own: UserData, held: EncodedCatalog | None, source: OpenModel | None
    ) -> None:
        self.own, self.held, self.source = own, held, source
        self.keys: dict[str, str] = {}  # The source's keys of items, and ours for them.
        self.product_keys: dict[str, str] = {}
        self.user = own  # With the source's data too, once a catalogue was followed.
        self.followed: Followed | None = None
        earlier = [each.catalog.listings for each in self._earlier()]
        self._has_seen_links = any(
            e and e.platform == SHOPIFY and e.has_link_column for e in earlier
        )

    def identified(
        self, catalog: ItemTable, photos: Sequence[str], thumbnails: Sequence[bytes] | Pictures
    ) -> ItemTable:
        """With the keys that its items have in this folder."""
        for user in (self.own, *([self.source.user] if self.source else [])):
            photos = user.photos.as_indexed(photos)
        known, new = self._known(), items_of(replace(catalog, identity=Identity()), photos)

        def look_alike(earlier: list[int], later: list[int]) -> Pairs:
            return self._look_alike(known, earlier, {at: new[at] for at in later}, thumbnails)

        self.followed = follow(known, new, match(known, new, look_alike))
        if self.source:
            self.user = self.own.in_memory()
            with self.user.database.writing() as records:
                self.source.user.copy_into(records, self.keys, self.product_keys)
        identity = identity_of(self.followed.present, self.followed.away)
        return self._wary_of_links(replace(catalog, identity=identity))

    def corrected(self, catalog: ItemTable) -> ItemTable:
        """A correction that a changed cell disagrees with is a problem to report."""
        made, catalog = self.user.values(CORRECTION), self.user.with_own_columns(catalog)
        catalog = replace(
            catalog, problems=catalog.problems + corrections.disagreements(catalog, made)
        )
        return corrected(catalog, corrections.cells_in(catalog, made))

    def store(self, user: UserData, catalog: ItemTable) -> None:
        """Note all that the next run must know. It holds for the earlier catalogue as well."""
        with user.database.writing() as records:
            if self.source:
                self.source.user.copy_into(records, self.keys, self.product_keys)
            if self.followed:
                _store_known(records, self.followed)
                user.photos.give_way(records, {e.item: e.photo for e in self.followed.present})
                corrections.note_stated_cells(records, catalog)
            if self._has_seen_links and not records.has(NOTE, LINKS_SEEN):
                records.put(NOTE, LINKS_SEEN)
            if self.held:
                user.saved.remember(
                    records, self.held.catalog, catalog, self.held.thumbnails.__getitem__
                )

    def report(self, catalog: ItemTable, user: UserData, rules: Rules | None) -> None:
        if not self.followed:
            return
        if renamed := self.followed.renamed:
            pairs = first_few([f"{old!r} is now {new!r}" for old, new in renamed])
            count = f"{len(renamed):,}"
            log.info("Items followed to a new name, with all your work: %s (%s).", count, pairs)
        if replaced := self.followed.replaced:
            log.warning(
                "Another photo has the name of an earlier one, and is taken for the same garment: "
                "%s. If it is not, give it a name of its own and put the earlier photo back.",
                first_few(list(map(repr, replaced))),
            )
        found, names = orphans(catalog, user), {each.item: each.id for each in self.followed.away}
        lost = [names.get(key, key) for key in found.keys]
        for rule in rules.rules if rules else ():
            if unknown := [
                each for each in rule.references if not catalog.named_now_or_before(each)
            ]:
                found.counts["rule"] += 1
                lost += unknown
        if found.counts:
            log.warning(
                "Some of your work now belongs to nothing: %s. It is kept, and holds again when "
                "these come back: %s.",
                ", ".join(f"{n:,} {noun}{'s' * (n > 1)}" for noun, n in found.counts.items()),
                first_few(list(map(repr, dict.fromkeys(lost)))),
            )

    def _earlier(self) -> list[EncodedCatalog]:
        return [each for each in (self.held, self.source and self.source.stored) if each]

    def _known(self) -> list[KnownItem]:
        """This folder's items, and the source's under this folder's keys."""
        known = [item for side in _known_to(self.held, self.own) for item in side]
        if not self.source:
            return known
        theirs, away = _known_to(self.source.stored, self.source.user)
        if not known:
            return theirs + away
        joined = follow(known, theirs, match(known, theirs))
        for their, our in zip(theirs, joined.present, strict=True):
            self.keys[their.item], self.product_keys[their.product] = our.item, our.product
        merged = {each.item: each for each in known}
        for each in joined.present:
            own = merged.get(each.item, each)
            merged[each.item] = replace(own, names=list(dict.fromkeys(each.names + own.names)))
        for each in away:
            merged.setdefault(
                each.item, KnownItem(**with_keys(vars(each), self.keys, self.product_keys))
            )
        return list(merged.values())

    def _look_alike(
        self,
        known: list[KnownItem],
        earlier: list[int],
        later: dict[int, KnownItem],
        thumbnails: Sequence[bytes] | Pictures,
    ) -> Pairs:
        """Only under one title, or none: a shop's photos of two products can be very alike."""
        from goeswith.readers.resemblance import same_pictures

        held, pairs = self.held, Pairs()
        groups: dict[str, tuple[dict[int, bytes], list[int]]] = {}
        for at in (at for at, item in later.items() if item.photo and not item.handle):
            groups.setdefault(later[at].title, ({}, []))[1].append(at)
        for old in (old for old in earlier if known[old].title in groups and known[old].photo):
            if held and (row := held.catalog.row_of_key.get(known[old].item)) is not None:
                groups[known[old].title][0][old] = held.thumbnails[row]
        for olds, news in (group for group in groups.values() if group[0]):
            found = same_pictures(list(olds.values()), [thumbnails[at] for at in news])
            pairs += [(list(olds)[old], news[at]) for old, at in found]
        return pairs

    def _wary_of_links(self, catalog: ItemTable) -> ItemTable:
        """An export that has lost its column of links does not say that the shop has none."""
        listings = catalog.listings
        has_seen = self._has_seen_links or LINKS_SEEN in self.user.values(NOTE)
        if listings and has_seen and not listings.has_link_column:
            return replace(catalog, listings=replace(listings, shows_links=False))
        return catalog


def _known_to(
    encoded: EncodedCatalog | None, user: UserData
) -> tuple[list[KnownItem], list[KnownItem]]:
    """The items of a model's catalogue, and those that it had before."""
    photos = user.photos.as_indexed(encoded.digests.astype(str).tolist() if encoded else [])
    present = items_of(encoded.catalog, photos) if encoded else []
    keys, names = {each.item for each in present}, KNOWN.shape.keys()
    away = (each for each in user.values(KNOWN) if each["item"] not in keys)
    return present, [KnownItem(**{name: each[name] for name in names}) for each in away]


def _store_known(records: Records, followed: Followed) -> None:
    stored = {each["item"]: each for each in records.values(KNOWN)}
    for item in followed.present:
        if not item.has_a_past and item.item in stored:
            records.delete(KNOWN, vars(item))
    for item in (*followed.away, *(each for each in followed.present if each.has_a_past)):
        if vars(item) != stored.get(item.item):
            records.put(KNOWN, vars(item))
