"""Which kinds, colours, patterns and materials a phrase names."""

import re
from collections import defaultdict

import numpy as np

from goeswith.attributes import word_net
from goeswith.attributes.style import NAMES
from goeswith.catalog.kinds import KINDS, MATERIALS, plainest
from goeswith.catalog.slots import DRESS, SLOTS
from goeswith.catalog.words import words

SURE, SURE_OF_KIND = 0.6, 0.4  # Of the word network's belief in what a word names.
_FILLER = re.compile(
    "(some|any)(thing)?|with|made|please|like|want|would|maybe|pair|piece|more|colou?r(ed)?|that|"
    "this|very|kind|and|the|for|but|one|.?.|"
    "un[aeo]|uma|ein(en?)?|een|[dl][aeo]s|der|die|avec|co[mn]|m[ei]t"  # Other languages' own.
)
_WHOLE_SLOTS = {form: at for at, slot in enumerate(SLOTS) for form in (slot, f"{slot}s")}
_WHOLE_SLOTS |= {"footwear": SLOTS.index("shoes"), "accessories": SLOTS.index("accessory")}

Named = dict[str, list[int]]  # By trait, and under `slot`, the numbers of what is named.


def named_in(*alternatives: str) -> Named:
    named = defaultdict(list)
    for phrase in filter(words, alternatives):
        reading, said = word_net.read([phrase]), words(phrase)
        for trait in NAMES:
            if (belief := reading.belief(trait)[0, :-1]).max() > SURE:
                named[trait].append(int(belief.argmax()))
        belief = reading.belief("kind")[0, : len(KINDS)]
        if (spelled := _spelled_out(said)) is not None:
            belief = np.eye(len(KINDS))[spelled]
        kind, whole = KINDS[belief.argmax()], _WHOLE_SLOTS.get(said[-1])
        is_narrow = " " in kind.name and belief.max() > SURE  # A tote bag is not any bag.
        if said[-1] == "denim":  # The network takes it for jeans.
            named["material"].append(MATERIALS.index("denim"))
        elif whole is not None and not is_narrow:
            named["slot"].append(whole)
            if whole == DRESS:  # Who asks for one does not mean a jumpsuit.
                named["kind"].append(plainest(DRESS))
        elif belief.max() > SURE_OF_KIND:
            named["kind"].append(int(belief.argmax()))
            named["slot"].append(SLOTS.index(kind.slot))
    return dict(named)


def _spelled_out(said: list[str]) -> int | None:
    """The kind of several words that these end with, as an idea's name does."""
    endings = {" ".join(said[start:]) for start in range(len(said) - 1)}
    return next((at for at, k in enumerate(KINDS) if " ".join(words(k.name)) in endings), None)


def telling_words(phrase: str) -> list[str]:
    return [word for word in phrase.split() if not _FILLER.fullmatch(word.lower())]


def other_words(phrase: str) -> list[str]:
    """Those that tell more than its traits do, such as `pleated`."""
    named = named_in(phrase)
    told = [word for kind in named.get("kind", ()) for word in words(KINDS[kind].name)]

    # Beside the kind's own name, a word that implies it tells more: skinny jeans.
    implied = ("kind", "slot") if told and set(told) <= set(words(phrase)) else ()

    def is_trait(word: str) -> bool:
        own = named_in(word)
        return any(set(own[t]) & set(named.get(t, ())) for t in own.keys() - implied)

    return [w for w in words(phrase) if not (_FILLER.fullmatch(w) or w in told or is_trait(w))]
