"""Routes that answer a query. Each takes ids and text by GET, and a photo too by POST."""

import logging
from collections.abc import Callable
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse
from PIL import Image
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from goeswith.api import querying
from goeswith.api.results import Verdict
from goeswith.api.stylist import Stylist
from goeswith.errors import InputError
from goeswith.readers import photos
from goeswith.search.query import Query as Encoded
from goeswith.web import schemas
from goeswith.web.guard import MAX_UPLOAD_BYTES
from goeswith.web.live import Live

log = logging.getLogger(__name__)
MAX_UPLOAD_PIXELS = 50_000_000
MAX_WAITING = 16
_PHOTO_BODY = {
    "requestBody": {
        "required": True,
        "description": f"The photo, up to {MAX_UPLOAD_BYTES // 10**6} MB and "
        f"{MAX_UPLOAD_PIXELS // 10**6} megapixels, as the body or as a form's file. "
        "It is not kept.",
        "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}},
    }
}

Answer = Callable[[Stylist, Encoded, Any], Response]


def _notes(stylist: Stylist, asked: schemas.Filtered) -> list[str]:
    return stylist.ranker.remarks(querying.filters(stylist.ranker, asked.where, asked.size))


def recommend(stylist: Stylist, query: Encoded, asked: schemas.RecommendQuery) -> Response:
    """Rank what goes with the query, and say why."""
    results = stylist.recommend(
        query,
        slot=asked.slot,
        k=asked.k,
        where=asked.where,
        occasion=asked.occasion,
        size=asked.size,
    )
    return JSONResponse(
        {
            "results": results,
            "query": stylist.items_in(query),
            "sketches": stylist.sketchable(query),
            "notes": _notes(stylist, asked),
        }
    )


def outfit(stylist: Stylist, query: Encoded, asked: schemas.OutfitQuery) -> Response:
    """Complete the query into whole looks. With no query, say what to wear."""
    return JSONResponse(
        {
            "outfits": stylist.outfit(
                query,
                k=asked.k,
                where=asked.where,
                without=asked.without,
                occasion=asked.occasion,
                size=asked.size,
                budget=asked.budget,
            ),
            "notes": _notes(stylist, asked),
        }
    )


def score(stylist: Stylist, query: Encoded, asked: schemas.Filtered) -> Response:
    """Score the query as an outfit, with its weakest piece and the best swap."""
    return JSONResponse(stylist.judge(query, where=asked.where, size=asked.size))


def sketch(stylist: Stylist, query: Encoded, asked: schemas.SketchQuery) -> Response:
    """Draw the ideal partner, as a PNG."""
    return Response(
        photos.encode(stylist.sketch(query, slot=asked.slot), "PNG"), media_type="image/png"
    )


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


class Styling:
    def __init__(self, live: Live) -> None:
        self.live, self.waiting = live, 0
        # Encoding has a lane of its own, so that queries by id never queue behind it.
        self.encoding, self.ranking = anyio.CapacityLimiter(1), anyio.CapacityLimiter(2)
        self.router = APIRouter(prefix="/api", tags=["styling"])
        self._add(recommend, schemas.RecommendQuery, schemas.Recommendations)
        self._add(outfit, schemas.OutfitQuery, schemas.Looks)
        self._add(score, schemas.Filtered, Verdict)
        self._add(sketch, schemas.SketchQuery, None)

    async def warm_up(self) -> None:
        """Load the networks now, so that the first photo or sketch does not wait for them."""
        stylist = self.live.stylist

        def work() -> None:
            spec = stylist.trained.spec
            try:
                if spec.photo_encoder or spec.reads_pixels:
                    stylist.query(images=Image.new("RGB", (32, 32)), slot="top")
                if spec.text_encoder:
                    stylist.query(texts="shirt")
                if stylist.trained.scoring.drawn_slots:
                    stylist.trained.network.eval()
            except InputError as error:
                log.warning("Queries by photo or text may not work: %s", error)

        await anyio.to_thread.run_sync(work, limiter=self.encoding, abandon_on_cancel=True)

    def _add(self, answer: Answer, schema: Any, returns: Any) -> None:
        async def by_id(asked: Annotated[schema, Query()]) -> Response:
            return await self._answer(answer, asked, None)

        async def by_photo(request: Request, asked: Annotated[schema, Query()]) -> Response:
            return await self._answer(answer, asked, request)

        name, shared = answer.__name__, {"response_model": returns, "summary": answer.__doc__}
        self.router.get(f"/{name}", operation_id=name, **shared)(by_id)
        self.router.post(
            f"/{name}/photo", operation_id=f"{name}_photo", openapi_extra=_PHOTO_BODY, **shared
        )(by_photo)

    async def _answer(
        self, answer: Answer, asked: schemas.Asked, upload: Request | None
    ) -> Response:
        stylist = self.live.stylist

        def work(images: list[bytes]) -> Response:
            for image in images:
                photos.check_upload(image, MAX_UPLOAD_PIXELS, from_stranger=self.live.read_only)
            if isinstance(asked, schemas.OutfitQuery) and not (asked.item or images or asked.text):
                return outfit(stylist, stylist.ranker.query([]), asked)
            return answer(
                stylist, stylist.query(asked.item, images, asked.text, asked.query_slot), asked
            )

        has_words = bool(asked.text or (isinstance(asked, schemas.Wishing) and asked.occasion))
        if not (upload or has_words or answer is sketch):
            if answer is recommend and not stylist.trained.scoring.template_weight:
                return work([])  # Quicker than handing it to a thread.
            return await anyio.to_thread.run_sync(work, [], limiter=self.ranking)
        if self.waiting >= MAX_WAITING:
            raise HTTPException(
                429, "too many photos, texts and sketches are waiting", {"Retry-After": "2"}
            )
        self.waiting += 1
        try:
            images = [await _uploaded(upload)] if upload else []
            if images == [b""]:
                raise InputError("send the photo as the request's body")
            return await anyio.to_thread.run_sync(work, images, limiter=self.encoding)
        finally:
            self.waiting -= 1
