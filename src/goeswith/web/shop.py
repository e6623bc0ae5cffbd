"""Routes for a shop: the widget on its product pages, and the review."""

from importlib.resources import files
from typing import Annotated

import anyio
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, JSONResponse

from goeswith.api.results import Change, ProductPage, Queue, Sheet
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
) -> Response:
    stylist = live_of(request).stylist
    if stylist.is_quick:  # Quicker than handing it to a thread.
        return JSONResponse(stylist.product_page(product))
    return JSONResponse(await anyio.to_thread.run_sync(stylist.product_page, product))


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
