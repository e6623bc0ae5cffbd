"""Finding an encoder's files, at the revision that it is pinned to."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from goeswith.cache import Cache, digest
from goeswith.encoders.spec import (
    DEFAULT_PHOTO_ENCODER,
    DEFAULT_TEXT_ENCODER,
    EncoderSpec,
    PhotoEncoderSpec,
    TextEncoderSpec,
)
from goeswith.errors import InputError, certificate_fault

log = logging.getLogger(__name__)
Spec = TypeVar("Spec", bound=EncoderSpec)

REVISIONS = {
    DEFAULT_PHOTO_ENCODER: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    DEFAULT_TEXT_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
FILES = ("*.json", "model*.safetensors", "*.model", "vocab.txt", "merges.txt")
# What a copy must hold to be used. Any one pattern of each will do.
WEIGHTS = ("model*.safetensors",)
PROCESSOR = ("preprocessor_config.json", "processor_config.json")
TOKENIZER = ("tokenizer.json", "*.model", "vocab.*")
Needs = tuple[str, ...]


def pinned(spec: Spec) -> Spec:
    """With the revision that we have tested, or else the one that this machine has or fetches."""
    if spec.revision:
        return spec
    if os.path.isabs(spec.name):
        return replace(spec, revision=_content_digest(folder(spec)))
    return replace(spec, revision=REVISIONS.get(spec.name) or folder(spec).name)


def with_its_own_pooling(spec: TextEncoderSpec) -> TextEncoderSpec:
    """Some sentence encoders were trained on their first token, and say so in a file."""
    if spec.name in REVISIONS:
        return spec
    path = folder(spec) / "1_Pooling" / "config.json"
    if not path.exists() and not os.path.isabs(spec.name):
        with suppress(InputError):  # Another program may have fetched only the weights.
            _download([spec])
    pooling = read_json(path) if path.exists() else {}
    is_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
    return replace(spec, pooling="first" if is_first else "mean")


def fetch(specs: Sequence[EncoderSpec]) -> None:
    """Download those that are not here, saying first how much that is in all."""
    _download([spec for spec in specs if not os.path.isabs(spec.name) and not _cached(spec)])


def folder(spec: EncoderSpec, *more: Needs) -> Path:
    """The copy on disk where there is one, so that nothing waits for the network."""
    if not os.path.isabs(spec.name):
        found = _cached(spec, *more) or _download([spec])[0]
    elif not (found := Path(spec.name)).is_dir():
        raise InputError(f"{found}: the model's encoder was in this folder; put it back")
    elif spec.revision and spec.revision != _content_digest(found):
        raise InputError(
            f"{found}: this encoder has changed since the model was trained with it; "
            "restore it, or train again"
        )
    if lacking := _lacking(found, spec, *more):
        role = "photo" if isinstance(spec, PhotoEncoderSpec) else "text"
        raise InputError(f"{spec.name} is no {role} encoder: it has no {' or '.join(lacking)}")
    return found


def config(spec: EncoderSpec) -> dict[str, Any]:
    return read_json(folder(spec) / "config.json")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return {**json.loads(path.read_bytes())}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: it is damaged; fetch or save the encoder again") from error


def _lacking(found: Path, spec: EncoderSpec, *more: Needs) -> Needs:
    own = PROCESSOR if isinstance(spec, PhotoEncoderSpec) else TOKENIZER
    for patterns in (("config.json",), WEIGHTS, own, *more):
        if not any(path for pattern in patterns for path in found.glob(pattern)):
            return patterns
    return ()


def _revision(spec: EncoderSpec) -> str | None:
    return spec.revision or REVISIONS.get(spec.name)


def _cached(spec: EncoderSpec, *more: Needs) -> Path | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    # By the cache's documented layout: importing the client takes longer than encoding a text.
    own = Path(HF_HUB_CACHE, f"models--{spec.name.replace('/', '--')}")
    try:
        found = own / "snapshots" / (_revision(spec) or (own / "refs" / "main").read_text().strip())
    except OSError:
        return None
    return None if _lacking(found, spec, *more) else found


def _download(specs: Sequence[EncoderSpec]) -> list[Path]:
    from huggingface_hub import snapshot_download

    if size := sum(map(_size_to_download, specs)):
        names = " and ".join(spec.name for spec in specs)
        log.warning("Downloading %s: %s MB, once", names, f"{max(size / 1e6, 1):,.0f}")
    folders = []
    for spec in specs:
        with _fetching(spec):
            found = snapshot_download(spec.name, revision=_revision(spec), allow_patterns=[*FILES])
        folders.append(Path(found))
    return folders


def _size_to_download(spec: EncoderSpec) -> int:
    import huggingface_hub as hub

    with _fetching(spec):
        about = hub.model_info(spec.name, revision=_revision(spec))
        urls = [
            hub.hf_hub_url(spec.name, file.rfilename, revision=about.sha)
            for file in about.siblings or ()
            if any(fnmatch(file.rfilename, pattern) for pattern in FILES)
            and not hub.try_to_load_from_cache(spec.name, file.rfilename, revision=about.sha)
        ]
        return sum(hub.get_hf_file_metadata(url).size or 0 for url in urls)


@contextmanager
def _fetching(spec: EncoderSpec) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub's client raises its own and its HTTP library's.
        cure = "with a network, run `goeswith download`, or give a folder that holds it"
        if fault := certificate_fault(error):
            cure = f"the hub answered, but {fault}"
        elif spec.name not in (DEFAULT_PHOTO_ENCODER, DEFAULT_TEXT_ENCODER):
            cure = "check its name and the network, or give a folder that holds it"
        raise InputError(
            f"the encoder {spec.name} is not on this machine and could not be downloaded; {cure}"
        ) from error


def _content_digest(found: Path) -> str:
    files = sorted({path for pattern in FILES for path in found.glob(pattern)})
    return _digest_of(tuple((f, f.stat().st_size, f.stat().st_mtime_ns) for f in files))


@cache
def _digest_of(stamps: tuple[tuple[Path, int, int], ...]) -> str:
    """Reading a gigabyte takes seconds, so it is done again only when a file has been touched."""
    known, key = Cache("encoder digests"), digest(str(stamps))
    if (stored := known.get(key)) is None:
        parts = []
        for path, _, _ in stamps:
            with path.open("rb") as file:
                parts.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
        known.put(key, stored := digest(str(parts)).encode())
    return stored.decode()
