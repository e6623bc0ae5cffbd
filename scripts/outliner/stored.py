"""The outlines that were kept, as one-bit PNGs in `labels/outlines.zip`."""

import io
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from labels.sources import Item
from PIL import Image

from outliner.scenes import Scene

FILE = Path(__file__).parents[2] / "labels" / "outlines.zip"


def write(outlines: Iterable[tuple[Item, int, Image.Image]]) -> None:
    with ZipFile(FILE, "w") as archive:
        for item, part, mask in sorted(outlines, key=lambda each: each[0]):
            mask.convert("1", dither=None).save(png := io.BytesIO(), "PNG", optimize=True)
            name = ZipInfo(f"{item.split}/{item.slot}/{part}/{item.key}.png")
            archive.writestr(name, png.getvalue(), ZIP_DEFLATED)


def read(data: Path, split: str) -> dict[str, Scene]:
    """By each photo's path in the data folder."""
    found = {}
    with ZipFile(FILE) as archive:
        for name in archive.namelist():
            own, slot, part, key = name.removesuffix(".png").split("/", 3)
            if own == split:
                mask = Image.open(io.BytesIO(archive.read(name))).convert("L")
                found[key] = Scene(Image.open(data / key).convert("RGB"), mask, slot, int(part))
    return found
