"""Routes for the catalogue and for what the user makes: corrections and saved looks."""

import io
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from goeswith.data.slots import SLOTS, slot_number
from goeswith.data.writing import write_csv
from goeswith.errors import InputError, NotFoundError
from goeswith.stylist.browsing import facets, search
from goeswith.web import schemas
from goeswith.web.live import Live

Json = dict[str, Any]


def _live(request: Request) -> Live:
    return request.app.state.live


def _writable(request: Request) -> None:
    if _live(request).read_only:
        raise HTTPException(403, "this server is read-only")


Model = Annotated[Live, Depends(_live)]
Id = Annotated[str, Query(max_length=1000, description="An item's id.")]
WRITES = [Depends(_writable)]
router = APIRouter(prefix="/api")


@router.get(
    "/health", tags=["catalogue"], summary="The model in use, and whether its folder still loads."
)
async def health(request: Request) -> Json:
    live = _live(request)
    return {
        "status": "stale" if live.problem else "ok",
        "model": live.stylist.trained.name,
        "version": live.version,
        "items": len(live.stylist.shelf.catalog),
    }


@router.get(
    "/catalog", tags=["catalogue"], summary="Slots, colours and what else there is to filter by."
)
def catalog(live: Model) -> Json:
    stylist = live.stylist
    about = {
        "read_only": live.read_only,
        "aspect": stylist.trained.recipe.aspect,
    }
    return facets(stylist.shelf) | about


@router.get(
    "/items", tags=["catalogue"], summary="List and search items.", response_model_exclude_none=True
)
def items(live: Model, asked: Annotated[schemas.ItemsQuery, Query()]) -> schemas.Items:
    shelf = live.stylist_for(asked.where).shelf
    rows = search(shelf, asked.q, asked.slot, asked.where)
    page = rows[asked.offset : asked.offset + asked.limit].tolist()
    return schemas.Items(total=len(rows), items=[schemas.Item(**shelf.card(row)) for row in page])


@router.get("/item", tags=["catalogue"], summary="One item.", response_model_exclude_none=True)
def item(live: Model, id: Id) -> schemas.Item:
    shelf = live.stylist.shelf
    return schemas.Item(**shelf.card(shelf.catalog.row(id)))


@router.get("/thumbnail", tags=["catalogue"], summary="An item's photo, as a JPEG.")
async def thumbnail(request: Request, id: Id) -> Response:
    shelf = _live(request).stylist.shelf
    row = shelf.catalog.row(id)
    if not shelf.features["has_photo"][row]:
        raise NotFoundError(f"the item {id!r} has no photo")
    headers = {"ETag": f'"{shelf.digests[row].decode()}"', "Cache-Control": "private, max-age=60"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(shelf.thumbnails[row], media_type="image/jpeg", headers=headers)


@router.put(
    "/slot",
    tags=["yours"],
    summary="Correct an item's slot.",
    dependencies=WRITES,
    response_model_exclude_none=True,
)
def correct(live: Model, correction: schemas.Correction) -> schemas.Item:
    live.stylist.shelf.catalog.row(correction.id)
    live.user.correct(correction.id, SLOTS[slot_number(correction.slot)])
    live.refresh()
    return item(live, correction.id)


@router.get("/looks", tags=["yours"], summary="Saved looks, newest first.")
def looks(live: Model) -> Json:
    shelf = live.stylist.shelf
    row_of = shelf.catalog.row_of
    saved = [
        {
            "id": key,
            "name": look["name"],
            "items": [shelf.card(row_of[each]) for each in look["items"] if each in row_of],
            "missing": [each for each in look["items"] if each not in row_of],
        }
        for key, look in reversed(live.user.looks().items())
    ]
    return {"looks": saved}


@router.post("/looks", tags=["yours"], summary="Save a look.", dependencies=WRITES, status_code=201)
def save_look(live: Model, look: schemas.NewLook) -> Json:
    ids = list(dict.fromkeys(look.items))
    if len(list(map(live.stylist.shelf.catalog.row, ids))) < 2:
        raise InputError("a look needs two different items or more")
    return {"id": live.user.save_look(ids, look.name)}


@router.delete(
    "/looks/{look}",
    tags=["yours"],
    summary="Delete a saved look.",
    dependencies=WRITES,
    status_code=204,
)
def delete_look(live: Model, look: str) -> None:
    live.user.delete_look(look)


@router.get("/looks.csv", tags=["yours"], summary="Saved looks as an outfits file for training.")
def download_looks(live: Model) -> Response:
    file = io.StringIO()
    rows = ((key, each) for key, look in live.user.looks().items() for each in look["items"])
    write_csv(file, ("outfit", "item"), rows)
    headers = {"Content-Disposition": 'attachment; filename="outfits.csv"'}
    return Response(file.getvalue(), media_type="text/csv", headers=headers)
