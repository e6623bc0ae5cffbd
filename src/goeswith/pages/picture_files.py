"""Sketches and cut-outs as files that can be told from photos, so that none is written over."""

from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags, Image

from goeswith.errors import InputError
from goeswith.files import check_replaceable, replacing

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


class PictureFile(NamedTuple):
    noun: str
    suffixes: tuple[str, ...]
    advice: str

    def check(self, path: Path, queries: list[Path]) -> None:
        if path.suffix.lower() not in self.suffixes:
            raise InputError(f"{path}: end the file's name in {self.advice}")
        check_replaceable(path, f"an earlier {self.noun}", self._is_one)
        if path.exists() and any(query.exists() and path.samefile(query) for query in queries):
            raise InputError(f"{path}: this is the query, so it is left alone; give another name")

    def write(self, path: Path, picture: Image.Image) -> None:
        exif = Image.Exif()
        exif[ExifTags.Base.Software] = f"goeswith {self.noun}"
        with replacing(path) as draft:
            picture.save(draft, FORMATS[path.suffix.lower()], exif=exif)

    def _is_one(self, path: Path) -> bool:
        try:
            with Image.open(path, formats=list(FORMATS.values())) as picture:
                return picture.getexif().get(ExifTags.Base.Software) == f"goeswith {self.noun}"
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return False


SKETCH = PictureFile("sketch", tuple(FORMATS), ".png, .jpg or .webp")
CUTOUT = PictureFile("cut-out", (".png", ".webp"), ".png or .webp, which can be transparent")
