"""MANGO's release for the UPC Datathon 2023."""

from collections import defaultdict
from pathlib import Path

from goeswith.catalog.slots import slot_named
from goeswith.catalog.words import words
from goeswith.readers.formats.release import Release, find
from goeswith.readers.tables import read_table

ID, SHADE = "cod_modelo_color", "des_color_specification_esp"
# Model-labelled: Spanish shades whose English group misleads.
_SHADES = {
    "black": "negro", "gold": "oro dorado", "silver": "plata", "navy": "marino navy noche",
    "beige": "beige arena piedra", "khaki": "khaki kaki caqui oliva", "brown": "camel",
}  # fmt: skip
_COLOR_OF = {word: color for color, shades in _SHADES.items() for word in shades.split()}
_NOT_WORN_OUT = {"pyjama", "bikini", "swimwear", "underwear", "intimate", "dressing"}
_FABRICS = {
    "p": "woven",
    "k": "jersey",
    "t": "knit",
    "j": "denim",
    "l": "leather",
    "o": "faux leather",
}


def _slot(family: str, kind: str) -> str:
    """The last noun of its type names it, or else one of its family."""
    if _NOT_WORN_OUT.intersection(words(f"{family} {kind}")):
        return "other"
    nouns = [kind, *reversed(words(kind.partition("(")[0])), *words(family)]
    return next(filter(None, map(slot_named, nouns)), "other")


def read(folder: Path) -> Release:
    path = find(folder, "product_data.csv")
    photos = path.parent.parent / "images"
    products = read_table(path, [ID])
    products.require(ID, SHADE, "des_product_type", "des_filename")
    release = Release()
    for _, row in products.rows:
        shade, kind = row[SHADE].lower(), row["des_product_type"]
        group = row.get("des_agrup_color_eng", "").lower()
        color = next((_COLOR_OF[word] for word in words(shade) if word in _COLOR_OF), group)
        material = _FABRICS.get(row.get("des_fabric", "").partition("-")[0].lower(), "")
        photo = photos / row["des_filename"].replace("\\", "/").rpartition("/")[2]
        at_home = row.get("des_line", "").upper() == "HOME"
        release.items[row[ID]] = {
            "slot": "other" if at_home else _slot(row.get("des_product_family", ""), kind),
            "title": " ".join(filter(None, (color, material, kind.lower()))),
            "category": kind,
            "color": color,
            "shade": shade,
            "material": material,
            "gender": row.get("des_sex", ""),
            "age": row.get("des_age", ""),
            "cohort": photo.name[:4],
            "image": str(photo) if photo.is_file() else "",
        }
    table, looks = read_table(find(folder, "outfit_data.csv"), [ID]), defaultdict(list)
    table.require("cod_outfit", ID)
    for _, row in table.rows:
        looks[row["cod_outfit"]].append(row[ID])
    release.outfits = [(look, "") for look in looks.values()]
    return release
