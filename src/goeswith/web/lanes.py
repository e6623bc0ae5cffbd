"""Slow work takes turns, so that a query by id never queues behind it."""

from collections.abc import Callable
from typing import TypeVar

import anyio
from fastapi import HTTPException, Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from goeswith.errors import InputError
from goeswith.readers import photos
from goeswith.web.guard import MAX_UPLOAD_BYTES

T = TypeVar("T")
MAX_UPLOAD_PIXELS = 50_000_000
MAX_WAITING = 16
PHOTO_BODY = {
    "requestBody": {
        "required": True,
        "description": f"The photo, up to {MAX_UPLOAD_BYTES // 10**6} MB and "
        f"{MAX_UPLOAD_PIXELS // 10**6} megapixels, as the body or as a form's file.",
        "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class _InMemory(MultiPartParser):
    spool_max_size = MAX_UPLOAD_BYTES  # So that no upload touches the disk.


async def _uploaded(request: Request) -> bytes:
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return await request.body()
    try:
        form = await _InMemory(request.headers, request.stream(), max_files=1, max_fields=0).parse()
    except (MultiPartException, ValueError) as error:
        raise InputError(
            "the form must hold one photo and nothing else; options go in the URL"
        ) from error
    return b"".join([await part.read() for part in form.values() if isinstance(part, UploadFile)])


class Lanes:
    def __init__(self) -> None:
        self.waiting = 0
        self.encoding, self.ranking = anyio.CapacityLimiter(1), anyio.CapacityLimiter(2)

    async def quickly(self, work: Callable[[], T]) -> T:
        return await anyio.to_thread.run_sync(work, limiter=self.ranking)

    async def slowly(self, work: Callable[[list[bytes]], T], upload: Request | None = None) -> T:
        """`work` is given the uploaded photo, if there is one."""
        if self.waiting >= MAX_WAITING:
            raise HTTPException(
                429, "too many photos, texts and sketches are waiting", {"Retry-After": "2"}
            )
        self.waiting += 1

        def checked(images: list[bytes]) -> T:
            for image in images:
                photos.check_upload(image, MAX_UPLOAD_PIXELS)
            return work(images)

        try:
            images = [await _uploaded(upload)] if upload else []
            if images == [b""]:
                raise InputError("the photo is empty or missing")
            return await anyio.to_thread.run_sync(checked, images, limiter=self.encoding)
        finally:
            self.waiting -= 1
