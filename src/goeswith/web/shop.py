"""Routes for a shop: the widget on its product pages, and the review."""

from importlib.resources import files
from typing import Annotated

import anyio
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse, JSONResponse

from goeswith.api.results import Change, ProductPage, Queue, Report, Sheet
from goeswith.web import schemas
from goeswith.web.guard import WIDGET_SCRIPT
from goeswith.web.parameters import WRITES, Id, Model, live_of, offer_undo

router, script_router = APIRouter(), APIRouter()


class DecidedSheet(Sheet):
    change: Change


@script_router.get(WIDGET_SCRIPT, include_in_schema=False)
def script() -> Response:
    return FileResponse(
        str(files("goeswith") / "shop" / "widget.js"),
        headers={"Cache-Control": "public, max-age=3600"},
    )


@router.get(
    "/api/widget",
    tags=["shop"],
    summary="What the widget shows.",
    response_model=ProductPage,
)
async def product_page(
    request: Request,
    product: Annotated[str, Query(max_length=1000, description="A handle, an id or a SKU.")],
    arm: Annotated[schemas.Arm | None, Query(description="That of an earlier answer.")] = None,
) -> Response:
    stylist, counter = live_of(request).stylist, request.app.state.counter
    own = arm if arm and counter.random_share else counter.arm()
    if stylist.is_quick:  # Quicker than handing it to a thread.
        page = stylist.product_page(product, own == "random")
    else:
        page = await anyio.to_thread.run_sync(stylist.product_page, product, own == "random")
    if not counter.is_on:
        return JSONResponse(page)
    return JSONResponse(page | {"arm": own}, headers={"Cache-Control": "no-store"})


@router.post("/api/widget", tags=["shop"], summary="Count a view, a click or an add to cart.")
async def count(request: Request, event: Annotated[schemas.Event, Query()]) -> Response:
    if not (counter := request.app.state.counter).is_on:
        raise HTTPException(403, "this server counts nothing; start it with --count")
    if not counter.admits(request.client.host if request.client else ""):
        raise HTTPException(429, "too many events have come in this minute")
    key, counts = live_of(request).stylist.counted(event.product, event.kind, event.item)
    counter.add(key, event.arm, counts)
    return Response(status_code=204)


@router.get("/api/report", tags=["shop"], summary="The widget's counts.", dependencies=WRITES)
def report(request: Request, days: int = 30) -> Report:
    request.app.state.counter.write()
    return live_of(request).stylist.report(days)


@router.get(
    "/api/review",
    tags=["shop"],
    summary="Products, those that need an eye first.",
    dependencies=WRITES,
)
def queue(live: Model, page: Annotated[schemas.Page, Query()]) -> Queue:
    return live.stylist.review_queue(page.offset, page.limit)


@router.get("/api/review/item", tags=["shop"], summary="One item's look.", dependencies=WRITES)
def sheet(live: Model, id: Id) -> Sheet:
    return live.stylist.review_sheet(id)


@router.post(
    "/api/review/item", tags=["shop"], summary="Approve or reject partners.", dependencies=WRITES
)
def decide(live: Model, decision: schemas.Decision, response: Response) -> DecidedSheet:
    with live.changing() as stylist:
        item_id = stylist.item(decision.id)["id"]
        change = stylist.decide(item_id, **decision.model_dump(exclude={"id"}))
    offer_undo(response, change)
    return {**sheet(live, item_id), "change": change}
