"""An item's warmth, formality, styles and layer, and whether it keeps off rain."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from goeswith.attributes import heads
from goeswith.attributes.style import marks_of
from goeswith.catalog.fields import LAYERS, SHARES, WEAR_FIELDS, wear_cell
from goeswith.catalog.items import ItemTable, factorize
from goeswith.catalog.slots import DRESS, OTHER, OUTERWEAR, TOP
from goeswith.catalog.values import is_blank
from goeswith.encoders.spec import FeatureSpec
from goeswith.errors import InputError

_HUNDREDTHS = np.array([f"{number / 100:.2f}" for number in range(101)], object)


def with_stated_wear(catalog: ItemTable) -> ItemTable:
    """Each cell in our form. One that cannot be read is reported, and then guessed."""
    for name in (name for name in WEAR_FIELDS if name in catalog.columns):
        codes, cells = factorize(catalog.columns[name])
        faults, read = {}, [""] * len(cells)
        for at, cell in enumerate(cells):
            try:
                read[at] = "" if is_blank(cell) else wear_cell(name, cell)
            except InputError as error:
                faults[at] = f"{name}: {error}"
        counts = Counter(codes.tolist())
        is_foreign = sum(counts[at] for at in faults) > sum(counts[at] for at in counts if read[at])
        if is_foreign and name not in SHARES[:2]:  # A street may be an address, and is not public.
            catalog = catalog.with_columns(**{f"own_{name}": catalog.columns[name]})
            note = f"The column {name!r} does not hold our field of that name; it is 'own_{name}'."
            catalog.notes, read = [*catalog.notes, note], [""] * len(cells)
        else:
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


def usual_wear(items: ItemTable) -> dict[str, np.ndarray]:
    """By their cells alone: after a correction, the photo and the title are what misled."""
    is_worn = items.slots != OTHER
    return {name: np.where(is_worn, own, "") for name, own in _guesses(items, {}).items()}


def _guesses(items: ItemTable, vectors: heads.Arrays) -> dict[str, np.ndarray]:
    scales = heads.scales(heads.inputs_of(marks_of(items), vectors))
    found = dict(zip(heads.SCALES, scales.T, strict=True))
    found["base"] = found["base"] + found["jumper"]
    layers = np.array(LAYERS, object)[np.argmax([found[name] for name in LAYERS], 0)]
    return {name: _HUNDREDTHS[np.rint(100 * found[name]).astype(int)] for name in SHARES} | {
        "layer": np.where(np.isin(items.slots, (TOP, DRESS, OUTERWEAR)), layers, ""),
        "rainproof": np.array(["false", "true"], object)[(found["rainproof"] > 0.5).astype(int)],
    }
