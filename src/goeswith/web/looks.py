"""Routes for the user's looks: those that were saved, and those that got a yes or a no."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Response

from goeswith.readers.output import write_csv
from goeswith.web import schemas
from goeswith.web.parameters import WRITES, Json, Model, offer_undo

# All of this is private, so a public server does not even list it.
router = APIRouter(prefix="/api", tags=["yours"], dependencies=WRITES)


@router.get("/looks", summary="Saved looks, newest first.")
def looks(live: Model, page: Annotated[schemas.Page, Query()]) -> Json:
    stylist = live.stylist
    return {"total": stylist.saved_count(), "looks": stylist.saved_looks(page.offset, page.limit)}


@router.post("/looks", summary="Save a look.", status_code=201)
def save_look(live: Model, look: schemas.Copied, response: Response) -> Json:
    with live.changing() as stylist:
        change = stylist.save_look(look.items, look.name, copy=look.copy_, pins=look.pins)
    offer_undo(response, change)
    return {"id": change["id"], "is_new": bool(change["action"])}


@router.put("/looks/{look}", summary="Change a saved look.")
def change_look(live: Model, look: str, changed: schemas.NewLook, response: Response) -> Json:
    with live.changing() as stylist:
        offer_undo(
            response,
            stylist.save_look(changed.items, changed.name, replace=look, pins=changed.pins),
        )
    return {"id": look}


@router.delete("/looks/{look}", summary="Delete a saved look.", status_code=204)
def delete_look(live: Model, look: str, response: Response) -> None:
    with live.changing() as stylist:
        offer_undo(response, stylist.delete_look(look))


@router.get("/looks.csv", summary="Saved looks as an outfits file for training.")
def download_looks(live: Model) -> Response:
    write_csv(file := io.StringIO(), ("outfit", "item"), live.stylist.saved_outfits())
    headers = {"Content-Disposition": 'attachment; filename="outfits.csv"'}
    return Response(file.getvalue(), media_type="text/csv", headers=headers)


@router.get("/opinions", summary="Looks with a yes or a no, newest first.")
def opinions(live: Model, occasion: schemas.Short | None = None) -> Json:
    return {"opinions": live.stylist.opinions(occasion)}


@router.put("/opinions", summary="Say yes or no to a look.", status_code=204)
def opine(live: Model, opinion: schemas.Opinion, response: Response) -> None:
    with live.changing() as stylist:
        offer_undo(response, stylist.like(opinion.items, opinion.liked, occasion=opinion.occasion))
