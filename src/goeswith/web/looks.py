"""Routes for the user's looks: those that were saved, and those that got a yes or a no."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Response

from goeswith.looks import repair
from goeswith.readers.output import write_csv
from goeswith.userdata.kinds import OPINION
from goeswith.userdata.saved_looks import Gone
from goeswith.web import schemas
from goeswith.web.parameters import WRITES, Json, Model, offer_undo

# All of this is private, so a public server does not even list it.
router = APIRouter(prefix="/api", tags=["yours"], dependencies=WRITES)


@router.get("/looks", summary="Saved looks, newest first.")
def looks(live: Model, page: Annotated[schemas.Page, Query()]) -> Json:
    ranker, saved = live.stylist.ranker, live.stylist.user.saved
    catalog, every = ranker.encoded.catalog, saved.all()[::-1]
    remembered = saved.gone(catalog)

    def shown(look: Json) -> Json:
        rows = catalog.rows_of_look(look["items"])
        lost = (key for key in look["items"] if not catalog.heirs(key))
        gone = [repair.as_troubled(saved, remembered.get(k) or Gone.unknown(k)) for k in lost]
        return look | {
            "items": list(map(ranker.view.item, rows)),
            "missing": [each["id"] for each in gone],
            "troubled": gone + repair.sorted_out(ranker, ranker.query(rows), [])[1],
        }

    return {"total": len(every), "looks": list(map(shown, every[page.offset :][: page.limit]))}


@router.post("/looks", summary="Save a look.", status_code=201)
def save_look(live: Model, look: schemas.Copied, response: Response) -> Json:
    with live.changing() as stylist:
        look_id, change = stylist.save_look(look.items, look.name, copy=look.copy_)
    offer_undo(response, change)
    return {"id": look_id, "is_new": bool(change["action"])}


@router.put("/looks/{look}", summary="Change a saved look.")
def change_look(live: Model, look: str, changed: schemas.NewLook, response: Response) -> Json:
    with live.changing() as stylist:
        offer_undo(response, stylist.save_look(changed.items, changed.name, replace=look)[1])
    return {"id": look}


@router.delete("/looks/{look}", summary="Delete a saved look.", status_code=204)
def delete_look(live: Model, look: str, response: Response) -> None:
    with live.changing() as stylist:
        offer_undo(response, stylist.delete_look(look))


@router.get("/looks.csv", summary="Saved looks as an outfits file for training.")
def download_looks(live: Model) -> Response:
    catalog, saved = live.stylist.encoded.catalog, live.stylist.user.saved
    remembered = saved.gone(catalog)

    def id_of(key: str) -> str:
        rows = catalog.heirs(key)
        return catalog.ids[rows[0]] if rows else remembered.get(key, Gone.unknown(key)).cells["id"]

    file = io.StringIO()
    lines = ((look["id"], id_of(key)) for look in saved.all() for key in look["items"])
    write_csv(file, ("outfit", "item"), lines)
    headers = {"Content-Disposition": 'attachment; filename="outfits.csv"'}
    return Response(file.getvalue(), media_type="text/csv", headers=headers)


@router.get("/opinions", summary="Looks with a yes or a no, newest first.")
def opinions(live: Model) -> Json:
    view, catalog = live.stylist.ranker.view, live.stylist.encoded.catalog
    found = [
        {"items": list(map(view.item, catalog.rows_of_look(each["items"]))), "liked": each["liked"]}
        for each in reversed(live.stylist.user.values(OPINION))
        if all(map(catalog.heirs, each["items"]))
    ]
    return {"opinions": found}


@router.put("/opinions", summary="Say yes or no to a look.", status_code=204)
def opine(live: Model, opinion: schemas.Opinion, response: Response) -> None:
    with live.changing() as stylist:
        offer_undo(response, stylist.like(opinion.items, opinion.liked))
