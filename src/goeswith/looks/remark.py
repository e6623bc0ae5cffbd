"""One line on why a look works, or does not, from the parts of its pairs' scores."""

import numpy as np

from goeswith.looks.policy import POLICY
from goeswith.looks.score import RatedLook
from goeswith.models.general import ASPECTS
from goeswith.ranking import phrases
from goeswith.ranking.phrases import Traits

TELLING = phrases.TELLING | {"style": 0.0}  # The style opens the line.
WORTH_A_WORD = 0.15  # A smaller fault goes unsaid, unless the look is poor.


def remark(look: RatedLook) -> str:
    """Empty for a single piece, and for a model that has no general style to speak from."""
    pieces, trained = look.pieces, look.pieces.maker.trained
    if len(pieces) < 2 or not trained.general:
        return ""
    traits = [Traits.of(pieces.cells(at), pieces.offsets[at]) for at in range(len(pieces))]
    first, second = np.triu_indices(len(pieces), 1)
    parts = trained.scoring.parts(pieces.embeddings, first, pieces.embeddings, second)
    terms = [
        (float(share), part, traits[a], traits[b])
        for part in ASPECTS
        for share, a, b in zip(parts[part], first, second, strict=True)
    ]
    good = (term for term in terms if term[0] * TELLING.get(term[1], 1) > 0)
    best = sorted(good, key=lambda term: -term[0] * TELLING.get(term[1], 1))
    praise = next(filter(None, (_praise(*term[1:]) for term in best)), "")
    is_poor, line = look.score < POLICY.poor, praise or "each piece goes easily with the others"
    if look.score < POLICY.good:
        least = 0 if is_poor else WORTH_A_WORD
        worst = sorted((term for term in terms if term[0] < -least), key=lambda term: term[0])
        blame = next(filter(None, (phrases.against(*term[1:]) for term in worst)), "")
        if is_poor or not praise:
            line = blame or f"{traits[look.weakest].does('go')} least well with the rest"
        elif blame:
            line = f"{praise}, but {blame}"
    style = phrases.shared_style(*traits)
    line = f"{style}: {line}" if style and not is_poor and not line.endswith("mix") else line
    return f"{line[0].upper()}{line[1:]}."


def _praise(part: str, first: Traits, second: Traits) -> str:
    if part == "color" and first.color and second.color:
        one, other = (each._replace(pattern="") for each in (first, second))
        if one.color == other.color:
            return f"{other.does('echo')} {one.name}"
        if one.color in phrases.NEUTRALS and other.color not in phrases.NEUTRALS:
            one, other = other, one
        is_mixed = one.color not in phrases.NEUTRALS and other.color in phrases.NEUTRALS
        return (
            f"{other.does('set')} off {one.name}"
            if is_mixed
            else f"{other.does('go')} with {one.name}"
        )
    said = phrases.in_favour(part, first, second)
    if part in ("warmth", "formality"):  # That two pieces are alike and ordinary says too little.
        return f"{first.name} and {second.name} are {said}" if said.startswith("both") else ""
    return said
