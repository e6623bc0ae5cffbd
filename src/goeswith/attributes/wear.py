"""An item's warmth, formality, styles and layer, and whether it keeps off rain."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from goeswith.attributes import heads
from goeswith.attributes.style import marks_of, shares_of
from goeswith.catalog.fields import (
    CODES,
    DRESS_CODES,
    FORMALITY,
    LAYERS,
    OWN,
    SHARES,
    SUITS,
    WEAR_FIELDS,
    is_foreign,
    wear_cell,
)
from goeswith.catalog.items import ItemTable, factorize
from goeswith.catalog.slots import DRESS, OTHER, OUTERWEAR, TOP
from goeswith.catalog.values import is_blank
from goeswith.encoders.spec import FeatureSpec
from goeswith.errors import InputError

SCALES = "scales"  # The feature that holds `scales_of`.
DRESSIER = 25
# Some photos show these buttoned up, and so like a jumper.
ALWAYS_MID = ("cardigan", "sweater vest", "gilet", "waistcoat")
_HUNDREDTHS = np.array([f"{number / 100:.2f}" for number in range(101)], object)


def with_stated_wear(catalog: ItemTable) -> ItemTable:
    """Each cell in our form. One that cannot be read is reported, and then guessed."""
    for name in (name for name in WEAR_FIELDS if name in catalog.columns):
        if is_foreign(name, own := catalog.columns[name]):
            catalog = catalog.with_columns(**{OWN + name: own, name: [""] * len(own)})
            note = f"The column {name!r} does not hold our field of that name, and stays your own."
            catalog.notes = [*catalog.notes, note]
        codes, cells = factorize(catalog.columns[name])
        faults, read = {}, [""] * len(cells)
        for at, cell in enumerate(cells):
            try:
                read[at] = "" if is_blank(cell) else wear_cell(name, cell)
            except InputError as error:
                faults[at] = f"{name}: {error}"
        rows = np.flatnonzero(np.isin(codes, list(faults))).tolist()
        catalog.problems += [catalog.problem(row, faults[codes[row]]) for row in rows]
        catalog = catalog.with_columns(**{name: [read[code] for code in codes.tolist()]})
    return catalog


def with_guessed_wear(
    catalog: ItemTable, spec: FeatureSpec, content: heads.Arrays, rows: Sequence[int]
) -> ItemTable:
    """The empty cells of these rows are filled. `content` may hold the `shifts` of their words."""
    cells = {name: np.array(catalog.column(name), object) for name in WEAR_FIELDS}
    marks = {name: catalog.is_guessed(name) for name in WEAR_FIELDS}
    worn = np.array(rows, np.int64)
    for part, items in catalog.in_parts(worn[catalog.slots[worn] != OTHER]):
        vectors = heads.known_vectors(spec, content, part)
        vectors |= {"shifts": content["shifts"][part]} if "shifts" in content else {}
        for name, guesses in _guesses(items, vectors).items():
            is_open = (cells[name][part] == "") & (guesses != "")
            cells[name][part[is_open]], marks[name][part[is_open]] = guesses[is_open], True
    columns = {name: own.tolist() for name, own in cells.items()}
    return catalog.with_columns(**columns).with_guessed(**marks)


def scales_feature(catalog: ItemTable, spec: FeatureSpec, content: heads.Arrays) -> np.ndarray:
    parts = catalog.all_in_parts()
    own = (scales_of(items, heads.known_vectors(spec, content, rows)) for rows, items in parts)
    return np.vstack(list(own)).astype(np.float16)


def scales_of(items: ItemTable, vectors: heads.Arrays) -> np.ndarray:
    """What the heads say of each item, but its own cell wherever it has one."""
    scales, cells = (
        heads.scales(heads.inputs_of(marks_of(items), vectors)),
        shares_of(items, SHARES),
    )
    codes = scales[:, -len(DRESS_CODES) :]
    # What is said to be dressier than it looks also suits dressier days.
    dressier = np.nan_to_num(cells[:, 1] - scales[:, 1]) * ~items.is_guessed("formality")
    odds = np.exp(DRESSIER * dressier[:, None] * np.array(list(FORMALITY.values())))
    codes[:] = codes * odds / (codes * odds + 1 - codes)
    for row, cell in enumerate(items.column(CODES)):
        if cell:
            codes[row] = [code in cell.split("|") for code in DRESS_CODES]
    scales[:, : len(SHARES)] = np.where(np.isnan(cells), scales[:, : len(SHARES)], cells)
    return scales


def suited_codes(catalog: ItemTable, scales: np.ndarray) -> list[str]:
    """For each item, the dress codes under which it is not out of place."""
    suits = (scales[:, -len(DRESS_CODES) :] >= SUITS) & (catalog.slots != OTHER)[:, None]
    return ["|".join(compress(DRESS_CODES, own)) for own in suits.tolist()]


def usual_wear(items: ItemTable) -> dict[str, np.ndarray]:
    """By their cells alone: after a correction, the photo and the title are what misled."""
    is_worn = items.slots != OTHER
    return {name: np.where(is_worn, own, "") for name, own in _guesses(items, {}).items()}


def _guesses(items: ItemTable, vectors: heads.Arrays) -> dict[str, np.ndarray]:
    scales = heads.scales(heads.inputs_of(marks_of(items), vectors))
    found = dict(zip(heads.SCALES, scales.T, strict=True))
    found["base"] = found["base"] + found["jumper"]
    layers = np.array(LAYERS, object)[np.argmax([found[name] for name in LAYERS], 0)]
    layers[np.isin(items.column("kind"), ALWAYS_MID)] = "mid"
    return {name: _HUNDREDTHS[np.rint(100 * found[name]).astype(int)] for name in SHARES} | {
        "layer": np.where(np.isin(items.slots, (TOP, DRESS, OUTERWEAR)), layers, ""),
        "rainproof": np.array(["false", "true"], object)[(found["rainproof"] > 0.5).astype(int)],
    }
