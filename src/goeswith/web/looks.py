"""Routes for the user's looks: those that were saved, and those that got a yes or a no."""

import io

from fastapi import APIRouter, Response

from goeswith.errors import InputError
from goeswith.readers.writing import write_csv
from goeswith.search import mending
from goeswith.web import schemas
from goeswith.web.live import Live
from goeswith.web.parameters import WRITES, Json, Model

router = APIRouter(prefix="/api", tags=["yours"])


def _saved_looks(live: Live) -> dict[str, Json]:
    """The public is not shown a look with a hidden piece, which even its name could give away."""
    saved, view = live.user.saved.all(), live.stylist.ranker.view
    catalog = view.encoded.catalog
    heirs = catalog.heirs(each for look in saved.values() for each in look["items"])
    for look in saved.values():
        look["items"] = [catalog.ids[heirs[i][0]] if heirs[i] else i for i in look["items"]]
    shown = (
        k for k, look in saved.items() if not view.is_public or all(map(view.has, look["items"]))
    )
    return {key: saved[key] for key in shown}


def _ids(live: Live, look: schemas.NewLook) -> list[str]:
    catalog = live.stylist.encoded.catalog
    ids = list(dict.fromkeys(catalog.ids[catalog.row(each)] for each in look.items))
    if len(ids) < 2:
        raise InputError("a look needs two different items or more")
    return ids


@router.get("/looks", summary="Saved looks, newest first.")
def looks(live: Model) -> Json:
    ranker, saved = live.stylist.ranker, _saved_looks(live)
    view = ranker.view
    lost = {each for look in saved.values() for each in look["items"] if not view.has(each)}
    gone = {piece["id"]: piece for piece in mending.gone(ranker, live.user.saved, list(lost))}

    def shown(key: str, look: Json) -> Json:
        rows = [view.row(each) for each in look["items"] if each not in gone]
        missing = [each for each in look["items"] if each in gone]
        spoilers = mending.sorted_out(ranker, ranker.query(rows), [])[1]
        return {
            "id": key,
            "name": look["name"],
            "number": look["number"],
            "items": list(map(view.item, rows)),
            "missing": missing,
            "troubled": [gone[each] for each in missing] + spoilers,
        }

    return {"looks": [shown(*each) for each in reversed(saved.items())]}


@router.post("/looks", summary="Save a look.", dependencies=WRITES, status_code=201)
def save_look(live: Model, look: schemas.NewLook) -> Json:
    return {"id": live.user.saved.add(_ids(live, look), look.name)}


@router.put("/looks/{look}", summary="Change a saved look.", dependencies=WRITES)
def change_look(live: Model, look: str, changed: schemas.NewLook) -> Json:
    live.user.saved.change(look, _ids(live, changed), changed.name)
    return {"id": look}


@router.delete(
    "/looks/{look}", summary="Delete a saved look.", dependencies=WRITES, status_code=204
)
def delete_look(live: Model, look: str) -> None:
    live.user.saved.delete(look)


@router.get("/looks.csv", summary="Saved looks as an outfits file for training.")
def download_looks(live: Model) -> Response:
    file = io.StringIO()
    rows = ((key, each) for key, look in _saved_looks(live).items() for each in look["items"])
    write_csv(file, ("outfit", "item"), rows)
    headers = {"Content-Disposition": 'attachment; filename="outfits.csv"'}
    return Response(file.getvalue(), media_type="text/csv", headers=headers)


@router.get("/opinions", summary="Looks with a yes or a no, newest first.", dependencies=WRITES)
def opinions(live: Model) -> Json:
    view = live.stylist.ranker.view
    found = [
        {"items": [view.item(view.row(each)) for each in ids], "liked": is_liked}
        for ids, is_liked in reversed(live.user.opinions())
        if all(map(view.has, ids))
    ]
    return {"opinions": found}


@router.put("/opinions", summary="Say yes or no to a look.", dependencies=WRITES, status_code=204)
def opine(live: Model, opinion: schemas.Opinion) -> None:
    live.stylist.like(opinion.items, opinion.liked)
