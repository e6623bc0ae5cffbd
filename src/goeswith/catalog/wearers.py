"""Who an item is for, in the words of many shops. The lists are model-labelled."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from goeswith.catalog.words import fold
from goeswith.errors import InputError

WOMEN, MEN, UNISEX, ADULT, CHILD = "women", "men", "unisex", "adult", "child"

# A star ends a stem. Words after the bar count in a gender, age or category cell and not in a
# title, where they may be a name or a style.
_WORDS = {
    (WOMEN,): """women womens woman womans womenswear wmns ladies ladieswear female maternity damen*
        dames* frauen femme femmes mujer mujeres dama damas señora señoras donna mulher mulheres
        senhora feminina feminino femininas femininos женск* женщин* жіноч* damsk* dámsk* kobiet*
        kadin bayan damkläder kvinn* kvinde* naisten női γυναικ* wanita nữ نسائي* |
        lady dam dame donne weiblich féminin femenino femenina femminile femei naiset жен""",
    (
        MEN,
    ): """men mens man mans menswear male gents gentlemen gentlemens herren* heren* männer* homme
        hommes hombre hombres caballero caballeros uomo homem homens masculina masculino masculinas
        masculinos мужск* мужчин* чоловіч* męsk* pánsk* erkek herrkläder miesten férfi ανδρικ* pria
        رجالي* | gentleman herr herre herrar uomini mannen männlich masculin maschile bărbați
        miehet nam муж""",
    (UNISEX,): "unisex unisexe unissex унисекс",
    (CHILD,): """kids kid's child childs children childrens childrenswear kidswear toddler toddlers
        infant infants newborn baby babies babys babywear kinder* enfant enfants bébé bébés bebé
        bebés bebê infantil niños bambini neonato criança crianças детск* детей дитяч* dziec* dětsk*
        çocuk bebek barnkläder børn lasten | kid youth junior kind barn bebe дети детям""",
    (CHILD, MEN): """boys boy's jungen* jongens* garçon garçons niño bimbo menino meninos
        мальчик* chłop* pojk* | boy bambino""",
    (CHILD, WOMEN): """girls girl's mädchen* meisjes* fille filles niña niñas bambina bambine bimba
        menina meninas девоч* dziewcz* flicka flickor kiz | girl""",
    (ADULT,): """| adult adults adulte adultes adulto adultos adulti erwachsene volwassenen
        взросл*""",
}
# These scripts join their words.
_PARTS: dict[tuple[str, ...], str] = {
    (WOMEN,): "여성|여자|우먼|レディース|ウィメンズ|女|ผู้หญิง",
    (MEN,): "남성|남자|맨즈|(?<!ウィ)メンズ|男|ผู้ชาย",
    (UNISEX,): "유니섹스|공용|ユニセックス|中性",
    (CHILD,): "키즈|아동|유아|キッズ|ベビー|子供|童|婴|เด็ก",
}
_NOT_WEARERS = regex.compile(
    r"\bm[ae]n[ -](?:made|utd|united|city|in black)|\b(?:spider|iron|super|bat|ant|pac|x|he|old|"
    r"burning|isle of|mad|snow|wonder|pretty|cat)[ -](?:wo)?m[ae]n\b|\bbaby[ -](?:blue|pink|yellow|"
    r"green|doll|tee|t|cord|rib|alpaca|cashmere|lock|shower|phat|yoda|bump|blau|crop\w*|fit)\b|"
    r"\b(?:beach|backstreet|beastie|bad|lost|spice|mean|gilmore|des|it|cool|hot) "
    r"(?:boy|girl|garçon)s?\b|\b(?:bleu|rose|azul|rosa) b[eé]b[eéê]|\bdonna karan|\bboy ?short"
)


def _by_word(with_weak: bool) -> dict[str, tuple[str, ...]]:
    return {
        word: meaning
        for meaning, listed in _WORDS.items()
        for word in (listed.replace("|", "") if with_weak else listed.partition("|")[0]).split()
    }


_MEANING_OF = _by_word(with_weak=False), _by_word(with_weak=True)
_STEMS = tuple(word[:-1] for word in _MEANING_OF[True] if word.endswith("*"))
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'s\b)?")


class Wearer(NamedTuple):
    gender: str = ""  # Unisex where both are named.
    age: str = ""


_NOBODY = Wearer()


@lru_cache(100_000)
def _meanings(chunk: str, is_label: bool) -> frozenset[tuple[str, ...]]:
    known, found = _MEANING_OF[is_label], []
    for word in _WORD.findall(fold(chunk).replace("\u2019", "'")):
        forms = [word, word.removesuffix("'s")]
        if word.startswith(_STEMS):
            forms += [f"{word[:end]}*" for end in range(len(word) + 1)]
        found += [known[form] for form in forms if form in known]
        if not word.isascii():
            found += [meaning for meaning, parts in _PARTS.items() if regex.search(parts, word)]
    return frozenset(found)


def wearer_in(text: str, *, is_label: bool = False) -> Wearer:
    """`is_label` is for a cell that classes items, such as a gender or a category."""
    chunks = (chunk for chunk in text.split() if not chunk.isdigit())
    if not (found := {each for chunk in chunks for each in _meanings(chunk, is_label)}):
        return _NOBODY
    if _NOT_WEARERS.search(folded := fold(text)):
        return wearer_in(_NOT_WEARERS.sub(" ", folded), is_label=is_label)
    if (CHILD,) in found:  # Now a "baby girl" is a girl.
        found |= {each for chunk in text.split() for each in _meanings(chunk, True)}
    said = {each for meaning in found for each in meaning}
    genders, grown = said & {WOMEN, MEN, UNISEX}, len(found & {(WOMEN,), (MEN,)})
    # Some languages call a boy a man child, but "women and girls" or "men women kids" are adults.
    is_childs = CHILD in said and grown < (2 if (CHILD,) in found else 1)
    age = ADULT if ADULT in said else CHILD if is_childs else ""
    return Wearer(UNISEX if len(genders) > 1 else next(iter(genders), ""), age)


_LETTERS = {"f": WOMEN, "w": WOMEN, "m": MEN}
_ONLY_ALONE = {"both", "all", "any", "neutral", "genderless", "mixte", "u", "other", "mixed"}
_ONLY_ALONE |= {"sin género", "sem gênero"}


def gender_cell(cell: str) -> Wearer:
    if (folded := fold(cell)) in _ONLY_ALONE:
        return Wearer(UNISEX)
    wearer = Wearer(_LETTERS[folded]) if folded in _LETTERS else wearer_in(cell, is_label=True)
    if not any(wearer):
        raise InputError(f"{cell!r} is not a gender; write women, men, girls, boys or unisex")
    return wearer


def age_cell(cell: str) -> str:
    """Teenagers wear adults' sizes."""
    wearer = wearer_in(cell, is_label=True)
    if wearer.age or wearer.gender or regex.match("teen|all|universal", fold(cell)):
        return wearer.age or ADULT
    if regex.match(r"\d\d? ?[-\u2013a] ?\d\d? ?(m|y|a[nñ])|rec(ién|ém)", fold(cell)):
        return CHILD
    raise InputError(f"{cell!r} is not an age group; write adult or child")


FOR_WOMEN = 0b1010  # And for girls, among the bits of `lines_of`.


def lines_of(is_mens: np.ndarray, is_womens: np.ndarray, is_childs: np.ndarray) -> np.ndarray:
    """A bit for each of men, women, boys and girls who may wear an item."""
    adults = np.select([is_mens, is_womens], [0b01, 0b10], 0b11)
    return np.where(is_childs, adults << 2, adults).astype(np.int8)


def clash(lines: np.ndarray) -> str:
    """The lines that keep anybody from wearing all of these, if there are any."""
    if np.bitwise_and.reduce(lines):
        return ""
    is_childs = lines > 0b11
    if not is_childs.any():
        return "the men's and the women's line"
    return "the boys' and the girls' line" if is_childs.all() else "children's and adults' clothes"
