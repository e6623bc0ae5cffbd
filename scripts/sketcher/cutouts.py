"""What the generator learns from: garments cut out, centred and scaled alike."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage
from sketcher.masks import masks_of

from goeswith import Catalog, Outfits
from goeswith.attributes.description import describe
from goeswith.attributes.style import codes_of
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import ACCESSORY, BAG, SHOES
from goeswith.readers.photo_set import with_photos
from goeswith.store.contents import starter

HEIGHT, WIDTH, FILLED = 128, 112, 0.94
MOST_DOUBT = 0.13  # The share of a mask that may be neither garment nor backdrop.


@dataclass
class Cutouts:
    pictures: np.ndarray  # (garments, height, width, 4) bytes.
    vectors: np.ndarray
    slot: np.ndarray
    kind: np.ndarray
    color: np.ndarray
    pattern: np.ndarray
    material: np.ndarray
    is_held_out: np.ndarray

    @property
    def colors(self) -> np.ndarray:
        """Each garment's mean, from 0 to 1."""
        return np.stack([each[each[..., 3] > 200, :3].mean(0) / 255 for each in self.pictures])

    def take(self, rows: np.ndarray) -> "Cutouts":
        return Cutouts(**{name: values[rows] for name, values in vars(self).items()})

    @classmethod
    def read(cls, folder: Path, workspace: Path) -> "Cutouts":
        described = describe(starter().spec, *with_photos(Catalog.read(folder / "items.csv")), {})
        catalog = described.catalog
        photos = [Image.open(path).convert("RGB") for path in catalog.column("image")]
        if not (workspace / "masks.npy").exists():
            np.save(workspace / "masks.npy", masks_of(photos))
        masks = np.load(workspace / "masks.npy")
        pictures = np.stack(list(map(_framed, photos, masks, catalog.slots)))
        vectors, codes = described.content["photo"].astype(np.float32), codes_of(catalog)
        every = cls(
            pictures, vectors, catalog.slots, **codes, is_held_out=held_out(folder, catalog)
        )
        return every.take(np.flatnonzero((pictures[..., 3] > 200).mean((1, 2)) > 0.03))


def held_out(folder: Path, catalog: ItemTable) -> np.ndarray:
    """Which items are in validation or test outfits alone."""
    outfits = Outfits.read(folder / "outfits.csv").match(catalog)[0]
    is_held_out = np.zeros(len(catalog), bool)
    for split in ("valid", "test", "train"):
        is_held_out[[row for look in outfits.of(split) for row in look]] = split != "train"
    return is_held_out


def _alpha(photo: Image.Image, mask: np.ndarray, slot: int) -> np.ndarray | None:
    """By contrast where that tells nearly all, since masks take in reflections and lose straps."""
    pixels = np.asarray(photo, np.float32)
    mask = np.asarray(Image.fromarray(mask).resize(photo.size, Image.Resampling.BILINEAR)) / 255
    away = (pixels[:, :1] + pixels[:, -1:]) / 2 - pixels
    contrast = np.maximum((away.max(2) - 55) / 40, (np.ptp(away, axis=2) - 14) / 14).clip(0, 1)
    parts, sizes = _parts(mask > 0.5)
    inside = (sizes > sizes.max() / 10)[parts] & (parts > 0)
    if not inside.any():
        return None
    if (contrast[inside] > 0.5).mean() > (0.5 if slot in (SHOES, BAG, ACCESSORY) else 0.88):
        gaps, sizes = _parts(contrast < 1)
        is_highlight = (sizes < inside.sum() / 60)[gaps] & inside
        return np.maximum(contrast * ndimage.binary_dilation(inside, iterations=10), is_highlight)
    if (abs(mask - 0.5) < 0.25).sum() > MOST_DOUBT * inside.sum():
        return None
    return ((mask - 0.5) * 3 + 0.5).clip(0, 1) * ndimage.binary_dilation(inside, iterations=2)


def _parts(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's connected part, and each part's size."""
    parts = ndimage.label(mask)[0]
    return parts, np.bincount(parts.ravel(), mask.ravel())


def _framed(photo: Image.Image, mask: np.ndarray, slot: int) -> np.ndarray:
    """All transparent where the outline is in doubt."""
    if (shares := _alpha(photo, mask, slot)) is None:
        return np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    alpha = Image.fromarray((255 * shares).astype(np.uint8))
    left, top, right, bottom = alpha.point(lambda value: 255 * (value > 100)).getbbox()
    scale = max((right - left) / WIDTH, (bottom - top) / HEIGHT) / FILLED
    half, middle = np.array([WIDTH, HEIGHT]) * scale / 2, np.add((left, top), (right, bottom)) / 2
    cut = Image.merge("RGBA", (*photo.split(), alpha)).crop((*middle - half, *middle + half))
    return np.asarray(cut.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS))
