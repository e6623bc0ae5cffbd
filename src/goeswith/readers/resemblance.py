"""Knowing a picture again after it was converted, resized or saved once more."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from goeswith.readers import photos

SIDE, AT_ONCE = 24, 512
# Of 255, over a picture of SIDE pixels a side: the root mean square difference, and the largest.
USUAL_DIFFERENCE, LARGEST_DIFFERENCE = 2.5, 16
OF_CONTRAST = 0.1  # A faint picture may differ less: white shirts on white are all alike.


def same_pictures(earlier: Sequence[bytes], later: Sequence[bytes]) -> list[tuple[int, int]]:
    """The places of those that show one picture. One with two such matches has none."""
    if not (earlier and later):
        return []
    ours, theirs, pairs = _small(earlier), _small(later), list[tuple[int, int]]()
    lengths = np.square(theirs).sum(1)
    for start in range(0, len(ours), AT_ONCE):
        part = ours[start : start + AT_ONCE]
        squares = np.square(part).sum(1)[:, None] + lengths - 2 * part @ theirs.T
        usual = np.minimum(USUAL_DIFFERENCE, OF_CONTRAST * part.std(1, keepdims=True))
        near = np.argwhere(squares < ours.shape[1] * usual**2).tolist()
        pairs += [
            (start + a, b) for a, b in near if abs(part[a] - theirs[b]).max() <= LARGEST_DIFFERENCE
        ]
    firsts, seconds = (np.bincount([pair[side] for pair in pairs]) for side in (0, 1))
    return [(a, b) for a, b in pairs if firsts[a] == seconds[b] == 1]


def _small(jpegs: Sequence[bytes]) -> np.ndarray:
    pictures = (
        photos.decode(each, 8 * SIDE).resize((SIDE, SIDE), Image.Resampling.BICUBIC)
        for each in jpegs
    )
    return np.stack([np.asarray(each).ravel() for each in pictures]).astype(np.float32) - 128
