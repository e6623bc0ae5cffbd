"""What a stylist can be asked about garments. Nothing here changes the model or its folder."""

import logging
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from goeswith.api import queries
from goeswith.api.arguments import as_whole_number
from goeswith.api.queries import Ids, Photos, Texts
from goeswith.api.results import (
    Capsule,
    Idea,
    Item,
    Look,
    Match,
    SeenPiece,
    Verdict,
    Worth,
)
from goeswith.catalog.slots import OTHER, SHOES, SLOTS
from goeswith.errors import InputError
from goeswith.looks.reviewed import approved_look, led_by
from goeswith.looks.score import POOR, faults, rate
from goeswith.looks.search import complete
from goeswith.query.pieces import Query
from goeswith.query.results import Swap
from goeswith.ranking.ranker import Ranker
from goeswith.ranking.reasons import Explainer

if TYPE_CHECKING:
    from PIL.Image import Image

log = logging.getLogger(__name__)
MAX_LOOKS = MAX_PIECES = 50
PER_SLOT, PER_MISSING_SLOT = 10, 3


class Adviser:
    @cached_property
    def ranker(self) -> Ranker:
        raise NotImplementedError

    def query(
        self,
        items: Ids = (),
        images: Photos = (),
        texts: Texts = (),
        slot: str | None = None,
        dismiss: Texts = (),
    ) -> Query:
        """Encode once what several calls will ask about.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            slot: That of the photos and texts. With none, it is guessed. A photo of a whole
                outfit is split into its pieces, of which this picks one.
            dismiss: The slots of such a photo's pieces to leave out.
        """
        if not (query := queries.encoded(self.ranker, items, images, texts, slot, dismiss)):
            raise InputError("say what to match: give an item's id, a photo or some text")
        return query

    def recommend(
        self,
        items: Ids = (),
        *,
        images: Photos = (),
        texts: Texts = (),
        slot: str | None = None,
        k: int | None = None,
        where: Texts = (),
        occasion: str | None = None,
        like: str | None = None,
        size: Texts = (),
    ) -> list[Match]:
        """Rank what goes with one or more garments, best first, and say why.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            slot: The slot to rank. With none, each slot that the query lacks.
            k: Results a slot: 10, or 3 with no `slot`.
            where: Filters, such as `"price<80"`. All must hold.
            occasion: What it is for, or the weather, in free words.
            like: What the partner should be like, as in "a red skirt" or "no jeans".
            size: Only what is in stock in one of these sizes, as in `["M", "shoes=39"]`.
        """
        ranker, filters = self.ranker, queries.filters(self.ranker, where, size)
        query = queries.seeking(ranker, self.query(items, images, texts), slot, occasion, like)
        usual = PER_SLOT if slot or (query.liking and query.liking.slots) else PER_MISSING_SLOT
        count = usual if k is None else as_whole_number("k", k, 1)
        explainer = Explainer(ranker)
        results: list[tuple[tuple[int, float], Match]] = []
        wanted = queries.wanted_slots(ranker, query, queries.as_slot(slot))
        if not queries.are_garments(ranker, query):
            return []
        pinned = {row: at for at, row in enumerate(ranker.pinned(query, count, filters))}
        for each in wanted:
            ranked = ranker.listed(query, each, count, filters)
            keys = zip(ranked.rows.tolist(), (-ranked.scores).tolist(), strict=True)
            order = [(pinned.get(row, len(pinned)), key) for row, key in keys]
            results += zip(order, explainer.results(query, each, ranked), strict=True)
        matches = [match for _, match in sorted(results, key=lambda result: result[0])]
        queries.warn_if_unmet(ranker, query.liking, matches)
        return matches

    def outfit(
        self,
        items: Ids = (),
        *,
        images: Photos = (),
        texts: Texts = (),
        k: int = 3,
        where: Texts = (),
        without: Texts = (),
        occasion: str | None = None,
        like: str | None = None,
        size: Texts = (),
        budget: float | str | None = None,
    ) -> list[Look]:
        """Complete any garments into distinct looks, best first. With none, say what to wear.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            k: The most looks, up to 50.
            where: Filters, such as `"price<80"`. All must hold.
            without: Slots to leave out.
            occasion: What it is for, or the weather, in free words.
            like: One piece that each look should have, as in "a red skirt", or "no jeans".
            size: Only what is in stock in one of these sizes, as in `["M", "shoes=39"]`.
            budget: The most that a whole look may cost, given items included.
        """
        ranker, count = self.ranker, as_whole_number("k", k, 1, MAX_LOOKS)
        terms = queries.terms(ranker, where, size, without, budget)
        terms = replace(terms, liking=queries.liking(ranker, like))
        query = queries.encoded(ranker, items, images, texts)
        query = query.making_way_for(queries.displaced(terms.liking.slots if terms.liking else []))
        query = queries.wishing(ranker, query, occasion)
        if not queries.are_garments(ranker, query):
            return []
        looks = complete(ranker, ranker.steered(query), terms, count)
        is_plain = len(query) == 1 and not (query.wish or terms.liking or terms.without)
        if is_plain and (approved := approved_look(ranker, query.rows[0], terms)):
            looks = led_by(approved, looks)[:count]
        lacks_shoes = looks and SHOES not in (*looks[0].pieces.slots, *terms.without)
        if (
            lacks_shoes
            and (terms.where or terms.budget)
            and len(self.ranker.encoded.rows_of[SHOES])
        ):
            log.warning("No shoes are left within the budget, sizes and filters.")
        if looks and looks[0].score < POOR:
            log.warning("Nothing here goes well with this; these looks are the nearest.")
        found = [queries.as_look(ranker, look) for look in looks]
        queries.warn_if_unmet(ranker, terms.liking, [p for look in found for p in look["items"]])
        return found

    def judge(
        self,
        items: Ids = (),
        *,
        images: Photos = (),
        texts: Texts = (),
        where: Texts = (),
        size: Texts = (),
    ) -> Verdict:
        """Score a given outfit from 0 to 100, and name its weakest item and the best swap.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            where: Filters that the swap must pass.
            size: Sizes, in one of which the swap must be in stock.
        """
        query = self.query(items, images, texts)
        filters = queries.filters(self.ranker, where, size)
        if len(query) < 2:
            raise InputError("an outfit to judge needs two items or more")
        look = rate(self.ranker, query)
        rest, slot = self.ranker.steered(query.without(look.weakest)), query.slots[look.weakest]
        best = self.ranker.top(rest, slot, 1, filters)
        swap: Swap | None = None
        if len(best.rows):
            after = rate(self.ranker, rest + self.ranker.query(best.rows.tolist())).score
            if round(after, 1) > round(look.score, 1):
                match = Explainer(self.ranker).results(rest, slot, best)[0]
                swap = {**match, "outfit_score": round(after, 1)}
        return {
            **queries.as_look(self.ranker, look),
            "swap": swap,
            "faults": faults(self.ranker, query),
        }

    def capsule(
        self,
        pieces: int,
        items: Ids = (),
        *,
        k: int = 12,
        where: Texts = (),
        occasion: str | None = None,
        size: Texts = (),
    ) -> Capsule:
        """Choose the few pieces that give the most good looks, and name those that go with nothing.

        Args:
            pieces: How many, from 2 to 50.
            items: Catalogue ids of those that must come.
            k: The most looks to list.
            where: Filters, such as `"price<80"`. All must hold.
            occasion: The trip or the season, in free words.
            size: Only what is in stock in one of these sizes.
        """
        from goeswith.looks.capsule import capsule
        from goeswith.looks.grids import loners

        ranker, terms = self.ranker, queries.terms(self.ranker, where, size, (), None)
        query = queries.wishing(ranker, queries.encoded(ranker, items, (), ()), occasion)
        count, shown = (
            as_whole_number("pieces", pieces, 2, MAX_PIECES),
            as_whole_number("k", k, 0, MAX_LOOKS),
        )
        packed, alone = capsule(ranker, query, terms, count, shown), loners(ranker, terms)
        return {
            "pieces": self.items_in(packed.pieces),
            "count": packed.good_looks,
            "looks": [queries.as_look(ranker, look) for look in packed.looks],
            "loners": None if alone is None else list(map(ranker.view.item, alone)),
        }

    def worth(
        self,
        items: Ids = (),
        *,
        images: Photos = (),
        texts: Texts = (),
        where: Texts = (),
        size: Texts = (),
    ) -> Worth:
        """Tell how many good looks one garment would add, and the likest item in the catalogue.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            where: Filters on the rest of the looks.
            size: Sizes, in one of which the rest must be in stock.
        """
        from goeswith.looks.worth import good_looks, likest

        ranker, terms = self.ranker, queries.terms(self.ranker, where, size, (), None)
        if len(query := self.query(items, images, texts)) > 1:
            raise InputError("ask about one garment at a time; --query-slot picks one of a photo's")
        result: Worth = {"item": self.items_in(query)[0], "count": 0, "looks": [], "alike": None}
        if queries.are_garments(ranker, query):
            result["count"], looks = good_looks(ranker, query, terms, PER_MISSING_SLOT)
            result["looks"] = [queries.as_look(ranker, look) for look in looks]
            if found := likest(ranker, query, terms):
                row, is_twin = found
                count = good_looks(ranker, ranker.query([row]), terms, 0)[0]
                result["alike"] = {**ranker.view.item(row), "count": count, "is_twin": is_twin}
        return result

    def pieces(
        self,
        photo: "str | Path | bytes | Image",
        *,
        k: int = 5,
        where: Texts = (),
        size: Texts = (),
    ) -> list[SeenPiece]:
        """Find the pieces that someone wears, and the likest items in the catalogue.

        A photo of one garment gives that one, and a photo of no clothes gives none.

        Args:
            photo: A path, bytes or a Pillow image.
            k: The most items for each piece.
            where: Filters, such as `"price<80"`. All must hold.
            size: Only what is in stock in one of these sizes.
        """
        from goeswith.query.new_items import photo_bytes
        from goeswith.query.photos import seen_pieces

        count, filters = as_whole_number("k", k, 1), queries.filters(self.ranker, where, size)
        return seen_pieces(self.ranker, photo_bytes(photo), count, filters)

    def picture(self, items: Ids = (), *, images: Photos = (), texts: Texts = ()) -> "Image":
        """Lay a look out as it is worn, in one picture.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
        """
        from goeswith.looks.collage import garments_of, laid_out

        return laid_out(garments_of(self.ranker, self.query(items, images, texts)))

    def ideas(
        self,
        items: Ids = (),
        *,
        images: Photos = (),
        texts: Texts = (),
        slot: str | None = None,
        k: int = 3,
        where: Texts = (),
        occasion: str | None = None,
        like: str | None = None,
        size: Texts = (),
    ) -> list[Idea]:
        """Name distinct kinds of partner, best first. These are what `sketch` draws.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            slot: With none, that of `like`, or a bottom, or else the first slot that is lacking.
            k: How many ideas, up to 12.
            where: Filters on the matches that the ideas rest on.
            occasion: What it is for, or the weather, in free words.
            like: What the partner should be like, as in "a red skirt" or "no jeans".
            size: Sizes, in one of which those matches must be in stock.
        """
        from goeswith.sketch.ideas import ideas, named

        query = queries.seeking(self.ranker, self.query(items, images, texts), slot, occasion, like)
        asked = queries.sketched(self.ranker, query, slot, k, where, size)
        return [named(asked[0], label) for label in ideas(self.ranker, query, *asked)[0]]

    def sketch(
        self,
        items: Ids = (),
        *,
        images: Photos = (),
        texts: Texts = (),
        slot: str | None = None,
        k: int = 1,
        where: Texts = (),
        occasion: str | None = None,
        like: str | None = None,
        size: Texts = (),
        seed: int = 0,
    ) -> "Image":
        """Draw the ideal partner, or `k` distinct ideas side by side.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            slot: With none, that of `like`, or a bottom, or else the first slot that is lacking.
            k: How many ideas, up to 12.
            where: Filters on the matches that the ideas rest on.
            occasion: What it is for, or the weather, in free words.
            like: What the partner should be like, as in "a red skirt" or "no jeans".
            size: Sizes, in one of which those matches must be in stock.
            seed: Any but 0 draws a variation.
        """
        from goeswith.sketch.sketches import sketch

        query = queries.seeking(self.ranker, self.query(items, images, texts), slot, occasion, like)
        asked = queries.sketched(self.ranker, query, slot, k, where, size)
        return sketch(self.ranker, query, *asked, as_whole_number("seed", seed, 0))

    def sketchable(self, query: Query) -> list[str]:
        slots = [] if OTHER in query.slots else self.ranker.scoring.partners_of(query.slots)
        return [SLOTS[slot] for slot in slots if slot != OTHER]

    def items_in(self, query: Query) -> list[Item]:
        return queries.items_in(self.ranker, query)
