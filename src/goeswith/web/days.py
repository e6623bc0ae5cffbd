"""Routes for living with a wardrobe: the wear log, the wash, plans, the place and the figures."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from goeswith.api.results import Plan, Stats
from goeswith.web import schemas
from goeswith.web.parameters import WRITES, Json, Model, Turns, offer_undo

# All of this is private, so a public server does not even list it.
router = APIRouter(prefix="/api", tags=["yours"], dependencies=WRITES)


@router.get("/worn", summary="The wear log, oldest first.")
def worn(live: Model, first: schemas.Date = None, last: schemas.Date = None) -> Json:
    return {"looks": live.stylist.worn(first, last)}


@router.post("/worn", summary="Note what was worn, or change such a look.", status_code=201)
def wear(live: Model, look: schemas.Worn, response: Response) -> Json:
    with live.changing() as stylist:
        offer_undo(response, change := stylist.wear(look.items, look.date, replace=look.replace))
    return {"id": change["id"], "is_new": bool(change["action"])}


@router.delete("/worn", summary="Take a look or a whole day out of the log.", status_code=204)
def forget(
    live: Model, response: Response, date: schemas.Date = None, look: schemas.Short | None = None
) -> None:
    with live.changing() as stylist:
        offer_undo(response, stylist.forget_worn(date, look))


@router.get("/wash", summary="What is in the wash.")
def laundry(live: Model) -> Json:
    return {"items": live.stylist.laundry()}


@router.put("/wash", summary="Put pieces in the wash, or bring them back.", status_code=204)
def wash(live: Model, asked: schemas.Wash, response: Response) -> None:
    with live.changing() as stylist:
        offer_undo(response, stylist.wash(asked.items, done=asked.done))


@router.get("/plan", summary="The plan as it stands.")
def planned(
    live: Model, date: schemas.Date = None, days: Annotated[int, Query(ge=1, le=31)] = 7
) -> Json:
    return {"days": live.stylist.planned(date, days)}


@router.put("/plan", summary="Choose a look for some days. The others stay.")
def plan(live: Model, asked: schemas.Days, response: Response) -> Plan:
    with live.changing() as stylist:
        found = stylist.plan(asked.days, asked.date, again=asked.again, items=asked.items)
    offer_undo(response, found)
    return found


@router.delete("/plan", summary="Take a day out of the plan.", status_code=204)
def unplan(live: Model, response: Response, date: schemas.Date = None) -> None:
    with live.changing() as stylist:
        offer_undo(response, stylist.unplan(date))


@router.get("/places", summary="Look a town up. Its name is sent to Open-Meteo.")
def places(live: Model, name: schemas.Short) -> Json:
    return {"places": live.stylist.find_places(name)}


@router.get("/place", summary="The place whose forecast is used.")
def place(live: Model) -> Json:
    return {"place": live.stylist.place()}


@router.put("/place", summary="Set the place, or with null end the forecast.", status_code=204)
def set_place(live: Model, asked: schemas.Whereabouts, response: Response) -> None:
    with live.changing() as stylist:
        offer_undo(response, stylist.set_place(asked.place))


@router.get("/stats", summary="What is worn most and least, and what is worth adding.")
async def stats(live: Model, lanes: Turns, gaps: Annotated[int, Query(ge=0, le=5)] = 3) -> Stats:
    stylist = live.stylist
    if gaps:
        return await lanes.slowly(lambda _: stylist.stats(gaps=gaps))
    return await lanes.quickly(lambda: stylist.stats(gaps=0))
