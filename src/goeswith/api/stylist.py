"""A model over a catalogue. The command line and the server are thin callers of this class."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.api import querying
from goeswith.api.adviser import Adviser
from goeswith.api.arguments import as_mapping, as_path, as_text, as_texts, as_whole_number
from goeswith.api.inputs import DataFrame
from goeswith.api.pairs import as_pairs, score_pairs
from goeswith.api.querying import Texts
from goeswith.api.results import (
    Coverage,
    Description,
    Evaluation,
    ItemEmbeddings,
    Score,
)
from goeswith.catalog.corrections import as_cells, merged
from goeswith.errors import InputError
from goeswith.readers.headers import own_name
from goeswith.rules.rule_file import Rules
from goeswith.search.descriptions import descriptions
from goeswith.search.looks import prohibitions
from goeswith.search.ranking import Ranker
from goeswith.search.steering import Decided
from goeswith.search.view import View
from goeswith.shop.product_looks import ProductLooks
from goeswith.store import contents
from goeswith.store.contents import Version
from goeswith.store.encoded import EncodedCatalog
from goeswith.store.publishing import Destination, replace_rules, rules_in, rules_to_keep
from goeswith.store.user_data import UserData
from goeswith.training.trained import TrainedModel


class Stylist(Adviser):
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

    def _id(self, name: str, reference: str) -> str:
        return self.encoded.catalog.ids[self.ranker.view.row(as_text(name, reference))]
