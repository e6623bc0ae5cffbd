"""A catalogue's photos: read, checked and made into thumbnails before any long work."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from goeswith.cache import Cache, digest
from goeswith.catalog.items import ItemTable
from goeswith.catalog.problems import Problem, report
from goeswith.errors import InputError
from goeswith.progress import track
from goeswith.readers import photos
from goeswith.readers.cleanup import is_url

WORKERS = 8


@dataclass
class PhotoSet:
    """Per item: where its photo is, a digest of its content and a thumbnail. Empty if none."""

    sources: list[str | bytes]
    digests: list[str]
    thumbnails: list[bytes]
    private: list[int] = field(default_factory=list)  # The rows whose URL is not for the public.

    @classmethod
    def of_uploads(cls, uploads: list[bytes]) -> "PhotoSet":
        """Photos that are only asked about, and so are never written anywhere."""
        return cls(
            list(uploads),
            [digest(content) if content else "" for content in uploads],
            [photos.thumbnail(content) if content else b"" for content in uploads],
        )

    def joined(self, other: "PhotoSet") -> "PhotoSet":
        return PhotoSet(
            self.sources + other.sources,
            self.digests + other.digests,
            self.thumbnails + other.thumbnails,
        )

    def take(self, rows: list[int]) -> "PhotoSet":
        return PhotoSet(
            [self.sources[row] for row in rows],
            [self.digests[row] for row in rows],
            [self.thumbnails[row] for row in rows],
        )

    def original(self, row: int) -> bytes | None:
        """None if it has changed or vanished since it was read."""
        source, key = self.sources[row], self.digests[row]
        if isinstance(source, bytes):
            return source
        try:
            content = Cache(photos.DOWNLOADS).get(key) or photos.read_photo(Path(source))
        except InputError:
            return None
        return content if digest(content) == key else None


class Photo(NamedTuple):
    digest: str = ""
    thumbnail: bytes = b""


def thumbnail_cache() -> Cache:
    return Cache(f"thumbnails {photos.THUMBNAIL_SIDE} with transparency")


def with_photos(catalog: ItemTable, photo_hosts: Sequence[str] = ()) -> tuple[ItemTable, PhotoSet]:
    """Read the photos and report every problem, before the long work starts."""
    photo_set, problems = read_photos(catalog, photo_hosts)
    catalog = replace(catalog, problems=catalog.problems + problems)
    check(catalog, photo_set)
    return catalog, photo_set


def check(catalog: ItemTable, photo_set: PhotoSet) -> None:
    report(catalog.problems, catalog.notes)
    if not any(photo_set.digests) and not any(catalog.texts):
        raise InputError(
            f"{catalog.file}: no item has a usable photo or any text; add an image or title column"
        )


def read_photos(
    catalog: ItemTable,
    photo_hosts: Sequence[str] = (),
    *,
    last_good: Callable[[int], Photo | None] = lambda row: None,
    download: bool = True,
) -> tuple[PhotoSet, list[Problem]]:
    """Read every photo. Where one fails, the item keeps its row's `last_good` one, or its text."""
    sources = catalog.column("image")
    distinct = list(dict.fromkeys(filter(None, sources)))
    outcomes = _read_all(distinct, photo_hosts, download) if distinct or photo_hosts else {}
    photo_set, problems = PhotoSet(list(sources), [], []), []
    for row, source in enumerate(sources):
        photo, failure, is_private = outcomes.get(source, (None, "", False))
        if failure:
            photo = last_good(row) or photo
            kept = " (its last good photo is kept)" if photo else ""
            problems.append(catalog.problem(row, f"{source}: {failure}{kept}"))
        # An address that failed may be private too, so the photo that was kept stands in for it.
        if is_url(source) and (is_private or (failure and photo)):
            photo_set.private.append(row)
        if (failure or not source) and not photo and not catalog.has_text(row):
            message = "it has neither a photo nor text, so it is left out of results; add one"
            problems.append(catalog.problem(row, message))
        photo_set.digests.append(photo.digest if photo else "")
        photo_set.thumbnails.append(photo.thumbnail if photo else b"")
    return photo_set, problems


def _read_all(
    sources: list[str], photo_hosts: Sequence[str], download: bool
) -> dict[str, tuple[Photo | None, str, bool]]:
    """Each source's photo, what went wrong, and whether it is a private URL.

    A failed URL may still have an earlier copy.
    """
    from goeswith.readers.downloads import Downloader, parsed
    from goeswith.readers.hosts import PhotoHosts, PrivateAddressError

    hosts, thumbnails = PhotoHosts(photo_hosts), thumbnail_cache()
    downloader = Downloader(hosts) if download and any(map(is_url, sources)) else None

    def as_photo(content: bytes) -> Photo:
        if (small := thumbnails.get(key := digest(content))) is None:
            thumbnails.put(key, small := photos.thumbnail(content))
        return Photo(key, small)

    def read(source: str) -> tuple[Photo | None, str, bool]:
        is_private = True
        try:
            if not is_url(source):
                return as_photo(photos.read_photo(Path(source))), "", False
            is_private = hosts.keeps_private(parsed(source))
            if downloader:
                return as_photo(downloader.fetch(source)), "", is_private
            hosts.check_as_written(parsed(source))
        except InputError as error:
            copy = downloader.last_copy(source) if downloader else None
            is_private |= isinstance(error, PrivateAddressError)
            return as_photo(copy) if copy else None, str(error), is_private
        return None, "", is_private

    pool = ThreadPoolExecutor(WORKERS)
    try:
        results = track(pool.map(read, sources), len(sources), "Reading photos")
        return dict(zip(sources, results, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
        if downloader:
            downloader.close()
