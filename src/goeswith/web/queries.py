"""Routes that answer a query. Each takes ids and text by GET, and a photo too by POST."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse

from goeswith.api.notes import keys_of
from goeswith.api.queries import Ids, Pieces
from goeswith.api.results import Standing, Verdict, Worth
from goeswith.api.stylist import Stylist
from goeswith.errors import InputError
from goeswith.readers import photos
from goeswith.web import schemas
from goeswith.web.lanes import PHOTO_BODY, Lanes
from goeswith.web.live import Live

log = logging.getLogger(__name__)
Images = list[bytes]
Answer = Callable[..., Response]  # Of a stylist, the photos and what was asked.


def _query(stylist: Stylist, images: Images, asked: schemas.Asked) -> Pieces:
    return stylist.query(asked.item, images, asked.text, asked.query_slot, asked.dismiss)


def _hidden(stylist: Stylist, query: Ids, asked: schemas.Wishing) -> dict[str, Any]:
    return {"hidden": stylist.hidden(query, asked.where, asked.size)} if asked.hidden else {}


def _steering(asked: schemas.Steered) -> dict[str, Any]:
    return {name: getattr(asked, name) for name in ("where", "size", "occasion", "like")}


def recommend(stylist: Stylist, images: Images, asked: schemas.RecommendQuery) -> Response:
    """Rank what goes with the query, and say why."""
    query = _query(stylist, images, asked)
    results = stylist.recommend(
        query, slot=asked.slot, k=asked.k, wearable=asked.wearable, **_steering(asked)
    )
    answer: dict[str, Any] = {
        "results": results,
        "query": query.items(),
        "notes": results.notes,
        **keys_of(results),
        "sketches": stylist.sketchable(query),
    }
    if asked.ideas:
        slots = dict.fromkeys(
            each["slot"] for each in results if each["slot"] in answer["sketches"]
        )
        answer["ideas"] = {
            slot: stylist.ideas(query, slot=slot, k=asked.ideas, **_steering(asked))
            for slot in slots
        }
    return JSONResponse(answer | _hidden(stylist, () if asked.slot else query, asked))


def outfit(stylist: Stylist, images: Images, asked: schemas.OutfitQuery) -> Response:
    """Complete the query into whole looks. With no query, say what to wear."""
    query = _query(stylist, images, asked) if asked.item or images or asked.text else ()
    options = asked.model_dump(include={"k", "without", "budget", "date", "forecast"})
    looks = stylist.outfit(query, **options, **_steering(asked))
    return JSONResponse(
        {"outfits": looks, "notes": looks.notes, **keys_of(looks)} | _hidden(stylist, query, asked)
    )


def score(stylist: Stylist, images: Images, asked: schemas.Filtered) -> Response:
    """Score the query as an outfit, with its weakest piece and the best swap."""
    query = _query(stylist, images, asked)
    return JSONResponse(stylist.judge(query, where=asked.where, size=asked.size))


def sketch(stylist: Stylist, images: Images, asked: schemas.SketchQuery) -> Response:
    """Draw the ideal partner, as a PNG."""
    query = _query(stylist, images, asked)
    drawn = stylist.sketch(query, slot=asked.slot, k=asked.k, seed=asked.seed, **_steering(asked))
    return Response(photos.encode(drawn, "PNG"), media_type="image/png")


def worth(stylist: Stylist, images: Images, asked: schemas.Filtered) -> Response:
    """Count the new good looks that one garment would add, and name the likest item."""
    query = _query(stylist, images, asked)
    return JSONResponse(stylist.worth(query, where=asked.where, size=asked.size))


def picture(stylist: Stylist, images: Images, asked: schemas.Picture) -> Response:
    """Lay the query out on a plain ground, as a JPEG."""
    drawn = stylist.picture(_query(stylist, images, asked), theme=asked.theme)
    return Response(photos.encode(drawn, "JPEG"), media_type="image/jpeg")


def standing(stylist: Stylist, images: Images, asked: schemas.Standing) -> Response:
    """A look as it stands, with the pieces that have gone or that spoil it set apart."""
    look = stylist.standing(
        asked.item, images, asked.text, asked.query_slot, asked.dismiss, asked.occasion
    )
    return JSONResponse(look)


class Styling:
    def __init__(self, live: Live, lanes: Lanes) -> None:
        self.live, self.lanes = live, lanes
        self.router = APIRouter(prefix="/api", tags=["styling"])
        self._add(recommend, schemas.RecommendQuery, schemas.Recommendations)
        self._add(outfit, schemas.OutfitQuery, schemas.Looks)
        self._add(score, schemas.Filtered, Verdict)
        self._add(sketch, schemas.SketchQuery, None)
        self._add(worth, schemas.Filtered, Worth)
        self._add(picture, schemas.Picture, None)
        self._add(standing, schemas.Standing, Standing)

    async def warm_up(self) -> None:
        work, lane = self.live.stylist.warm_up, self.lanes.encoding
        try:
            await anyio.to_thread.run_sync(work, limiter=lane, abandon_on_cancel=True)
        except InputError as error:
            log.warning("Queries by photo or text may not work: %s", error)

    def _add(self, answer: Answer, schema: Any, returns: Any) -> None:
        async def by_id(asked: Annotated[schema, Query()]) -> Response:
            return await self._answer(answer, asked, None)

        async def by_photo(request: Request, asked: Annotated[schema, Query()]) -> Response:
            return await self._answer(answer, asked, request)

        name, shared = answer.__name__, {"response_model": returns, "summary": answer.__doc__}
        self.router.get(f"/{name}", operation_id=name, **shared)(by_id)
        self.router.post(
            f"/{name}/photo", operation_id=f"{name}_photo", openapi_extra=PHOTO_BODY, **shared
        )(by_photo)

    async def _answer(
        self, answer: Answer, asked: schemas.Asked, upload: Request | None
    ) -> Response:
        stylist = self.live.stylist
        work = partial(answer, stylist, asked=asked)
        is_worded = getattr(asked, "occasion", None) or getattr(asked, "like", None)
        if upload or asked.text or is_worded or answer in (sketch, worth):
            return await self.lanes.slowly(work, upload)
        if answer is recommend and stylist.is_quick:
            return work([])  # Quicker than handing it to a thread.
        return await self.lanes.quickly(lambda: work([]))
