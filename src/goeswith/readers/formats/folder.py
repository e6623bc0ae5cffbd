"""A folder of photos. An item's id is its path within the folder."""

import os
from pathlib import Path

from goeswith.catalog.slots import slot_named
from goeswith.catalog.wearers import wearer_in
from goeswith.errors import InputError
from goeswith.layout import is_model_folder
from goeswith.readers.photos import SUFFIXES
from goeswith.readers.tables import Table


def read_folder(folder: Path) -> Table:
    rows = []
    for parent, children, names in os.walk(folder):
        # A model folder kept among the photos holds sketches, which are not clothes.
        children[:] = sorted(
            child
            for child in children
            if not child.startswith((".", "__MACOSX")) and not is_model_folder(Path(parent, child))
        )
        for name in sorted(names):
            if not name.startswith(".") and Path(name).suffix.lower() in SUFFIXES:
                path = Path(parent, name).relative_to(folder)
                slot = next(filter(None, map(slot_named, reversed(path.parts[:-1]))), "")
                # A name that is not UTF-8 has bytes that no page or URL can hold.
                item_id = os.fsencode(path.as_posix()).decode(errors="backslashreplace")
                cells = {"id": item_id, "image": str(path), "slot": slot}
                rows.append((0, cells | wearer_in(" ".join(path.parts[:-1]))._asdict()))
    if not rows:
        raise InputError(f"{folder}: there are no photos in it; give a folder of photos or a table")
    return Table(str(folder), {name: name for name in rows[0][1]}, rows)
