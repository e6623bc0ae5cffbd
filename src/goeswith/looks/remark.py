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
    style = phrases.shared_style(*traits)
    if look.score < POLICY.good:
        least = 0 if is_poor else WORTH_A_WORD
        worst = sorted((term for term in terms if term[0] < -least), key=lambda term: term[0])
        said = ((term[1], _blame(*term[1:])) for term in worst)
        part, blame = next((each for each in said if each[1]), ("", ""))
        style *= part != "style"
        if is_poor or not praise:
            line = blame or f"{traits[look.weakest].does('go')} least well with the rest"
        elif blame:
            line = f"{praise}, but {blame}"
    line = f"{style}: {line}" if style and not is_poor else line
    return f"{line[0].upper()}{line[1:]}."


def _blame(part: str, first: Traits, second: Traits) -> str:
    said = phrases.against(part, first, second)
    return f"{said} than {first.name}" if said and part == "warmth" else said


def _praise(part: str, first: Traits, second: Traits) -> str:
    if part == "color" and first.color and second.color:
        return phrases.of_colors(first, second)
    said = phrases.in_favour(part, first, second)
    if part in ("warmth", "formality"):  # That two pieces are alike and ordinary says too little.
        return f"{first.name} and {second.name} are {said}" if said.startswith("both") else ""
    return said
