"""Routes that answer a query. Each takes ids and text by GET, and a photo too by POST."""

import logging
from collections.abc import Callable
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from PIL import Image

from goeswith.api import queries
from goeswith.api.results import Verdict, Worth
from goeswith.api.stylist import Stylist
from goeswith.catalog.slots import OTHER, SLOTS
from goeswith.errors import InputError
from goeswith.looks import repair
from goeswith.looks.score import missing_slots, rate
from goeswith.query.hidden import hidden
from goeswith.query.pieces import Query as Encoded
from goeswith.query.word_search import by_meaning
from goeswith.readers import photos
from goeswith.web import schemas
from goeswith.web.lanes import PHOTO_BODY, Lanes
from goeswith.web.live import Live

log = logging.getLogger(__name__)
Answer = Callable[[Stylist, Encoded, Any], Response]


def _remarks(stylist: Stylist, query: Encoded, asked: schemas.Wishing) -> dict[str, Any]:
    ranker = stylist.ranker
    where = queries.filters(ranker, asked.where, asked.size)
    remarks: dict[str, Any] = {"notes": ranker.remarks(where)}
    if asked.hidden:
        slots = range(OTHER) if getattr(asked, "slot", None) else missing_slots(query.slots)
        count = hidden(ranker.view, where)
        remarks["hidden"] = {SLOTS[slot]: count(ranker.encoded.rows_of[slot]) for slot in slots}
    return remarks


def _steering(asked: schemas.Steered) -> dict[str, Any]:
    return {name: getattr(asked, name) for name in ("where", "size", "occasion", "like")}


def recommend(stylist: Stylist, query: Encoded, asked: schemas.RecommendQuery) -> Response:
    """Rank what goes with the query, and say why."""
    results = stylist.recommend(query, slot=asked.slot, k=asked.k, **_steering(asked))
    answer: dict[str, Any] = {
        "results": results,
        "query": stylist.items_in(query),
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
    return JSONResponse(answer | _remarks(stylist, query, asked))


def outfit(stylist: Stylist, query: Encoded, asked: schemas.OutfitQuery) -> Response:
    """Complete the query into whole looks. With no query, say what to wear."""
    return JSONResponse(
        {
            "outfits": stylist.outfit(
                query, k=asked.k, without=asked.without, budget=asked.budget, **_steering(asked)
            ),
            **_remarks(stylist, query, asked),
        }
    )


def score(stylist: Stylist, query: Encoded, asked: schemas.Filtered) -> Response:
    """Score the query as an outfit, with its weakest piece and the best swap."""
    return JSONResponse(stylist.judge(query, where=asked.where, size=asked.size))


def sketch(stylist: Stylist, query: Encoded, asked: schemas.SketchQuery) -> Response:
    """Draw the ideal partner, as a PNG."""
    drawn = stylist.sketch(query, slot=asked.slot, k=asked.k, seed=asked.seed, **_steering(asked))
    return Response(photos.encode(drawn, "PNG"), media_type="image/png")


def worth(stylist: Stylist, query: Encoded, asked: schemas.Filtered) -> Response:
    """Count the good looks that one garment is in, and name the likest item."""
    return JSONResponse(stylist.worth(query, where=asked.where, size=asked.size))


def picture(stylist: Stylist, query: Encoded, asked: schemas.Asked) -> Response:
    """Lay the query out as it is worn, as a JPEG."""
    return Response(photos.encode(stylist.picture(query), "JPEG"), media_type="image/jpeg")


def standing(stylist: Stylist, query: Encoded, asked: schemas.Asked) -> Response:
    """A look as it stands, with the pieces that have gone or that spoil it set apart."""
    ranker = stylist.ranker
    lost = [each for each in asked.item if not repair.is_usable(ranker, each)]
    worn, troubled = repair.sorted_out(ranker, query, repair.gone(ranker, stylist.user.saved, lost))
    look = queries.as_look(ranker, rate(ranker, worn)) if worn else None
    return JSONResponse({"look": look, "troubled": troubled})


class Styling:
    def __init__(self, live: Live, lanes: Lanes) -> None:
        self.live, self.lanes = live, lanes
        self.router = APIRouter(prefix="/api", tags=["styling"])
        self._add(recommend, schemas.RecommendQuery, schemas.Recommendations)
        self._add(outfit, schemas.OutfitQuery, schemas.Looks)
        self._add(score, schemas.Filtered, Verdict)
        self._add(sketch, schemas.SketchQuery, None)
        self._add(worth, schemas.Filtered, Worth)
        self._add(picture, schemas.Asked, None)
        self._add(standing, schemas.Asked, schemas.Standing)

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
                if not any(stylist.encoded.catalog.column("title")):  # Only photos can be searched.
                    by_meaning(stylist.trained, stylist.ranker.view, "shirt")
                if stylist.trained.scoring.drawn_slots:
                    stylist.trained.network.eval()
            except InputError as error:
                log.warning("Queries by photo or text may not work: %s", error)

        await anyio.to_thread.run_sync(work, limiter=self.lanes.encoding, abandon_on_cancel=True)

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

        may_be_empty = answer in (outfit, standing)

        def work(images: list[bytes]) -> Response:
            ranker, ids = stylist.ranker, asked.item
            if answer is standing:
                ids = [each for each in ids if repair.is_usable(ranker, each)]
            if may_be_empty and not (ids or images or asked.text):
                return answer(stylist, ranker.query([]), asked)
            query = stylist.query(ids, images, asked.text, asked.query_slot, asked.dismiss)
            return answer(stylist, query, asked)

        has_words = bool(
            asked.text or (isinstance(asked, schemas.Steered) and (asked.occasion or asked.like))
        )
        if upload or has_words or answer in (sketch, worth):
            return await self.lanes.slowly(work, upload)
        if answer is recommend and not stylist.trained.scoring.template_weight:
            return work([])  # Quicker than handing it to a thread.
        return await self.lanes.quickly(lambda: work([]))
