"""What to know about wearing a look on a day, and what the wardrobe lacks for that day."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from goeswith.attributes import roles
from goeswith.attributes.wear import scales_of
from goeswith.catalog.fields import DRESS_CODES, FORMALITY
from goeswith.catalog.items import ItemTable
from goeswith.catalog.kinds import KINDS, TOO_PARTICULAR
from goeswith.catalog.slots import OUTERWEAR, SLOTS
from goeswith.catalog.wearers import FOR_WOMEN
from goeswith.language.day import RAIN
from goeswith.query.occasion import NAKED, WARM_SLACK, Occasion
from goeswith.query.pieces import Pieces
from goeswith.query.request import Request
from goeswith.ranking.phrases import Traits, with_article
from goeswith.ranking.ranker import Ranker

NOTICEABLE, WINTRY = 5, 8  # Degrees.
PLAINLY_ODD = 0.12  # Of a suitability. A guess that is nearer to passing is not worth a warning.
PLACES = {
    "home": "at home", "sport": "for sport", "outdoors": "for the outdoors",
    "beach": "on the beach", "casual": "on a casual day", "office": "at the office",
    "party": "for an evening out", "wedding": "at a wedding", "formal": "at a formal event",
    "funeral": "at a funeral",
}  # fmt: skip
_PLURALS = {"top": "tops", "bottom": "bottoms", "dress": "dresses", "bag": "bags"}
_PLURALS |= {"accessory": "accessories"}


class _Findings(NamedTuple):
    out_of_place: list[int]
    for_the_way: list[int]  # Coats that would be.
    too_light: float
    too_warm: float
    is_exposed: bool
    comes_off: list[int]  # The outermost first.


def advice(look: Pieces, occasion: Occasion | None) -> list[str]:
    def traits(at: int) -> Traits:
        return Traits.of(look.cells(at), look.offsets[at])

    role, said = look.wear["role"], []
    if len(look) > 1 and roles.lacks_a_base(role):
        layer = traits(int(np.isin(role, (roles.CARDIGAN, roles.PINAFORE)).argmax()))
        said.append(f"{layer.does('need')} a top underneath")
    if occasion:
        found, place = _findings(look, occasion), PLACES.get(occasion.day.dress_code)
        said += [f"{traits(at).does('look')} out of place {place}" for at in found.out_of_place]
        said += [f"take off {traits(at).name} when you arrive" for at in found.for_the_way]
        said += ["this is too light for the weather"] * (found.too_light > NOTICEABLE)
        said += ["this is too warm for the weather"] * (found.too_warm > NOTICEABLE)
        said += ["take an umbrella"] * found.is_exposed
        later = [at for at in found.comes_off if at not in found.for_the_way]
        if names := " and ".join(traits(at).name for at in later):
            said.append(f"take off {names} when it warms up")
    return [f"{each[0].upper()}{each[1:]}." for each in said]


def misses(look: Pieces, request: Request) -> bool:
    """Whether something is wrong with it for the day."""
    found = request.occasion and _findings(look, request.occasion)
    return bool(found and (found.out_of_place or found.is_exposed or found.too_light > NOTICEABLE))


def lacks(ranker: Ranker, look: Pieces, request: Request) -> list[str]:
    """Why even the best look falls short."""
    if not (occasion := request.occasion):
        return []
    found, encoded, said = _findings(look, occasion), ranker.encoded, []
    code, low = occasion.day.dress_code, occasion.felt[0] if occasion.felt else NAKED
    on_offer = ranker.eligibility.on_offer(request.where)

    def has(slot: int, is_right: np.ndarray) -> bool:
        return bool((on_offer & is_right)[encoded.rows_of[slot]].any())

    suits = occasion.suitability(encoded.wear) >= PLAINLY_ODD
    is_womens = (encoded.lines & ~FOR_WOMEN) == 0
    may_be_womens = bool((look.lines & FOR_WOMEN).all() and is_womens.any())
    slots = [s for s in sorted({look.slots[at] for at in found.out_of_place}) if not has(s, suits)]
    if slots:
        worn = frozenset(look.cells(at).get("kind", "") for at in range(len(look)))
        names = " or ".join(_PLURALS.get(SLOTS[slot], SLOTS[slot]) for slot in slots)
        kinds = "; ".join(_fitting_kinds(slot, code, may_be_womens, worn) for slot in slots)
        said.append(
            f"No {names} here would do {PLACES[code]}, so this is the nearest. Missing: {kinds}."
        )
    if found.too_light > NOTICEABLE and not has(OUTERWEAR, encoded.wear["least"] < max(low, 0)):
        coat = "a winter coat" if low < WINTRY else "a jacket"
        said.append(f"Nothing here is warm enough, so this is the nearest. Missing: {coat}.")
    if found.is_exposed and not has(OUTERWEAR, encoded.wear["rain"] > roles.KEEPS_OFF_RAIN):
        said.append("Nothing here keeps off rain. Missing: a rain jacket.")
    return said


def _findings(look: Pieces, occasion: Occasion) -> _Findings:
    wear, role = look.wear, look.wear["role"]
    is_odd, is_off = occasion.suitability(wear) < PLAINLY_ODD, occasion.is_taken_off(role)
    is_smart = FORMALITY.get(occasion.day.dress_code, 0) > 0
    odd, coats = (np.flatnonzero(is_odd & own).tolist() for own in (~is_off, is_off & is_smart))
    is_exposed = occasion.is_wet and occasion.day.sky == RAIN
    is_exposed &= not (
        np.isin(role, (roles.COAT, roles.VEST)) & (wear["rain"] > roles.KEEPS_OFF_RAIN)
    ).any()
    order = [roles.COAT, roles.VEST, roles.CARDIGAN, *[roles.JUMPER] * (roles.SHIRT in role)]
    layers = [at for own in order for at in np.flatnonzero(role == own).tolist()]
    worn, off = float(wear["adds"].sum()), list[int]()
    too_light, too_warm = occasion.gaps(worn, worn - wear["adds"][layers].sum())
    if occasion.felt and occasion.felt[1] - occasion.felt[0] > NOTICEABLE:
        for at in (at for at in layers if not (occasion.is_wet and role[at] == roles.COAT)):
            spare = occasion.felt[1] + worn - wear["adds"][off].sum() - NAKED  # At the day's high.
            off += [at] * bool(spare > max(WARM_SLACK, wear["adds"][at] - NOTICEABLE))
    return _Findings(odd, coats, float(too_light), float(too_warm), bool(is_exposed), off)


@lru_cache(256)
def _fitting_kinds(slot: int, code: str, may_be_womens: bool, worn: frozenset[str]) -> str:
    """The two that suit a dress code best. One that is worn already needs to be a better one."""
    own = (k for at, k in enumerate(KINDS) if k.slot == SLOTS[slot] and at not in TOO_PARTICULAR)
    names = [kind.name for kind in own if may_be_womens or not kind.gender] or [SLOTS[slot]]
    cells = {"id": names, "kind": names, "slot": [SLOTS[slot]] * len(names)}
    scales = scales_of(ItemTable(cells | {"color": ["black"] * len(names)}), {})
    suits = scales[:, DRESS_CODES.index(code) - len(DRESS_CODES)]
    better = "dressier" if FORMALITY[code] > 0 else "different"
    first, *others = (names[at] for at in np.argsort(-suits)[:2])
    others = [name for name in others if name.split()[-1] != first.split()[-1]]
    best = (f"{better} " * (name in worn) + name for name in (first, *others))
    return " or ".join(map(with_article, best)) + " in black" * (code == "funeral")
