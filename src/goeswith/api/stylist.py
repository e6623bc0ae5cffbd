"""A model over a catalogue. The command line and the server are thin callers of this class."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from goeswith.api import querying
from goeswith.api.arguments import as_mapping, as_path, as_text, as_texts, as_whole_number
from goeswith.api.inputs import DataFrame
from goeswith.api.pairs import as_pairs, score_pairs
from goeswith.api.querying import Ids, Photos, Texts
from goeswith.api.results import (
    Capsule,
    Coverage,
    Description,
    Evaluation,
    Idea,
    Item,
    ItemEmbeddings,
    Look,
    Match,
    Score,
    Verdict,
    Worth,
)
from goeswith.catalog.corrections import as_cells, merged
from goeswith.catalog.slots import OTHER, SHOES, SLOTS
from goeswith.errors import InputError
from goeswith.readers.headers import own_name
from goeswith.rules.rule_file import Rules
from goeswith.search.completing import complete
from goeswith.search.descriptions import descriptions
from goeswith.search.ideas import ideas
from goeswith.search.looks import POOR, faults, prohibitions, rate
from goeswith.search.query import Query
from goeswith.search.ranking import Ranker
from goeswith.search.reasons import Explainer
from goeswith.search.results import Swap
from goeswith.search.steering import Decided
from goeswith.search.view import View
from goeswith.shop.product_looks import ProductLooks
from goeswith.store import contents
from goeswith.store.contents import Version
from goeswith.store.encoded import EncodedCatalog
from goeswith.store.publishing import Destination, replace_rules, rules_in, rules_to_keep
from goeswith.store.user_data import UserData
from goeswith.training.trained import TrainedModel

if TYPE_CHECKING:
    from PIL.Image import Image

log = logging.getLogger(__name__)
MAX_LOOKS = MAX_PIECES = 50
PER_SLOT, PER_MISSING_SLOT = 10, 3


class Stylist:
    """A model over a catalogue, from `train`, `index` or `Stylist.load`."""

    def __init__(
        self, trained: TrainedModel, encoded: EncodedCatalog, rules: Rules | None = None
    ) -> None:
        self.trained, self.encoded, self.rules = trained, encoded, rules
        self.folder: Path | None = None
        self.user = UserData(None)
        self.version: str | None = None  # The one in `folder` that this was read from or saved as.
        self.public_columns: Collection[str] | None = None  # Set before the first query.

    @classmethod
    def load(cls, folder: str | Path, *, rules: str | Path | None = None) -> "Stylist":
        """Open a model folder of this or an earlier release.

        Args:
            folder: What `train` or `index` wrote.
            rules: A file whose `never`, `pin` and `boost` rules stand in for the folder's own.
        """
        folder = as_path("folder", folder)
        version = contents.load(folder)
        encoded = version.encoded.corrected(UserData(folder).corrections(), version.trained)
        given = None if rules is None else Rules.read(as_path("rules", rules))
        in_force = rules_to_keep(encoded.catalog, given, None if given else rules_in(folder))
        stylist = cls(version.trained, encoded, in_force)
        stylist.folder, stylist.version, stylist.user = folder, version.name, UserData(folder)
        return stylist

    def save(self, folder: str | Path) -> None:
        """Write a new version. The folder keeps its saved looks, corrections, decisions and rules.

        Args:
            folder: A model folder, or a new or empty one. If this stylist came from it and
                another command has changed it since, it is refused.
        """
        folder = as_path("folder", folder)
        destination = Destination(folder, self.version_in(folder))
        held = destination.held.encoded.corrections if destination.held else {}
        self.encoded = self.encoded.corrected(merged(held, self.encoded.corrections), self.trained)
        self.version, self.rules = destination.publish(self.trained, self.encoded, self.rules, None)
        UserData(folder).garments.adopt(self.user.garments)
        self.move_into(folder)

    def move_into(self, folder: Path) -> None:
        user = UserData(folder)
        user.adopt(self.user)  # Its decisions come along.
        self.folder, self.user = folder, user
        self._forget()

    def _forget(self) -> None:
        for name in ("ranker", "product_looks"):
            vars(self).pop(name, None)

    def version_in(self, folder: Path) -> Version | None:
        if self.folder and self.version and self.folder.resolve() == folder.resolve():
            return Version(self.version, self.trained, self.encoded)
        return None

    @cached_property
    def ranker(self) -> Ranker:
        view = View(self.encoded, self.public_columns)
        ranker = Ranker(self.trained, view, self.rules.hard if self.rules else [])
        ranker.decided = Decided(self.encoded, self.user)
        return ranker

    @cached_property
    def product_looks(self) -> ProductLooks:
        return ProductLooks(self.ranker)

    def take_up_decisions(self) -> None:
        self.ranker.decided = Decided(self.encoded, self.user)
        self.product_looks = ProductLooks(self.ranker, rough=self.product_looks.rough)

    def query(
        self, items: Ids = (), images: Photos = (), texts: Texts = (), slot: str | None = None
    ) -> Query:
        """Encode once what several calls will ask about.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            slot: That of the photos and texts. With none, it is guessed.
        """
        if not (query := querying.encoded(self.ranker, items, images, texts, slot)):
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
        ranker, filters = self.ranker, querying.filters(self.ranker, where, size)
        query = querying.seeking(ranker, self.query(items, images, texts), occasion, like)
        usual = PER_SLOT if slot or (query.liking and query.liking.slots) else PER_MISSING_SLOT
        count = usual if k is None else as_whole_number("k", k, 1)
        explainer = Explainer(ranker)
        results: list[tuple[tuple[int, float], Match]] = []
        wanted = querying.wanted_slots(ranker, query, querying.as_slot(slot))
        if not querying.are_garments(ranker, query):
            return []
        pinned = {row: at for at, row in enumerate(ranker.pinned(query, count, filters))}
        for each in wanted:
            ranked = ranker.listed(query, each, count, filters)
            keys = zip(ranked.rows.tolist(), (-ranked.scores).tolist(), strict=True)
            order = [(pinned.get(row, len(pinned)), key) for row, key in keys]
            results += zip(order, explainer.results(query, each, ranked), strict=True)
        matches = [match for _, match in sorted(results, key=lambda result: result[0])]
        querying.warn_if_unmet(ranker, query.liking, matches)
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
        terms = querying.terms(ranker, where, size, without, budget)
        terms = replace(terms, liking=querying.liking(ranker, like))
        query = querying.wishing(ranker, querying.encoded(ranker, items, images, texts), occasion)
        if not querying.are_garments(ranker, query):
            return []
        looks = complete(ranker, ranker.steered(query), terms, count)
        lacks_shoes = looks and SHOES not in (*looks[0].pieces.slots, *terms.without)
        if lacks_shoes and (terms.where or terms.budget) and len(self.encoded.rows_of[SHOES]):
            log.warning("No shoes are left within the budget, sizes and filters.")
        if looks and looks[0].score < POOR:
            log.warning("Nothing here goes well with this; these looks are the nearest.")
        found = [querying.as_look(ranker, look) for look in looks]
        querying.warn_if_unmet(ranker, terms.liking, [p for look in found for p in look["items"]])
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
        filters = querying.filters(self.ranker, where, size)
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
            **querying.as_look(self.ranker, look),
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
        from goeswith.search.capsule import capsule
        from goeswith.search.combining import loners

        ranker, terms = self.ranker, querying.terms(self.ranker, where, size, (), None)
        query = querying.wishing(ranker, querying.encoded(ranker, items, (), ()), occasion)
        count, shown = (
            as_whole_number("pieces", pieces, 2, MAX_PIECES),
            as_whole_number("k", k, 0, MAX_LOOKS),
        )
        packed, alone = capsule(ranker, query, terms, count, shown), loners(ranker, terms)
        return {
            "pieces": self.items_in(packed.pieces),
            "count": packed.good_looks,
            "looks": [querying.as_look(ranker, look) for look in packed.looks],
            "loners": None if alone is None else list(map(ranker.view.item, alone)),
        }

    def worth(
        self, items: Ids = (), *, images: Photos = (), texts: Texts = (), where: Texts = ()
    ) -> Worth:
        """Tell how many good looks one garment would add, and the likest item in the catalogue.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            where: Filters on the rest of the looks.
        """
        from goeswith.search.buying import good_looks, likest

        ranker, terms = self.ranker, querying.terms(self.ranker, where, (), (), None)
        if len(query := self.query(items, images, texts)) > 1:
            raise InputError("ask about one garment at a time")
        result: Worth = {"item": self.items_in(query)[0], "count": 0, "looks": [], "alike": None}
        if querying.are_garments(ranker, query):
            result["count"], looks = good_looks(ranker, query, terms, PER_MISSING_SLOT)
            result["looks"] = [querying.as_look(ranker, look) for look in looks]
            if found := likest(ranker, query, terms):
                row, is_twin = found
                count = good_looks(ranker, ranker.query([row]), terms, 0)[0]
                result["alike"] = {**ranker.view.item(row), "count": count, "is_twin": is_twin}
        return result

    def picture(self, items: Ids = (), *, images: Photos = (), texts: Texts = ()) -> "Image":
        """Lay a look out as it is worn, in one picture.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
        """
        from goeswith.search.laying_out import garments_of, laid_out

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
        query = querying.seeking(self.ranker, self.query(items, images, texts), occasion, like)
        found = ideas(
            self.ranker, query, *querying.sketched(self.ranker, query, slot, k, where, size)
        )
        return [idea.named() for idea in found]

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
        from goeswith.search.sketching import sketch

        query = querying.seeking(self.ranker, self.query(items, images, texts), occasion, like)
        asked = querying.sketched(self.ranker, query, slot, k, where, size)
        return sketch(self.ranker, query, *asked, as_whole_number("seed", seed, 0))

    def sketchable(self, query: Query) -> list[str]:
        slots = [] if OTHER in query.slots else self.ranker.scoring.partners_of(query.slots)
        return [SLOTS[slot] for slot in slots if slot != OTHER]

    def score(
        self, pairs: Iterable[tuple[Texts, str]] | Iterable[Mapping[str, Any]] | DataFrame
    ) -> list[Score]:
        """Score given pairs, in their order. Filters and rules play no part.

        Args:
            pairs: `(query, candidate)` tuples, or a DataFrame or dicts with those two columns.
                A query is an id, a list of ids, or ids joined by spaces.
        """
        return score_pairs(self.ranker, as_pairs(pairs))

    def embeddings(self) -> ItemEmbeddings:
        """Every item's vectors as float32, for a search engine of your own.

        For the default model, `query[i] @ candidate[j]` is the whole score. The other models
        score so in the direction that they learned, and `atgcm` then adds its template's distance.
        """
        catalog, stored = self.encoded.catalog, self.encoded.embeddings
        return {
            "ids": list(catalog.ids),
            "slots": list(catalog.columns["slot"]),
            "query": stored.query.astype(np.float32),
            "candidate": stored.candidate.astype(np.float32),
        }

    def evaluate(self, questions: str | Path | None = None) -> Evaluation:
        """Measure the model beside popularity, with 95% intervals.

        Args:
            questions: A file of questions. With none, they are made from the test outfits.
        """
        from goeswith.evaluation.evaluate import evaluate

        return evaluate(self.ranker, None if questions is None else as_path("questions", questions))

    def export(
        self,
        path: str | Path,
        k: int | None = None,
        where: Texts = (),
        *,
        format: str = "matches",
        size: Texts = (),
        budget: float | str | None = None,
    ) -> Coverage:
        """Write every item's partners, and tell how much of the catalogue that reaches.

        Args:
            path: A .csv, .tsv, .jsonl or .parquet file, or for `widget` a folder. Only an earlier
                export of the same format is replaced.
            k: Matches an item and slot (10), looks an item (3), or links a product (10).
            where: Filters, such as `"price<80"`. All must hold.
            format: `matches`, `looks`, `shopify`, `woocommerce` or `widget`.
            size: Only what is in stock in one of these sizes, as in `["M", "shoes=39"]`.
            budget: The most that a whole look may cost.
        """
        from goeswith.shop.exporting import export

        path, count = as_path("path", path), None if k is None else as_whole_number("k", k, 1)
        terms = querying.terms(self.ranker, where, size, (), budget)
        return export(self.ranker, path, as_text("format", format).lower(), count, terms, self.user)

    def items(self, where: Texts = ()) -> list[Description]:
        """Every item as it was understood, hidden ones too.

        Args:
            where: Filters, such as `"guessed=slot"`. All must hold.
        """
        return descriptions(self.ranker.view, querying.filters(self.ranker, where))

    def correct(
        self, item: str, slot: str | None = None, fields: Mapping[str, Any] | None = None
    ) -> None:
        """Mend an item, from now on and after every later index or training.

        Args:
            item: Its id, or a handle or SKU that only it has.
            slot: Its right slot.
            fields: Any others, as in `{"gender": "men", "warmth": 0.8}`.
        """
        item = self._id("item", item)
        columns = self.encoded.catalog.columns
        typed = {
            own_name(name, columns): "" if value is None else str(value)
            for name, value in as_mapping("fields", fields).items()
        }
        if slot is not None:
            typed["slot"] = as_text("slot", slot)
        if not typed:
            raise InputError("say what to correct: give --slot SLOT or --set FIELD=VALUE")
        cells = as_cells(typed, columns)
        self.encoded = self.encoded.corrected({item: cells}, self.trained)
        self._forget()
        if self.folder:
            self.user.correct(item, cells)

    def decide(self, item: str, approve: Texts = (), reject: Texts = (), undo: Texts = ()) -> None:
        """Review an item's partners. It holds at once, and the next training learns from it.

        Args:
            item: Its id.
            approve: Partners that go first with it.
            reject: Partners that never go with it.
            undo: Partners whose approval or rejection is taken back.
        """
        item, given = (
            self._id("item", item),
            (("undo", undo, None), ("reject", reject, False), ("approve", approve, True)),
        )
        verdicts = {
            self._id(name, partner): verdict
            for name, partners, verdict in given
            for partner in as_texts(name, partners)
        }
        if not verdicts or item in verdicts:
            raise InputError("say which other items to approve, to reject or to undo")
        if sum(len(as_texts(name, partners)) for name, partners, _ in given) > len(verdicts):
            raise InputError("name each partner once")
        for partner in (each for each, is_approved in verdicts.items() if is_approved):
            if found := prohibitions(self.ranker, self.query([item, partner])):
                raise InputError(f"{partner!r} cannot be approved for {item!r}: {found[0]}")
        self.user.decide(item, verdicts, self.encoded.catalog)
        self.take_up_decisions()

    def like(self, items: Texts, liked: bool | None = True) -> None:
        """Say yes or no to a look. A no is not offered again, and training learns from both.

        Args:
            items: The ids of its pieces.
            liked: True for yes and False for no. None takes that back.
        """
        ids = list(dict.fromkeys(self._id("items", each) for each in as_texts("items", items)))
        if len(ids) < 2:
            raise InputError("a look needs two different items or more")
        self.user.opine(ids, None if liked is None else bool(liked))
        self.take_up_decisions()

    def set_rules(self, path: str | Path) -> None:
        """Replace the `never`, `pin` and `boost` rules at once, in the folder too.

        Args:
            path: A rule file.
        """
        rules = Rules.read(as_path("path", path))
        rules.check_columns(self.encoded.catalog.columns)
        if self.folder:
            replace_rules(self.folder, rules, self.version)
        self.rules = rules
        self._forget()

    def items_in(self, query: Query) -> list[Item]:
        return querying.items_in(self.ranker, query)

    def _id(self, name: str, reference: str) -> str:
        return self.encoded.catalog.ids[self.ranker.view.row(as_text(name, reference))]
