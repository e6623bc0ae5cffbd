"""A catalogue's photos: read, checked and made into thumbnails before any long work."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from goeswith.cache import Cache, digest
from goeswith.data import downloads, photos
from goeswith.data.catalog import Catalog
from goeswith.data.cleaning import is_url
from goeswith.data.problems import Problem
from goeswith.errors import InputError
from goeswith.progress import track

WORKERS = 8


@dataclass
class Album:
    """Per item: where its photo is, a digest of its content and a thumbnail. Empty if none."""

    sources: list[str | bytes]
    digests: list[str]
    thumbnails: list[bytes]

    @classmethod
    def of_uploads(cls, uploads: list[bytes]) -> "Album":
        """Photos that are only asked about, and so are never written anywhere."""
        return cls(
            list(uploads),
            [digest(content) if content else "" for content in uploads],
            [photos.thumbnail(content) if content else b"" for content in uploads],
        )

    def take(self, rows: list[int]) -> "Album":
        return Album(
            [self.sources[row] for row in rows],
            [self.digests[row] for row in rows],
            [self.thumbnails[row] for row in rows],
        )

    def original(self, row: int) -> bytes:
        source = self.sources[row]
        if isinstance(source, bytes):
            return source
        try:
            content = downloads.downloaded(source) if is_url(source) else Path(source).read_bytes()
        except OSError:
            content = None
        # A photo that changed or vanished since it was checked must not end a long run.
        return content if content and digest(content) == self.digests[row] else self.thumbnails[row]


def gather(catalog: Catalog, *, download: bool = True) -> tuple[Album, list[Problem]]:
    """Read every photo. An item whose photo fails carries on with its text."""
    cache = Cache(f"thumbnails {photos.THUMBNAIL_SIDE}")
    sources = catalog.column("image")
    distinct = [s for s in dict.fromkeys(sources) if s and (download or not is_url(s))]

    def read(source: str) -> tuple[str, bytes] | InputError:
        try:
            if is_url(source):
                content = downloads.downloaded(source) or downloads.download(source, client)
            else:
                content = photos.read_photo(Path(source))
            key = digest(content)
            if (small := cache.get(key)) is None:
                cache.put(key, small := photos.thumbnail(content))
        except InputError as error:
            return InputError(str(error))  # Without the traceback, which holds the photo.
        return key, small

    pool = ThreadPoolExecutor(WORKERS)
    with downloads.new_client() as client:
        try:
            results = track(pool.map(read, distinct), len(distinct), "Reading photos")
            outcome = dict(zip(distinct, results, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
    album, problems = Album(list(sources), [], []), []
    for row, source in enumerate(sources):
        result = outcome.get(source, ("", b""))
        failed = isinstance(result, InputError)
        if isinstance(result, InputError):
            problems.append(catalog.problem(row, f"{source}: {result}"))
            result = "", b""
        if (failed or not source) and not catalog.texts[row]:
            message = "it has neither a photo nor text, so it is left out of results; add one"
            problems.append(catalog.problem(row, message))
        album.digests.append(result[0])
        album.thumbnails.append(result[1])
    return album, problems
