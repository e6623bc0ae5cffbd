"""Routes for the catalogue, and for correcting it."""

from typing import Annotated

import anyio
import numpy as np
from fastapi import APIRouter, Query, Request, Response

from goeswith.api.results import Change, Description, Item
from goeswith.catalog.slots import slot_number
from goeswith.cutouts import worn_photos
from goeswith.errors import NotFoundError
from goeswith.query.descriptions import description_of
from goeswith.query.filters import passing
from goeswith.query.hidden import hidden
from goeswith.query.word_search import by_meaning, by_words, facets
from goeswith.web import schemas
from goeswith.web.parameters import WRITES, Id, Json, Model, Turns, live_of, offer_undo

router = APIRouter(prefix="/api")


@router.get(
    "/health", tags=["catalogue"], summary="The model in use, and whether its folder still loads."
)
def health(live: Model) -> Json:
    problems = list(
        dict.fromkeys(filter(None, [live.problem, *live.stylist.user.database.damage()]))
    )
    return {
        "status": "stale" if live.problem else "damaged" if problems else "ok",
        "problems": [] if live.read_only else problems,
        "model": live.stylist.trained.name,
        "version": live.version,
        "names": "" if live.read_only else live.names,
        "items": len(live.stylist.ranker.view.rows()),
    }


@router.get(
    "/catalog", tags=["catalogue"], summary="Slots, colours and what else there is to filter by."
)
def catalog(live: Model) -> Json:
    stylist = live.stylist
    about = {
        "read_only": live.read_only,
        "splits_photos": worn_photos.reader_of(stylist.trained.spec) is not None,
        "aspect": stylist.trained.spec.aspect,
    }
    return facets(stylist.ranker.view) | about


@router.get("/items", tags=["catalogue"], summary="List and search items.")
async def items(
    live: Model, lanes: Turns, asked: Annotated[schemas.ItemsQuery, Query()]
) -> schemas.ItemPage:
    ranker, where = live.stylist.ranker, tuple(asked.where)
    view, slot = ranker.view, slot_number(asked.slot) if asked.slot else None

    def page(rows: np.ndarray) -> schemas.ItemPage:
        rows = rows if slot is None else rows[view.encoded.embeddings.slot[rows] == slot]
        shown = rows[passing(view, where)[rows]]
        return {
            "total": len(shown),
            "items": list(map(view.item, shown[asked.offset :][: asked.limit].tolist())),
            "hidden": hidden(view, where)(rows),
            "by_meaning": written is None,
            "notes": ranker.remarks(where),
        }

    written = await lanes.quickly(lambda: by_words(view, asked.q))
    if written is not None:
        return await lanes.quickly(lambda: page(written))
    return await lanes.slowly(lambda _: page(by_meaning(ranker.trained, view, asked.q)))


@router.get("/item", tags=["catalogue"], summary="One item.")
def item(live: Model, id: Id) -> Item:
    view = live.stylist.ranker.view
    return view.item(view.row(id))


@router.get("/thumbnail", tags=["catalogue"], summary="An item's photo, as a JPEG.")
async def thumbnail(request: Request, id: Id) -> Response:
    live = live_of(request)
    view = live.stylist.ranker.view
    if not (view.is_public or view.has(id)):
        saved, catalog = live.stylist.user.saved, view.encoded.catalog
        gone = await anyio.to_thread.run_sync(saved.gone_by_id, catalog)
        if remembered := saved.picture(gone.get(id)):
            return Response(remembered, media_type="image/jpeg")
    encoded, row = view.encoded, view.row(id)
    if not encoded.features["has_photo"][row]:
        raise NotFoundError(f"the item {id!r} has no photo")
    headers = {"ETag": f'"{encoded.digests[row].decode()}"', "Cache-Control": "private, max-age=60"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(encoded.thumbnails[row], media_type="image/jpeg", headers=headers)


@router.put("/slot", tags=["yours"], summary="Correct an item's slot.", dependencies=WRITES)
def correct(live: Model, correction: schemas.Correction, response: Response) -> Item:
    fields = schemas.Fields(id=correction.id, fields={"slot": correction.slot})
    return describe(live, fields, response)


@router.get(
    "/description", tags=["yours"], summary="An item as it was understood.", dependencies=WRITES
)
def description(live: Model, id: Id) -> Description:
    view = live.stylist.ranker.view
    return description_of(view, view.row(id))


@router.put("/description", tags=["yours"], summary="Correct any fields.", dependencies=WRITES)
def describe(live: Model, correction: schemas.Fields, response: Response) -> Item:
    with live.changing() as stylist:
        item_id = item(live, correction.id)["id"]
        offer_undo(response, stylist.correct(item_id, fields=correction.fields))
    return item(live, item_id)


@router.delete("/description", tags=["yours"], summary="Withdraw corrections.", dependencies=WRITES)
def withdraw(
    live: Model, asked: Annotated[schemas.Withdrawal, Query()], response: Response
) -> Change:
    with live.changing() as stylist:
        offer_undo(response, change := stylist.withdraw(asked.id, asked.field))
    return change
