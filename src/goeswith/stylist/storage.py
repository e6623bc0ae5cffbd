"""A stylist's parts as the files of a version, and back."""

import io
import json
from dataclasses import astuple
from pathlib import Path

import numpy as np

from goeswith.data.catalog import Catalog
from goeswith.data.splits import Styled
from goeswith.data.writing import write_csv
from goeswith.models.codes import Codes
from goeswith.stylist import versions
from goeswith.stylist.card import model_card
from goeswith.stylist.shelf import Shelf, Thumbnails
from goeswith.stylist.trained import Trained

CARD, PROBLEMS = "README.md", "problems.csv"


def save(folder: Path, trained: Trained, shelf: Shelf, rules: str | None) -> None:
    problems = io.StringIO()
    write_csv(problems, ("file", "row", "id", "problem"), map(astuple, shelf.catalog.problems))
    outfits = {"looks": shelf.styled.looks, "splits": shelf.styled.splits}
    items = {"columns": shelf.catalog.columns, "corrections": shelf.corrections}
    texts = {
        "items.json": json.dumps(items),
        "outfits.json": json.dumps(outfits),
        CARD: model_card(trained, shelf.catalog),
        PROBLEMS: problems.getvalue(),
    }
    groups = {
        "codes": shelf.codes.arrays(),
        "features": shelf.features,
        "photos": vars(shelf.thumbnails) | {"digests": shelf.digests},
        "search": {str(slot): index for slot, index in shelf.search_indexes.items()},
    }
    files: dict[str, bytes | np.ndarray] = {**trained.to_files()}
    files |= {name: text.encode(errors="replace") for name, text in texts.items()}
    files |= {
        f"{group}/{name}.npy": a for group, arrays in groups.items() for name, a in arrays.items()
    }
    versions.publish(folder, files, rules)


def load(folder: Path) -> tuple[Trained, Shelf]:
    files, arrays = versions.read(folder)

    def group(name: str) -> dict[str, np.ndarray]:
        return {
            key.split("/")[1]: array for key, array in arrays.items() if key.startswith(f"{name}/")
        }

    items, outfits = json.loads(files.pop("items.json")), json.loads(files.pop("outfits.json"))
    del files[CARD], files[PROBLEMS]
    catalog, photos = Catalog(items["columns"], str(folder)), group("photos")
    shelf = Shelf(
        catalog,
        Styled(outfits["looks"], outfits["splits"], len(catalog)),
        Codes(**group("codes")),
        group("features"),
        photos.pop("digests"),
        Thumbnails(**photos),
        items["corrections"],
        {int(slot): index for slot, index in group("search").items()},
    )
    return Trained.from_files(files), shelf
