"""Sketches as files that can be told from photos, so that no photo is written over."""

from pathlib import Path

from PIL import ExifTags, Image

from goeswith.errors import InputError
from goeswith.files import check_replaceable, replacing

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
MARK = "goeswith sketch"


def check_sketch_path(path: Path, queries: list[Path]) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: end the file's name in .png, .jpg or .webp")
    check_replaceable(path, "an earlier sketch", _is_sketch)
    if path.exists() and any(query.exists() and path.samefile(query) for query in queries):
        raise InputError(f"{path}: this is the query, so it is left alone; give another name")


def write_sketch(path: Path, picture: Image.Image) -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = MARK
    with replacing(path) as draft:
        picture.save(draft, FORMATS[path.suffix.lower()], exif=exif)


def _is_sketch(path: Path) -> bool:
    try:
        with Image.open(path, formats=list(FORMATS.values())) as picture:
            return picture.getexif().get(ExifTags.Base.Software) == MARK
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False
