"""Encoding each distinct photo and text once, ever."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from safetensors.numpy import load_file

from goeswith import hardware
from goeswith.cache import Cache, digest
from goeswith.encoders import choice, hub
from goeswith.encoders.base import Encoder, Watch
from goeswith.encoders.spec import PhotoEncoderSpec, TextEncoderSpec
from goeswith.progress import track
from goeswith.readers.photo_set import PhotoSet
from goeswith.readers.photos import was_shrunk

Input = TypeVar("Input")
Vectors = Mapping[str, np.ndarray]
# Our own captions by the default encoder, which would cost every first run as much as 150 photos.
SHIPPED_CAPTIONS = Path(__file__).with_name("captions.safetensors")


def photo_vectors(
    spec: PhotoEncoderSpec,
    photo_set: PhotoSet,
    known: Vectors,
    keep: bool = True,
    watch: Watch | None = None,
) -> np.ndarray:
    """A row per item, zero where it has no photo. `keep=False` writes nothing to the cache."""
    spec = hub.pinned(spec)
    row_of = {key: row for row, key in enumerate(photo_set.digests)}

    def read(key: str) -> tuple[bytes, bool]:
        small = photo_set.thumbnails[row_of[key]]
        # A thumbnail has pixels to spare for this path, and a large photo is then decoded once.
        if spec.patches == "fewer" and was_shrunk(small):
            return small, keep
        original = photo_set.original(row_of[key])
        return original or small, keep and original is not None

    cache = Cache(f"photos {spec}")
    return _vectors(
        photo_set.digests,
        "photos",
        cache,
        known,
        lambda n: choice.photo_encoder(spec, n, watch),
        read,
    )


def sentence_vectors(spec: TextEncoderSpec, texts: Sequence[str], keep: bool = True) -> np.ndarray:
    spec = hub.pinned(spec)
    # A key starts with its text's length, so that a batch of sorted keys needs little padding.
    keys = [f"{len(text):03x}{digest(text)}" if text else "" for text in texts]
    text_of = dict(zip(keys, texts, strict=True))
    return _vectors(
        keys,
        "texts",
        Cache(f"texts {spec}"),
        {},
        lambda count: choice.text_encoder(spec, count),
        lambda key: (text_of[key], keep),
    )


def caption_key(spec: PhotoEncoderSpec, captions: Sequence[str]) -> str:
    return digest(str([spec.name, hub.pinned(spec).revision, *captions]))


def caption_vectors(spec: PhotoEncoderSpec, captions: Sequence[str]) -> np.ndarray:
    cache, key = Cache("captions"), caption_key(spec, captions)
    if key in (shipped := load_file(SHIPPED_CAPTIONS)):
        return shipped[key]
    if (stored := cache.get(key)) is None:
        encoder = choice.caption_encoder(spec)
        parts = map(encoder, _batches(captions, encoder.batch_size))
        cache.put(key, stored := b"".join(part.tobytes() for part in parts))
    return np.frombuffer(stored, np.float16).reshape(len(captions), -1)


@lru_cache(64)  # One page of the app asks about the same words several times.
def search_vector(spec: PhotoEncoderSpec, caption: str) -> np.ndarray:
    """For what somebody typed, which is never written to disk."""
    return choice.caption_encoder(spec)([caption])[0]


def _batches(keys: Sequence[str], size: int) -> list[Sequence[str]]:
    return [keys[start : start + size] for start in range(0, len(keys), size)]


def _vectors(
    keys: list[str],
    plural: str,
    cache: Cache,
    known: Vectors,
    encoder_for: Callable[[int], Encoder[Input]],
    read: Callable[[str], tuple[Input, bool]],
) -> np.ndarray:
    """`read` gives a key's input, and whether its vector may be cached."""
    rank, count = hardware.processes()
    share = sorted(set(keys) - {""})[rank::count]
    found = {}
    for key in share:
        if key in known:
            found[key] = known[key]
        elif stored := cache.get(key):
            found[key] = np.frombuffer(stored, np.float16)
    if missing := [key for key in share if key not in found]:
        encoder = encoder_for(len(missing))
        batches = _batches(missing, encoder.batch_size)
        for batch in track(batches, len(batches), f"Encoding {len(missing)} {plural}"):
            inputs, keeps = zip(*map(read, batch), strict=True)
            for key, vector, keep in zip(batch, encoder(inputs), keeps, strict=True):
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
