"""Encoding each distinct photo and text once, ever."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from goeswith import hardware
from goeswith.cache import Cache, digest
from goeswith.data.album import Album
from goeswith.progress import track

PHOTO_BATCH = {"cpu": 8, "mps": 32, "cuda": 128}
TEXT_BATCH = 64

Vectors = Mapping[str, np.ndarray]
Encode = Callable[[list[str]], Iterator[tuple[list[str], np.ndarray]]]


def encoder_key(name: str) -> str:
    """A folder's files can change under the same name, so they are part of its key."""
    if not Path(name).is_dir():
        return name
    files = sorted((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in Path(name).iterdir())
    return f"{name} {digest(str(files))}"


def photo_vectors(
    name: str, merge_patches: bool, album: Album, known: Vectors, keep: bool = True
) -> np.ndarray:
    """A row per item, zero where it has no photo. `keep=False` writes nothing to the cache."""
    row_of = {key: row for row, key in enumerate(album.digests)}

    def encode(keys: list[str]) -> Iterator[tuple[list[str], np.ndarray]]:
        from goeswith.encoders.pretrained import photo_encoder

        encoder = photo_encoder(name, merge_patches)
        batches = _batches(keys, PHOTO_BATCH.get(hardware.device().type, 8))

        def prepare(key: str) -> np.ndarray:
            return encoder.prepare(album.original(row_of[key]))

        with ThreadPoolExecutor() as pool:
            coming = pool.map(prepare, batches[0])
            for at, batch in enumerate(
                track(batches, len(batches), f"Encoding {len(keys)} photos")
            ):
                ready = list(coming)
                # The next batch is decoded while the encoder works on this one.
                coming = pool.map(prepare, batches[at + 1] if at + 1 < len(batches) else [])
                yield batch, encoder(ready)

    cache = Cache(f"photo {encoder_key(name)} {'merged' if merge_patches else 'whole'}")
    return _vectors(album.digests, cache, encode, known, keep)


def sentence_vectors(name: str, texts: Sequence[str], keep: bool = True) -> np.ndarray:
    keys = [digest(text) if text else "" for text in texts]
    text_of = dict(zip(keys, texts, strict=True))

    def encode(wanted: list[str]) -> Iterator[tuple[list[str], np.ndarray]]:
        from goeswith.encoders.pretrained import sentence_encoder

        batches = _batches(sorted(wanted, key=lambda key: len(text_of[key])), TEXT_BATCH)
        for batch in track(batches, len(batches), f"Encoding {len(wanted)} texts"):
            yield batch, sentence_encoder(name)([text_of[key] for key in batch])

    return _vectors(keys, Cache(f"text {encoder_key(name)}"), encode, {}, keep)


def _batches(keys: list[str], size: int) -> list[list[str]]:
    return [keys[start : start + size] for start in range(0, len(keys), size)]


def _vectors(
    keys: list[str], cache: Cache, encode: Encode, known: Vectors, keep: bool
) -> np.ndarray:
    rank, count = hardware.processes()
    share = sorted(set(keys) - {""})[rank::count]
    found = {}
    for key in share:
        if key in known:
            found[key] = known[key]
        elif stored := cache.get(key):
            found[key] = np.frombuffer(stored, np.float16)
    if missing := [key for key in share if key not in found]:
        for batch, vectors in encode(missing):
            for key, vector in zip(batch, vectors, strict=True):
                found[key] = vector
                if keep:
                    cache.put(key, vector.tobytes())
    for part in hardware.from_every_process(found):
        found.update(part)
    matrix = np.zeros((len(keys), len(next(iter(found.values()), ()))), np.float16)
    for row, key in enumerate(keys):
        if key:
            matrix[row] = found[key]
    return matrix
