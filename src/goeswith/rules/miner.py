"""Finding candidate rules in the training outfits."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from goeswith.cache import digest
from goeswith.catalog.items import ItemTable, factorize
from goeswith.catalog.lookup import Columns
from goeswith.catalog.slots import OTHER, SLOTS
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
    expected: float  # By chance, pairing items only as their cohorts were paired.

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
    catalog: ItemTable, pairs: np.ndarray, *, by_frequency: bool = False, limit: int = DEFAULT_LIMIT
) -> Rules:
    """Rules from distinct training pairs: by lift, or the paper's most and least frequent."""
    candidates = list(_candidates(catalog, pairs))
    p_values = fisher_p_values(candidates)
    chosen = _by_frequency(candidates) if by_frequency else _by_lift(candidates, p_values)[:limit]
    method = "frequency" if by_frequency else "lift, where it is significant"
    heading = f"# Mined from the training outfits by {method}. Read them before you rely on them.\n"
    tables = [candidates[at].as_toml(kind, p_values[at]) for at, kind in chosen]
    body = "\n".join([heading, *tables])
    return Rules.parse(_seal(body) + body, "mined rules")


def _seal(body: str) -> str:
    return f"# Mining again replaces this file only while it is unedited ({digest(body)[:8]}).\n"


def is_as_mined(text: str) -> bool:
    body = text.partition("\n")[2]
    return text in ("", _seal(body) + body)


def fisher_p_values(candidates: list[Candidate]) -> np.ndarray:
    """Fisher's exact test, as twice the nearer tail.

    With several cohorts, the table's total is the one that gives the count they lead us to expect.
    """
    from scipy.stats import hypergeom

    together, firsts, seconds, expected = _counts(candidates)
    total = np.rint(firsts * seconds / expected)
    is_more = together > expected
    tail = np.empty(len(candidates))
    tables = together - is_more, total, firsts, seconds
    for chosen, share in ((is_more, hypergeom.sf), (~is_more, hypergeom.cdf)):
        tail[chosen] = share(*(column[chosen] for column in tables))
    return np.minimum(2 * tail, 1)


def _counts(candidates: list[Candidate]) -> np.ndarray:
    rows = [(each.together, each.firsts, each.seconds, each.expected) for each in candidates]
    return np.array(rows, float).reshape(-1, 4).T


def _by_lift(candidates: list[Candidate], p_values: np.ndarray) -> list[tuple[int, str]]:
    """Those that pass Benjamini and Hochberg's test, by the lift that their counts vouch for.

    Pairs that never occur come last: they are as often a habit of the photo shoot as a clash.
    """
    from scipy.special import gammaincinv
    from scipy.stats import false_discovery_control

    together, _, _, expected = _counts(candidates)
    is_more = together > expected
    # The end of each count's 95% Poisson interval that is nearer to chance.
    cautious = gammaincinv(together + ~is_more, np.where(is_more, 0.025, 0.975))
    strength = np.log(cautious / expected) * np.where(is_more, 1, -1)
    passed = np.flatnonzero(false_discovery_control(p_values) <= FALSE_DISCOVERY_RATE).tolist()
    return [
        (at, "prefer" if is_more[at] else "avoid")
        for at in sorted(passed, key=lambda at: (together[at] == 0, -strength[at]))
    ]


def _by_frequency(candidates: list[Candidate]) -> list[tuple[int, str]]:
    occurring = [at for at, each in enumerate(candidates) if each.together]
    occurring.sort(key=lambda at: -candidates[at].together)
    chosen = []
    for attribute in ATTRIBUTES:
        own = [at for at in occurring if candidates[at].attribute == attribute]
        chosen += [(at, "prefer") for at in own[:PAPER_COUNT]]
        chosen += [(at, "avoid") for at in own[PAPER_COUNT:][-PAPER_COUNT:]]
    return chosen


def _candidates(catalog: ItemTable, pairs: np.ndarray) -> Iterator[Candidate]:
    in_order = catalog.slots[pairs[:, :1]] < catalog.slots[pairs[:, 1:]]
    pairs = np.unique(np.where(in_order, pairs, pairs[:, ::-1]), axis=0)
    slots, columns = catalog.slots[pairs], Columns(catalog.columns)
    cohorts = factorize(catalog.column("cohort"))[0][pairs] @ (len(catalog), 1)
    for attribute in ATTRIBUTES:
        if not (found := list(_values(attribute, columns, np.unique(pairs)))):
            continue
        holders = np.stack([value.holders for value in found], 1)
        for a, b in np.unique(slots, axis=0).tolist():
            if a == b or b == OTHER:
                continue
            chosen = (slots == (a, b)).all(1)
            left, right = (holders[rows].astype(np.float32) for rows in pairs[chosen].T)
            together, firsts, seconds = left.T @ right, left.sum(0), right.sum(0)
            expected = _expected(left, right, cohorts[chosen])
            for x, y in np.argwhere(expected):
                counts = int(together[x, y]), int(firsts[x]), int(seconds[y]), len(left)
                sides = (SLOTS[a], SLOTS[b]), (found[x], found[y])
                yield Candidate(attribute, *sides, *counts, expected[x, y])


def _expected(left: np.ndarray, right: np.ndarray, cohorts: np.ndarray) -> np.ndarray:
    """How often each two values would meet if partners were shuffled within their cohorts."""
    group, sizes = np.unique(cohorts, return_inverse=True, return_counts=True)[1:]
    order, starts = np.argsort(group), np.cumsum(sizes) - sizes
    ours, theirs = (np.add.reduceat(side[order], starts, dtype=float) for side in (left, right))
    return (ours / sizes[:, None]).T @ theirs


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
