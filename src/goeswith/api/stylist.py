"""A model over a catalogue. The command line and the server are thin callers of this class."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from goeswith.api.arguments import as_list, as_mapping, as_path, as_text, as_texts, as_whole_number
from goeswith.api.inputs import DataFrame
from goeswith.api.pairs import as_pairs, score_pairs
from goeswith.api.results import (
    Description,
    Evaluation,
    Item,
    ItemEmbeddings,
    Look,
    Match,
    Score,
    Verdict,
)
from goeswith.catalog.corrections import as_cells, merged
from goeswith.catalog.slots import OTHER, SLOTS, slot_number
from goeswith.errors import InputError, TooLargeError
from goeswith.readers.headers import own_name
from goeswith.rules.rule_file import Rules
from goeswith.search.completing import LookBuilder
from goeswith.search.descriptions import descriptions
from goeswith.search.looks import POOR, RatedLook, faults, missing_slots, piece_percentiles, rate
from goeswith.search.query import NOT_IN_CATALOG, Query
from goeswith.search.ranking import Ranker, Where
from goeswith.search.reasons import Explainer
from goeswith.search.results import Piece, Swap
from goeswith.search.view import View
from goeswith.search.wishes import Wish
from goeswith.store import contents
from goeswith.store.contents import Version
from goeswith.store.encoded import EncodedCatalog
from goeswith.store.publishing import Destination, replace_rules, rules_in, rules_to_keep
from goeswith.store.user_data import UserData
from goeswith.training.trained import TrainedModel

if TYPE_CHECKING:
    from PIL.Image import Image

Texts: TypeAlias = str | Sequence[str]
Photos: TypeAlias = "str | Path | bytes | Image | Sequence[str | Path | bytes | Image]"
Ids: TypeAlias = Texts | Query

log = logging.getLogger(__name__)
MAX_QUERY_ITEMS = 30
MAX_LOOKS = 50
PER_SLOT, PER_MISSING_SLOT = 10, 3


class Stylist:
    """A model over a catalogue, from `train`, `index` or `Stylist.load`."""

    def __init__(
        self, trained: TrainedModel, encoded: EncodedCatalog, rules: Rules | None = None
    ) -> None:
        self.trained, self.encoded, self.rules = trained, encoded, rules
        self.folder: Path | None = None
        self.version: str | None = None  # The one in `folder` that this was read from or saved as.
        self.public_columns: Collection[str] | None = None  # Set before the first query.

    @classmethod
    def load(cls, folder: str | Path, *, rules: str | Path | None = None) -> "Stylist":
        """Open a model folder of this or an earlier release.

        Args:
            folder: What `train` or `index` wrote.
            rules: A file whose `never` rules stand in for the folder's own.
        """
        folder = as_path("folder", folder)
        version = contents.load(folder)
        encoded = version.encoded.corrected(UserData(folder).corrections(), version.trained)
        given = None if rules is None else Rules.read(as_path("rules", rules))
        in_force = rules_to_keep(encoded.catalog, given, None if given else rules_in(folder))
        stylist = cls(version.trained, encoded, in_force)
        stylist.folder, stylist.version = folder, version.name
        return stylist

    def save(self, folder: str | Path) -> None:
        """Write a new version. The folder keeps its saved looks, corrections and `never` rules.

        Args:
            folder: A model folder, or a new or empty one. If this stylist came from it and
                another command has changed it since, it is refused.
        """
        folder = as_path("folder", folder)
        destination = Destination(folder, self.version_in(folder))
        held = destination.held.encoded.corrections if destination.held else {}
        self.encoded = self.encoded.corrected(merged(held, self.encoded.corrections), self.trained)
        self.version, self.rules = destination.publish(self.trained, self.encoded, self.rules, None)
        self.folder = folder
        vars(self).pop("ranker", None)

    def version_in(self, folder: Path) -> Version | None:
        if self.folder and self.version and self.folder.resolve() == folder.resolve():
            return Version(self.version, self.trained, self.encoded)
        return None

    @cached_property
    def ranker(self) -> Ranker:
        view = View(self.encoded, self.public_columns)
        return Ranker(self.trained, view, self.rules.hard if self.rules else [])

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
        if not (query := self._encoded(items, images, texts, slot)):
            raise InputError("say what to match: give an item's id, a photo or some text")
        return query

    def _encoded(self, items: Ids, images: Photos, texts: Texts, slot: str | None = None) -> Query:
        photos, texts = as_list(images), as_texts("texts", texts)
        if isinstance(items, Query):
            query = items
        else:
            rows = map(self.ranker.view.row, as_texts("items", items))
            query = self.ranker.query(list(dict.fromkeys(rows)))
        if len(query) + len(photos) + len(texts) > MAX_QUERY_ITEMS:
            raise TooLargeError(f"a query holds at most {MAX_QUERY_ITEMS} items")
        for row in query.rows:
            if row != NOT_IN_CATALOG and not self.encoded.described[row]:
                item_id = self.encoded.catalog.ids[row]
                raise InputError(f"{item_id!r} has neither a photo nor text; add one")
        if photos or texts:
            from goeswith.search.new_items import as_query, photo_bytes

            for photo in photos:
                query += as_query(
                    self.ranker, _new_id("photo", query), photo_bytes(photo), "", _slot(slot)
                )
            for text in texts:
                query += as_query(self.ranker, _new_id("text", query), b"", text, _slot(slot))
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
        """
        query, filters = (
            self._wishing(self.query(items, images, texts), occasion),
            self._filters(where),
        )
        usual = PER_SLOT if slot else PER_MISSING_SLOT
        count = usual if k is None else as_whole_number("k", k, 1)
        explainer, results = Explainer(self.ranker), []
        wanted = self._wanted(query, _slot(slot))
        for each in wanted if self._are_garments(query) else ():
            results += explainer.results(
                query, each, self.ranker.listed(query, each, count, filters)
            )
        return sorted(results, key=lambda result: -result["score"])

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
        """
        count, filters = as_whole_number("k", k, 1, MAX_LOOKS), self._filters(where)
        query = self._wishing(self._encoded(items, images, texts), occasion)
        left_out = list(map(slot_number, as_texts("without", without)))
        if not self._are_garments(query):
            return []
        looks = LookBuilder(self.ranker, query, filters, left_out).looks(count)
        if looks and looks[0].score < POOR:
            log.warning("Nothing here goes well with this; these looks are the nearest.")
        return [self._look(look) for look in looks]

    def judge(
        self, items: Ids = (), *, images: Photos = (), texts: Texts = (), where: Texts = ()
    ) -> Verdict:
        """Score a given outfit from 0 to 100, and name its weakest item and the best swap.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            where: Filters that the swap must pass.
        """
        query, filters = self.query(items, images, texts), self._filters(where)
        if len(query) < 2:
            raise InputError("an outfit to judge needs two items or more")
        look = rate(self.ranker, query)
        rest, slot = query.without(look.weakest), query.slots[look.weakest]
        best = self.ranker.top(rest, slot, 1, filters)
        swap: Swap | None = None
        if len(best.rows):
            after = rate(self.ranker, rest + self.ranker.query(best.rows.tolist())).score
            if round(after, 1) > round(look.score, 1):
                match = Explainer(self.ranker).results(rest, slot, best)[0]
                swap = {**match, "outfit_score": round(after, 1)}
        return {**self._look(look), "swap": swap, "faults": faults(query, self.ranker.view)}

    def sketch(
        self, items: Ids = (), *, images: Photos = (), texts: Texts = (), slot: str | None = None
    ) -> "Image":
        """Draw the template that the score compares a slot's candidates with.

        Args:
            items: Catalogue ids, or what `query` returned.
            images: New photos, as paths, bytes or Pillow images.
            texts: Garments in words.
            slot: The slot to draw. With none, a bottom, or else the first slot that is lacking.
        """
        from goeswith.search.sketching import sketch

        return sketch(self.ranker, self.query(items, images, texts), _slot(slot))

    def sketchable(self, query: Query) -> list[str]:
        return [SLOTS[s] for s in np.flatnonzero(self.trained.scoring.drawable[query.slots].any(0))]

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

    def export(self, path: str | Path, k: int = PER_SLOT, where: Texts = ()) -> None:
        """Write every item's best matches in each slot that it lacks.

        Args:
            path: A .csv, .tsv, .jsonl or .parquet file. Only an earlier export is replaced.
            k: Matches an item and slot.
            where: Filters, such as `"price<80"`. All must hold.
        """
        from goeswith.search.export import export

        export(self.ranker, as_path("path", path), as_whole_number("k", k, 1), self._filters(where))

    def items(self, where: Texts = ()) -> list[Description]:
        """Every item as it was understood, hidden ones too.

        Args:
            where: Filters, such as `"guessed=slot"`. All must hold.
        """
        return descriptions(self.ranker.view, as_texts("where", where))

    def correct(
        self, item: str, slot: str | None = None, fields: Mapping[str, Any] | None = None
    ) -> None:
        """Mend an item, from now on and after every later index or training.

        Args:
            item: Its id.
            slot: Its right slot.
            fields: Any others, as in `{"gender": "men", "warmth": 0.8}`.
        """
        self.ranker.view.row(as_text("item", item))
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
        vars(self).pop("ranker", None)
        if self.folder:
            UserData(self.folder).correct(item, cells)

    def set_rules(self, path: str | Path) -> None:
        """Replace the `never` rules at once, in the folder too. Soft rules change by training.

        Args:
            path: A rule file.
        """
        rules = Rules.read(as_path("path", path))
        rules.check_columns(self.encoded.catalog.columns)
        if self.folder:
            replace_rules(self.folder, rules, self.version)
        self.rules = rules
        vars(self).pop("ranker", None)

    def items_in(self, query: Query) -> list[Item]:
        return [
            query.new_item(at).item if row == NOT_IN_CATALOG else self.ranker.view.item(row)
            for at, row in enumerate(query.rows)
        ]

    def _look(self, look: RatedLook) -> Look:
        rated = zip(
            self.items_in(look.pieces), piece_percentiles(self.ranker, look.pieces), strict=True
        )
        pieces: list[Piece] = [{**item, "percentile": round(rank, 2)} for item, rank in rated]
        weakest = pieces[look.weakest]["id"]
        pieces.sort(key=lambda piece: SLOTS.index(piece["slot"]))
        return {"items": pieces, "score": round(look.score, 1), "weakest": weakest}

    def _wishing(self, query: Query, occasion: str | None) -> Query:
        if occasion is None or not as_text("occasion", occasion).strip():
            return query
        if "warmth" not in self.encoded.catalog.columns:
            raise InputError("this folder's items have no warmth or formality yet; index it again")
        wish = Wish.read(occasion.strip(), self.trained.spec, self.ranker.look_scale.spread)
        return replace(query, wish=wish)

    def _are_garments(self, query: Query) -> bool:
        if OTHER in query.slots:
            item = self.items_in(query)[query.slots.index(OTHER)]
            name = item["title"] or item["id"]
            log.warning("Nothing goes with %r, which is taken for no garment.", name)
        return OTHER not in query.slots

    def _filters(self, where: Texts) -> Where:
        filters = tuple(as_texts("where", where))
        self.ranker.passing(filters, 0)  # A bad filter fails even when there is nothing to rank.
        return filters

    def _wanted(self, query: Query, slot: int | None) -> list[int]:
        scoring = self.trained.scoring
        related = scoring.partners_of(query.slots)
        if not related or slot not in (None, *related):
            learned = ", ".join(f"{SLOTS[a]} with {SLOTS[b]}" for a, b in scoring.directions)
            raise InputError(
                f"this model has only learned {learned}; for other slots, "
                "train the default model, or this one with --set pairs=all"
            )
        slots = missing_slots(query.slots) if slot is None else [slot]
        return [each for each in slots if each in related]


def _new_id(kind: str, query: Query) -> str:
    """`photo`, then `photo-2` and so on."""
    earlier = sum(new.item["id"].startswith(kind) for new in query.new_items)
    return f"{kind}-{earlier + 1}" if earlier else kind


def _slot(given: str | None) -> int | None:
    return None if given is None or not as_text("slot", given) else slot_number(given)
