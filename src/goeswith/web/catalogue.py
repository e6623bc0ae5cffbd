"""Routes for the catalogue, and for correcting it."""

from typing import Annotated
from zlib import crc32

import anyio
from fastapi import APIRouter, Query, Request, Response

from goeswith.api.results import Change, Description, Item, ItemPage
from goeswith.readers import photos
from goeswith.web import schemas
from goeswith.web.parameters import WRITES, Id, Json, Model, Turns, live_of, offer_undo

router = APIRouter(prefix="/api")


@router.get(
    "/health", tags=["catalogue"], summary="The model in use, and whether its folder still loads."
)
def health(live: Model) -> Json:
    own = live.stylist.health()
    problems = list(dict.fromkeys(filter(None, [live.problem, *own["problems"]])))
    status = "stale" if live.problem else "damaged" if problems else "ok"
    private = (
        {"problems": [], "names": "", "revision": "", "photos": own["version"]}
        if live.read_only
        else {"problems": problems}
    )
    return {"status": status} | own | private


@router.get(
    "/catalog", tags=["catalogue"], summary="Slots, colours and what else there is to filter by."
)
def catalog(live: Model) -> Json:
    return live.stylist.facets() | {"read_only": live.read_only}


@router.get("/items", tags=["catalogue"], summary="List and search items.")
async def items(
    live: Model, lanes: Turns, asked: Annotated[schemas.ItemsQuery, Query()]
) -> ItemPage:
    stylist, page = live.stylist, slice(asked.offset, asked.offset + asked.limit)
    terms = asked.q, asked.slot, asked.where, page
    written = await lanes.quickly(lambda: stylist.search(*terms))
    return written or await lanes.slowly(lambda _: stylist.search_by_meaning(*terms))


@router.get("/item", tags=["catalogue"], summary="One item.")
def item(live: Model, id: Id) -> Item:
    return live.stylist.item(id)


@router.get("/thumbnail", tags=["catalogue"], summary="An item's photo, as a JPEG.")
async def thumbnail(request: Request, id: Id) -> Response:
    stylist = live_of(request).stylist
    if stylist.has(id):
        photo = stylist.thumbnail(id)
    else:  # It may be in the database, which can be locked.
        photo = await anyio.to_thread.run_sync(stylist.thumbnail, id)
    return _picture(request, photo, "image/jpeg")


@router.get("/cutout", tags=["catalogue"], summary="An item's photo with no backdrop, as a WebP.")
def cutout(request: Request, id: Id) -> Response:
    picture = live_of(request).stylist.cutout(id, close=True)
    return _picture(request, photos.encode(picture, "WEBP", method=0), "image/webp")


def _picture(request: Request, content: bytes, media_type: str) -> Response:
    headers = {"ETag": f'"{crc32(content):x}-{len(content)}"'}
    headers["Cache-Control"] = "private, max-age=60"
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, media_type=media_type, headers=headers)


@router.put("/slot", tags=["yours"], summary="Correct an item's slot.", dependencies=WRITES)
def correct(live: Model, correction: schemas.Correction, response: Response) -> Item:
    fields = schemas.Fields(id=correction.id, fields={"slot": correction.slot})
    return describe(live, fields, response)


@router.get(
    "/description", tags=["yours"], summary="An item as it was understood.", dependencies=WRITES
)
def description(live: Model, id: Id) -> Description:
    return live.stylist.description(id)


@router.put("/description", tags=["yours"], summary="Correct any fields.", dependencies=WRITES)
def describe(live: Model, correction: schemas.Fields, response: Response) -> Item:
    with live.changing() as stylist:
        item_id = stylist.item(correction.id)["id"]
        offer_undo(response, stylist.correct(item_id, fields=correction.fields))
    return item(live, item_id)


@router.put(
    "/descriptions", tags=["yours"], summary="Correct several items at once.", dependencies=WRITES
)
def describe_several(live: Model, edit: schemas.Edit, response: Response) -> Change:
    with live.changing() as stylist:
        offer_undo(response, change := stylist.correct(edit.ids, fields=edit.fields))
    return change


@router.put("/tags", tags=["yours"], summary="Add and remove items' tags.", dependencies=WRITES)
def tag(live: Model, asked: schemas.Tags, response: Response) -> Change:
    with live.changing() as stylist:
        offer_undo(response, change := stylist.tag(asked.ids, asked.add, asked.remove))
    return change


@router.delete("/description", tags=["yours"], summary="Withdraw corrections.", dependencies=WRITES)
def withdraw(
    live: Model, asked: Annotated[schemas.Withdrawal, Query()], response: Response
) -> Change:
    with live.changing() as stylist:
        offer_undo(response, change := stylist.withdraw(asked.id, asked.field))
    return change
