"""A model over a catalogue. The command line and the server are thin callers of this class."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from goeswith.api import queries
from goeswith.api.arguments import as_path, as_text, as_whole_number
from goeswith.api.editor import Editor
from goeswith.api.inputs import DataFrame
from goeswith.api.pairs import as_pairs, score_pairs
from goeswith.api.queries import Texts
from goeswith.api.results import (
    Coverage,
    Description,
    Evaluation,
    ItemEmbeddings,
    Score,
)
from goeswith.query.descriptions import descriptions
from goeswith.rules.rule_file import Rules
from goeswith.store.destination import replace_rules


class Stylist(Editor):
    """A model over a catalogue, from `train`, `index` or `Stylist.load`."""

    @classmethod
    def load(cls, folder: str | Path, *, rules: str | Path | None = None) -> "Stylist":
        """Open a model folder of this or an earlier release.

        Args:
            folder: What `train` or `index` wrote.
            rules: A file whose `never`, `pin` and `boost` rules stand in for the folder's own.
        """
        given = None if rules is None else Rules.read(as_path("rules", rules))
        return cls.open(as_path("folder", folder), given)

    def save(self, folder: str | Path) -> None:
        """Write a new version. The folder keeps its saved looks, corrections, decisions and rules.

        Args:
            folder: A model folder, or a new or empty one. If this stylist came from it and
                another command has changed it since, it is refused.
        """
        from goeswith.api.build import Build

        self._become(Build(as_path("folder", folder), self, self.rules).saved(self))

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
        from goeswith.shop.export import export

        path, count = as_path("path", path), None if k is None else as_whole_number("k", k, 1)
        terms = queries.terms(self.ranker, where, size, (), budget)
        return export(self.ranker, path, as_text("format", format).lower(), count, terms, self.user)

    def items(self, where: Texts = ()) -> list[Description]:
        """Every item as it was understood, hidden ones too.

        Args:
            where: Filters, such as `"guessed=slot"`. All must hold.
        """
        return descriptions(self.ranker.view, queries.filters(self.ranker, where))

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
