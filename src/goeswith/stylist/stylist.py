"""The trained thing. The command line and the server are thin callers of this class."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from goeswith import layout
from goeswith.data.slots import SLOTS, slot_number
from goeswith.errors import InputError, TooLargeError
from goeswith.files import write_atomically
from goeswith.rules.rule_file import Rules
from goeswith.stylist import storage
from goeswith.stylist.looks import Dresser, Look, faults, missing_slots
from goeswith.stylist.query import OUTSIDE, Query
from goeswith.stylist.ranking import Ranker, Where
from goeswith.stylist.reasons import Explainer
from goeswith.stylist.shelf import Shelf
from goeswith.stylist.trained import Trained
from goeswith.stylist.user_data import UserData

if TYPE_CHECKING:
    from PIL.Image import Image

Texts: TypeAlias = str | Sequence[str]
Photos: TypeAlias = "str | Path | bytes | Image | Sequence[str | Path | bytes | Image]"
Items: TypeAlias = Texts | Query
Result: TypeAlias = dict[str, Any]

MAX_QUERY_ITEMS = 30
MAX_LOOKS = 50
PER_SLOT, PER_MISSING_SLOT = 10, 3


class Stylist:
    """A model over a catalogue. Results are plain dictionaries, as `--json` prints them."""

    def __init__(
        self, trained: Trained, shelf: Shelf, rules: Rules | None = None, folder: Path | None = None
    ) -> None:
        self.trained, self.shelf, self.rules, self.folder = trained, shelf, rules, folder

    @classmethod
    def load(cls, folder: str | Path, *, rules: str | Path | None = None) -> "Stylist":
        """Open a model folder. `rules` is a file whose `never` rules stand in for its own."""
        folder = Path(folder)
        trained, shelf = storage.load(folder)
        shelf = shelf.corrected(UserData(folder).corrections(), trained)
        in_force = _checked(rules, shelf) if rules else rules_in(folder, shelf)
        return cls(trained, shelf, in_force, folder)

    def save(self, folder: str | Path) -> None:
        """Write a new version. Saved looks and corrections in the folder are left as they are."""
        storage.save(
            Path(folder), self.trained, self.shelf, self.rules.text if self.rules else None
        )
        self.folder = Path(folder)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.trained, self.shelf, self.rules.hard if self.rules else [])

    def query(
        self, items: Items = (), images: Photos = (), texts: Texts = (), slot: str | None = None
    ) -> Query:
        """Encode once what several calls will ask about. `slot` is that of the photos and texts."""
        photos, texts = _listed(images), _listed(texts)
        if isinstance(items, Query):
            query = items
        else:
            query = self.ranker.query(
                list(dict.fromkeys(map(self.shelf.catalog.row, _listed(items))))
            )
        if len(query) + len(photos) + len(texts) > MAX_QUERY_ITEMS:
            raise TooLargeError(f"a query holds at most {MAX_QUERY_ITEMS} items")
        for row in query.rows:
            if row != OUTSIDE and not self.shelf.described[row]:
                raise InputError(
                    f"{self.shelf.catalog.ids[row]!r} has neither a photo nor text; add one"
                )
        if photos or texts:
            from goeswith.stylist.outsiders import from_outside, photo_bytes

            for photo in photos:
                query += from_outside(self.ranker, photo_bytes(photo), "", slot)
            for text in texts:
                query += from_outside(self.ranker, b"", text, slot)
        if not len(query):
            raise InputError("say what to match: give an item's id, a photo or some text")
        return query

    def recommend(
        self,
        items: Items = (),
        *,
        images: Photos = (),
        texts: Texts = (),
        slot: str | None = None,
        k: int | None = None,
        where: Texts = (),
    ) -> list[Result]:
        """The best `k` of a slot, or of each slot that the query lacks, best first."""
        query, filters = self.query(items, images, texts), self._filters(where)
        count = _count(k, PER_SLOT if slot else PER_MISSING_SLOT)
        explainer, results = Explainer(self.ranker), []
        for each in self._wanted(query, slot):
            results += explainer.results(query, each, self.ranker.top(query, each, count, filters))
        return sorted(results, key=lambda result: -result["score"])

    def outfit(
        self,
        items: Items = (),
        *,
        images: Photos = (),
        texts: Texts = (),
        k: int = 3,
        where: Texts = (),
        without: Texts = (),
    ) -> list[Result]:
        """Up to `k` distinct looks around the given garments, less the slots in `without`."""
        if _count(k, 3) > MAX_LOOKS:
            raise InputError(f"ask for at most {MAX_LOOKS} looks")
        query, left_out = self.query(items, images, texts), list(map(slot_number, _listed(without)))
        looks = Dresser(self.ranker).complete(query, k, self._filters(where), left_out)
        return [self._look(look) for look in looks]

    def judge(
        self, items: Items = (), *, images: Photos = (), texts: Texts = (), where: Texts = ()
    ) -> Result:
        """Score a given outfit from 0 to 100, and name its weakest item and the best swap."""
        query, filters = self.query(items, images, texts), self._filters(where)
        if len(query) < 2:
            raise InputError("an outfit to judge needs two items or more")
        dresser = Dresser(self.ranker)
        look = dresser.judge(query)
        rest, slot = query.without(look.weakest), query.slots[look.weakest]
        best = self.ranker.top(rest, slot, 1, filters)
        swap = None
        if len(best.rows) and best.percentiles[0] > look.percentiles[look.weakest]:
            after = dresser.judge(rest + self.ranker.query(best.rows.tolist())).score
            swap = Explainer(self.ranker).results(rest, slot, best)[0] | {
                "outfit_score": round(after, 1)
            }
        return self._look(look) | {"swap": swap, "faults": faults(query)}

    def sketch(
        self, items: Items = (), *, images: Photos = (), texts: Texts = (), slot: str | None = None
    ) -> "Image":
        """Draw the template that the score compares this slot's candidates with."""
        from goeswith.stylist.sketching import sketch

        query = self.query(items, images, texts)
        return sketch(self.ranker, query, slot_number(slot) if slot else None)

    def sketchable(self, query: Query) -> list[str]:
        return [SLOTS[s] for s in np.flatnonzero(self.trained.scoring.drawable[query.slots].any(0))]

    def score(self, pairs: Iterable[tuple[Texts, str]]) -> list[Result]:
        """Score and percentile of each (query, candidate). A query is an id, or several."""
        catalog = self.shelf.catalog
        groups: dict[tuple[tuple[int, ...], int], list[tuple[int, int]]] = defaultdict(list)
        for at, (asked, candidate) in enumerate(pairs):
            rows = catalog.rows_in(asked) if isinstance(asked, str) else map(catalog.row, asked)
            row = catalog.row(candidate)
            groups[tuple(sorted(set(rows))), int(self.shelf.codes.slot[row])].append((at, row))
        results = {}
        for (query, slot), members in groups.items():
            if not query:
                raise InputError("a query needs at least one item")
            places, candidates = np.transpose(members)
            rated = self.ranker.rate(self.ranker.query(query), slot, candidates)
            for at, score, rank in zip(
                places, rated.scores.tolist(), rated.percentiles.tolist(), strict=True
            ):
                results[at] = {"score": round(score, 5), "percentile": round(rank, 2)}
        return [results[at] for at in range(len(results))]

    def evaluate(self, questions: str | Path | None = None) -> Result:
        """Figures with intervals on a questions file, or else on the test outfits."""
        from goeswith.evaluation.evaluate import evaluate

        return evaluate(self.ranker, Path(questions) if questions else None)

    def export(self, path: str | Path, k: int = PER_SLOT, where: Texts = ()) -> None:
        from goeswith.stylist.export import export

        export(self.ranker, Path(path), _count(k, PER_SLOT), self._filters(where))

    def correct(self, item: str, slot: str) -> None:
        """Move an item to another slot, from now on and after every later index or training."""
        self.shelf.catalog.row(item)
        slot = SLOTS[slot_number(slot)]
        self.shelf = self.shelf.corrected({item: slot}, self.trained)
        vars(self).pop("ranker", None)
        if self.folder:
            UserData(self.folder).correct(item, slot)

    def set_rules(self, path: str | Path) -> None:
        """Replace the `never` rules at once. Soft rules change only by training."""
        self.rules = rules = _checked(path, self.shelf)
        vars(self).pop("ranker", None)
        if self.folder:
            write_atomically(self.folder / layout.RULES, rules.text)

    def pieces(self, query: Query) -> list[Result]:
        """What results say of each item in a query."""
        return [
            query.outsider(at)[0] if row == OUTSIDE else self.shelf.card(row)
            for at, row in enumerate(query.rows)
        ]

    def _look(self, look: Look) -> Result:
        cards = zip(self.pieces(look.pieces), look.percentiles, strict=True)
        items = [card | {"percentile": round(rank, 2)} for card, rank in cards]
        weakest = items[look.weakest]["id"]
        items.sort(key=lambda item: SLOTS.index(item["slot"]))
        return {"items": items, "score": round(look.score, 1), "weakest": weakest}

    def _filters(self, where: Texts) -> Where:
        filters = tuple(_listed(where))
        self.ranker.passing(filters, 0)  # A bad filter fails even when there is nothing to rank.
        return filters

    def _wanted(self, query: Query, slot: str | None) -> list[int]:
        related = self.trained.scoring.partners_of(query.slots)
        slots = [slot_number(slot)] if slot else missing_slots(query.slots)
        if not related or (slot and slots[0] not in related):
            learned = ", ".join(
                f"{SLOTS[a]} with {SLOTS[b]}" for a, b in self.trained.scoring.directions
            )
            raise InputError(
                f"this model has only learned {learned}; for other slots, "
                "train the default model, or this one with --set pairs=all"
            )
        return [each for each in slots if each in related]


def rules_in(folder: Path, shelf: Shelf) -> Rules | None:
    return _checked(folder / layout.RULES, shelf) if (folder / layout.RULES).exists() else None


def _checked(path: str | Path, shelf: Shelf) -> Rules:
    rules = Rules.read(path)
    rules.check_columns(shelf.catalog.columns)
    return rules


def _listed(given: Any) -> list[Any]:
    is_one = isinstance(given, str | bytes) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def _count(k: int | None, default: int) -> int:
    if k is not None and k < 1:
        raise InputError(f"k is {k}; ask for 1 or more")
    return k or default
