"""Finding candidate rules in the training outfits."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from goeswith.cache import digest
from goeswith.data.catalog import Catalog
from goeswith.data.lookup import Columns
from goeswith.data.slots import OTHER, SLOTS
from goeswith.rules.rule_file import Rules

ATTRIBUTES = ("color", "material", "pattern", "category", "brand")
FALSE_DISCOVERY_RATE = 0.05
COMMONEST_VALUES = 60
PAPER_COUNT = 10
DEFAULT_LIMIT = 60

# Model-labelled words that stand in for a column the catalogue lacks.
_TITLE_WORDS = {
    "pattern": "stripe striped stripes, floral flower, plaid check checked gingham tartan, "
    "dot dots polka, leopard animal snake, print printed graphic, embroidered, ripped distressed",
    "material": "cotton, silk, wool, cashmere, linen, denim, leather, suede, lace, chiffon, "
    "satin, velvet, knit knitted, jersey, crepe, tweed",
}


@dataclass
class Value:
    condition: str  # As TOML.
    holders: np.ndarray


@dataclass
class Candidate:
    attribute: str
    slots: tuple[str, str]
    values: tuple[Value, Value]
    together: int
    firsts: int
    seconds: int
    pairs: int

    @property
    def expected(self) -> float:
        return self.firsts * self.seconds / self.pairs

    @property
    def strength(self) -> float:
        """|log lift| less its standard error, so that a few pairs cannot top the list."""
        lift = (self.together + 0.5) / (self.expected + 0.5)
        return abs(math.log(lift)) - (max(self.together, self.expected) + 0.5) ** -0.5

    def p_value(self, log_factorial: np.ndarray) -> float:
        """Fisher's exact test, as twice the nearer tail."""
        n, a, b = self.pairs, self.firsts, self.seconds
        k = np.arange(max(0, a + b - n), min(a, b) + 1)
        k = k[k >= self.together] if self.together > self.expected else k[k <= self.together]
        margins = log_factorial[[a, n - a, b, n - b]].sum() - log_factorial[n]
        cells = log_factorial[[k, a - k, b - k, n - a - b + k]].sum(0)
        return min(1.0, 2 * float(np.exp(margins - cells).sum()))

    def as_toml(self, kind: str, p_value: float) -> str:
        sides = "".join(
            f"{s} = {{ {v.condition} }}\n" for s, v in zip(self.slots, self.values, strict=True)
        )
        return (
            f"[[{kind}]]\n{sides}counts = {{ together = {self.together}, "
            f"expected = {self.expected:.1f}, lift = {self.together / self.expected:.2f}, "
            f"p = {p_value:.1e}, pairs = {self.pairs} }}\n"
        )


def mine(
    catalog: Catalog, pairs: np.ndarray, *, by_frequency: bool = False, limit: int = DEFAULT_LIMIT
) -> Rules:
    """Rules from distinct training pairs: by lift, or the paper's most and least frequent."""
    candidates = list(_candidates(catalog, pairs))
    log_factorial = np.concatenate([[0], np.cumsum(np.log(np.arange(1, 2 * len(pairs) + 1)))])
    p_values = np.array([candidate.p_value(log_factorial) for candidate in candidates])
    chosen = _by_frequency(candidates) if by_frequency else _by_lift(candidates, p_values)[:limit]
    method = "frequency" if by_frequency else "lift, where it is significant"
    heading = f"# Mined from the training outfits by {method}. Read them before you rely on them.\n"
    body = "\n".join(
        [heading, *(candidates[at].as_toml(kind, p_values[at]) for at, kind in chosen)]
    )
    return Rules.parse(_seal(body) + body, "mined rules")


def _seal(body: str) -> str:
    return f"# Mining again replaces this file only while it is unedited ({digest(body)[:8]}).\n"


def is_as_mined(text: str) -> bool:
    body = text.partition("\n")[2]
    return text in ("", _seal(body) + body)


def _by_lift(candidates: list[Candidate], p_values: np.ndarray) -> list[tuple[int, str]]:
    """Those that pass Benjamini and Hochberg's test, strongest first."""
    order = np.argsort(p_values, kind="stable")
    bar = FALSE_DISCOVERY_RATE * np.arange(1, len(order) + 1) / max(len(order), 1)
    passed = order[: np.flatnonzero(p_values[order] <= bar).max(initial=-1) + 1].tolist()
    return [
        (at, "prefer" if candidates[at].together > candidates[at].expected else "avoid")
        for at in sorted(passed, key=lambda at: -candidates[at].strength)
    ]


def _by_frequency(candidates: list[Candidate]) -> list[tuple[int, str]]:
    chosen = []
    for attribute in ATTRIBUTES:
        own = [
            at
            for at, each in enumerate(candidates)
            if each.attribute == attribute and each.together
        ]
        own.sort(key=lambda at: -candidates[at].together)
        chosen += [(at, "prefer") for at in own[:PAPER_COUNT]]
        chosen += [(at, "avoid") for at in own[PAPER_COUNT:][-PAPER_COUNT:]]
    return chosen


def _candidates(catalog: Catalog, pairs: np.ndarray) -> Iterator[Candidate]:
    in_order = catalog.slots[pairs[:, :1]] < catalog.slots[pairs[:, 1:]]
    pairs = np.unique(np.where(in_order, pairs, pairs[:, ::-1]), axis=0)
    slots, columns = catalog.slots[pairs], Columns(catalog.columns)
    for attribute in ATTRIBUTES:
        if not (found := list(_values(attribute, columns, np.unique(pairs)))):
            continue
        holders = np.stack([value.holders for value in found], 1)
        for a, b in np.unique(slots, axis=0).tolist():
            if a == b or b == OTHER:
                continue
            left, right = (
                holders[rows].astype(np.float32) for rows in pairs[(slots == (a, b)).all(1)].T
            )
            together, firsts, seconds = left.T @ right, left.sum(0), right.sum(0)
            for x, y in product(np.flatnonzero(firsts), np.flatnonzero(seconds)):
                counts = int(together[x, y]), int(firsts[x]), int(seconds[y]), len(left)
                yield Candidate(attribute, (SLOTS[a], SLOTS[b]), (found[x], found[y]), *counts)


def _values(attribute: str, columns: Columns, styled: np.ndarray) -> Iterator[Value]:
    column = columns[attribute]
    counts = Counter(filter(None, (column.phrases[code] for code in column.codes[styled])))
    for phrase in sorted(counts, key=lambda each: (-counts[each], each))[:COMMONEST_VALUES]:
        holders, quoted = column.equals([phrase]), json.dumps(phrase, ensure_ascii=False)
        # The word "leather" would also catch "faux leather".
        is_plain = np.array_equal(holders, column.has([phrase]))
        yield Value(f"{attribute} = {quoted if is_plain else f'{{ is = {quoted} }}'}", holders)
    if not counts and attribute in _TITLE_WORDS:
        for spellings in map(str.split, _TITLE_WORDS[attribute].split(",")):
            yield Value(f"title = {json.dumps(spellings)}", columns["title"].has(spellings))
