"""Routes for taking changes back."""

from typing import Annotated

from fastapi import APIRouter, Query

from goeswith.api.results import Change
from goeswith.web import schemas
from goeswith.web.parameters import WRITES, Json, Model

router = APIRouter(prefix="/api", tags=["yours"], dependencies=WRITES)


@router.get("/undo", summary="The changes that can be taken back, the latest first.")
def actions(live: Model, limit: Annotated[int, Query(ge=1, le=1000)] = 20) -> Json:
    return {"actions": [each._asdict() for each in live.stylist.history(limit)]}


@router.post("/undo", summary="Take a change back.")
def undo(live: Model, asked: schemas.Undo) -> Change:
    with live.changing() as stylist:
        return stylist.undo(asked.action)
