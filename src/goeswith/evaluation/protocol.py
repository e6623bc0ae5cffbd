"""A benchmark's data: one catalogue, one split and the same questions for every model."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from goeswith.cache import digest
from goeswith.data.album import Album, gather
from goeswith.data.catalog import Catalog
from goeswith.data.outfits import Outfits
from goeswith.data.problems import report
from goeswith.data.questions import (
    HEADERS,
    Questions,
    make_questions,
    read_questions,
    top_to_bottom,
)
from goeswith.data.splits import Styled
from goeswith.data.tables import read_table
from goeswith.encoders.naming import named
from goeswith.encoders.recipe import Recipe
from goeswith.errors import InputError

PAPERS_AUC_NEGATIVES = 3


@dataclass
class Protocol:
    name: str
    catalog: Catalog
    outfits: Outfits
    styled: Styled
    album: Album
    questions: dict[str, Questions]

    @classmethod
    def read(cls, folder: Path) -> "Protocol":
        catalog, outfits = Catalog.read(folder / "items.csv"), Outfits.read(folder / "outfits.csv")
        album = gather(catalog)[0]
        # Every model must see the same slots, whichever encoder it has.
        slots = named(catalog, album, Recipe(), np.empty(0)).columns["slot"]
        catalog = catalog.with_columns(slot=slots)
        styled = outfits.match(catalog)[0]
        questions = {}
        for path in sorted(folder.glob("questions/*.csv")):
            is_for_tuning = path.stem.lower().startswith(("train", "val", "dev"))
            if not is_for_tuning and not (table := read_table(path, HEADERS)).has("label"):
                questions[path.stem] = read_questions(table, catalog)
                report(questions[path.stem].problems)
        if not questions:
            made = make_questions(
                top_to_bottom(styled.pairs("test"), catalog), catalog, styled, "test"
            )
            if not made:
                raise InputError(
                    f"{outfits.file}: it has no test pairs; add outfits, or questions/"
                )
            questions["test"] = replace(made, auc_negatives=PAPERS_AUC_NEGATIVES)
        return cls(folder.resolve().name, catalog, outfits, styled, album, questions)

    def fingerprint(self) -> str:
        asked = [(name, each.queries, each.choices) for name, each in self.questions.items()]
        cells = [self.catalog.column(name) for name in ("id", "slot", "cohort")]
        return digest(
            str(
                [
                    cells,
                    self.catalog.texts,
                    self.album.digests,
                    self.styled.looks,
                    self.styled.splits,
                    asked,
                ]
            )
        )

    @property
    def pictured(self) -> str:
        """The questions that the report's pictures come from: single queries, if any."""
        return min(reversed(self.questions), key=lambda name: len(self.questions[name].queries[0]))

    def examples(self, count: int = 8) -> list[int]:
        total = len(self.questions[self.pictured])
        return list(range(0, total, max(total // count, 1)))[:count]
