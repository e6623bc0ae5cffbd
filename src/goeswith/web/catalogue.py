"""Routes for the catalogue and for what the user makes: corrections and saved looks."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from goeswith.api.results import Description, Item
from goeswith.catalog.corrections import as_cells
from goeswith.errors import InputError, NotFoundError
from goeswith.readers.writing import write_csv
from goeswith.search.browsing import facets, search
from goeswith.search.descriptions import description_of
from goeswith.search.view import View
from goeswith.web import schemas
from goeswith.web.live import Live
from goeswith.web.parameters import WRITES, Id, Json, Model, live_of

router = APIRouter(prefix="/api")


@router.get(
    "/health", tags=["catalogue"], summary="The model in use, and whether its folder still loads."
)
async def health(request: Request) -> Json:
    live = live_of(request)
    return {
        "status": "stale" if live.problem else "ok",
        "model": live.stylist.trained.name,
        "version": live.version,
        "items": len(live.stylist.ranker.view.rows()),
    }


@router.get(
    "/catalog", tags=["catalogue"], summary="Slots, colours and what else there is to filter by."
)
def catalog(live: Model) -> Json:
    stylist = live.stylist
    about = {
        "read_only": live.read_only,
        "aspect": stylist.trained.spec.aspect,
    }
    return facets(stylist.ranker.view) | about


@router.get("/items", tags=["catalogue"], summary="List and search items.")
def items(live: Model, asked: Annotated[schemas.ItemsQuery, Query()]) -> schemas.ItemPage:
    view = live.stylist.ranker.view
    rows = search(view, asked.q, asked.slot, asked.where)
    page = rows[asked.offset : asked.offset + asked.limit].tolist()
    return {
        "total": len(rows),
        "items": list(map(view.item, page)),
        "notes": live.stylist.ranker.remarks(tuple(asked.where)),
    }


@router.get("/item", tags=["catalogue"], summary="One item.")
def item(live: Model, id: Id) -> Item:
    view = live.stylist.ranker.view
    return view.item(view.row(id))


@router.get("/thumbnail", tags=["catalogue"], summary="An item's photo, as a JPEG.")
async def thumbnail(request: Request, id: Id) -> Response:
    view = live_of(request).stylist.ranker.view
    encoded, row = view.encoded, view.row(id)
    if not encoded.features["has_photo"][row]:
        raise NotFoundError(f"the item {id!r} has no photo")
    headers = {"ETag": f'"{encoded.digests[row].decode()}"', "Cache-Control": "private, max-age=60"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(encoded.thumbnails[row], media_type="image/jpeg", headers=headers)


@router.put("/slot", tags=["yours"], summary="Correct an item's slot.", dependencies=WRITES)
def correct(live: Model, correction: schemas.Correction) -> Item:
    return describe(live, schemas.Fields(id=correction.id, fields={"slot": correction.slot}))


@router.get(
    "/description", tags=["yours"], summary="An item as it was understood.", dependencies=WRITES
)
def description(live: Model, id: Id) -> Description:
    view = live.stylist.ranker.view
    return description_of(view, view.row(id))


@router.put("/description", tags=["yours"], summary="Correct any fields.", dependencies=WRITES)
def describe(live: Model, correction: schemas.Fields) -> Item:
    catalog = live.stylist.encoded.catalog
    item_id = catalog.ids[catalog.row(correction.id)]
    live.user.correct(item_id, as_cells(correction.fields, catalog.columns))
    live.refresh()
    return item(live, item_id)


def _saved_looks(live: Live, view: View) -> dict[str, Json]:
    """The public is not shown a look with a hidden piece, which even its name could give away."""
    saved, catalog = live.user.looks(), view.encoded.catalog
    heirs = catalog.heirs(each for look in saved.values() for each in look["items"])
    for look in saved.values():
        look["items"] = [catalog.ids[heirs[i][0]] if heirs[i] else i for i in look["items"]]
    shown = (
        k for k, look in saved.items() if not view.is_public or all(map(view.has, look["items"]))
    )
    return {key: saved[key] for key in shown}


@router.get("/looks", tags=["yours"], summary="Saved looks, newest first.")
def looks(live: Model) -> Json:
    view = live.stylist.ranker.view
    saved = [
        {
            "id": key,
            "name": look["name"],
            "items": [view.item(view.row(each)) for each in look["items"] if view.has(each)],
            "missing": [each for each in look["items"] if not view.has(each)],
        }
        for key, look in reversed(_saved_looks(live, view).items())
    ]
    return {"looks": saved}


@router.post("/looks", tags=["yours"], summary="Save a look.", dependencies=WRITES, status_code=201)
def save_look(live: Model, look: schemas.NewLook) -> Json:
    catalog = live.stylist.encoded.catalog
    ids = list(dict.fromkeys(catalog.ids[catalog.row(each)] for each in look.items))
    if len(ids) < 2:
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
    saved = _saved_looks(live, live.stylist.ranker.view)
    rows = ((key, each) for key, look in saved.items() for each in look["items"])
    write_csv(file, ("outfit", "item"), rows)
    headers = {"Content-Disposition": 'attachment; filename="outfits.csv"'}
    return Response(file.getvalue(), media_type="text/csv", headers=headers)
