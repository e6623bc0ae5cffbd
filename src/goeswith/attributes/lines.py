"""Who each item is for, by what the shop says in its cells and words."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from goeswith.catalog import sizes
from goeswith.catalog.items import LIST_SEPARATOR, ItemTable
from goeswith.catalog.values import is_blank
from goeswith.catalog.wearers import (
    ADULT,
    CHILD,
    MEN,
    UNISEX,
    WOMEN,
    Wearer,
    age_cell,
    gender_cell,
    wearer_in,
)
from goeswith.errors import InputError

_READ = ("title", "gender", "age", "category", "taxonomy", "tags", "sizes", "slot")
_LABELS = re.compile(r"[,;|>/]")
_IN_A_SLOGAN = re.compile(r"\b(wo)?man\b(?!.s\b)", re.IGNORECASE)
LEAST_FOR_A_MAJORITY = 5


def with_lines(catalog: ItemTable) -> ItemTable:
    """Fill `gender` and `age`. An empty gender that is not guessed is a stated unisex."""
    problems, lines = list(catalog.problems), []
    columns = map(catalog.column, _READ)
    for row, (title, *cells) in enumerate(zip(*columns, strict=True)):
        if any(named := wearer_in(title)) and _in_cells(*cells[:2])[0].gender == UNISEX:
            named = wearer_in(_IN_A_SLOGAN.sub("", title))
        line, faults = _line(named, *cells)
        lines.append(line)
        problems += [catalog.problem(row, fault) for fault in faults]
    genders, gender_is_stated, ages, age_is_stated = zip(*lines, strict=True)
    counts = Counter(ages)
    usual = CHILD if counts[CHILD] >= max(LEAST_FOR_A_MAJORITY, len(ages) / 2) else ADULT
    catalog = catalog.with_columns(
        gender=["" if gender == UNISEX else gender for gender in genders],
        age=[age or usual for age in ages],
    ).with_guessed(gender=~np.array(gender_is_stated), age=~np.array(age_is_stated))
    catalog.problems = problems
    return catalog


@lru_cache(4096)
def _line(
    named: Wearer,
    gender: str,
    age: str,
    category: str,
    taxonomy: str,
    tags: str,
    in_sizes: str,
    slot: str,
) -> tuple[tuple[str, bool, str, bool], list[str]]:
    """The gender and whether a cell states it, the same for the age, and any faults."""
    cell, cell_faults = _in_cells(gender, age)
    faults, filed = list(cell_faults), _in_labels(f"{category},{taxonomy}")
    tagged = Wearer() if cell.gender and cell.age else _in_tags(tags)
    said = {"its title": named, "its category": filed, "its cell": cell}

    genders = {place: each.gender for place, each in said.items() if each.gender in (MEN, WOMEN)}
    # A gender cell is often filled in bulk, so words that were written for this item outrank it.
    votes = list(genders.values())
    gender = votes[0] if votes else cell.gender or filed.gender or named.gender or tagged.gender
    if len(set(votes)) > 1:
        gender = WOMEN if slot == "dress" else max(votes, key=votes.count)
        sides = " but ".join(f"{place} says {value}" for place, value in genders.items())
        faults.append(f"gender: {sides}, so it counts as {gender}'s; mend what is wrong")

    # Feeds call everything adult by default, so here too the words outrank the cell.
    is_childs = CHILD in (filed.age, named.age) and filed.age != ADULT
    if is_childs and cell.age == ADULT:
        faults.append("age: its cell says adult but its words say child, so it counts as a child's")
    has_childs_sizes = in_sizes and sizes.are_childrens(in_sizes.split(LIST_SEPARATOR))
    age = CHILD if is_childs else cell.age or filed.age or tagged.age
    age = age or (CHILD if has_childs_sizes else ADULT if gender in (MEN, WOMEN) else "")
    stated = (cell, filed, tagged)
    return (
        gender,
        bool(gender) and gender in (each.gender for each in stated),
        age,
        bool(age) and age in (each.age for each in stated),
    ), faults


@lru_cache(1024)
def _in_cells(gender: str, age: str) -> tuple[Wearer, list[str]]:
    wearer, faults = Wearer(), []
    try:
        wearer = wearer if is_blank(gender) else gender_cell(gender)
    except InputError as error:
        faults.append(f"gender: {error}")
    try:
        if not is_blank(age):
            wearer = wearer._replace(age=CHILD if age_cell(age) == CHILD else wearer.age or ADULT)
    except InputError as error:
        faults.append(f"age: {error}")
    return wearer, faults


def _together(wearers: list[Wearer]) -> Wearer:
    """What is filed under both men and women is for both."""
    genders, ages = {each.gender for each in wearers} - {""}, {each.age for each in wearers}
    is_adults = any(each.gender in (MEN, WOMEN) and each.age != CHILD for each in wearers)
    age = "" if CHILD not in ages else ADULT if ADULT in ages or is_adults else CHILD
    return Wearer(UNISEX if len(genders) > 1 else next(iter(genders), ""), age)


@lru_cache(4096)
def _in_labels(cell: str) -> Wearer:
    return _together([_in_path(path) for path in re.split("[,;|]", cell)])


def _in_path(path: str) -> Wearer:
    """The narrowest level decides, as in "Men & Women > Women". A lone word is a label."""
    levels = [wearer_in(each, is_label=len(each.split()) < 2) for each in _LABELS.split(path)]
    gender = next((level.gender for level in reversed(levels) if level.gender), "")
    return Wearer(gender, CHILD if any(level.age == CHILD for level in levels) else "")


@lru_cache(4096)
def _in_tags(tags: str) -> Wearer:
    """A long tag is a phrase for search engines, such as "gift for men"."""
    short = (tag for tag in re.split("[,;|]", tags) if len(tag.split()) < 4)
    return _together([wearer_in(tag) for tag in short if "gift" not in tag.lower()])
