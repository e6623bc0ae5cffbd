"""Routes for a person's own clothes: adding them, packing them, and teaching the model."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from goeswith.api import additions
from goeswith.api.results import Capsule, Item, Trip, Understood
from goeswith.readers import photos
from goeswith.web import schemas
from goeswith.web.lanes import PHOTO_BODY
from goeswith.web.lessons import Progress
from goeswith.web.parameters import WRITES, Id, Model, Turns, offer_undo

router = APIRouter(prefix="/api")


@router.get("/capsule", tags=["styling"], summary="The few pieces that give the most good looks.")
async def capsule(
    live: Model, lanes: Turns, asked: Annotated[schemas.CapsuleQuery, Query()]
) -> Capsule:
    stylist, options = live.stylist, asked.model_dump(include={"k", "where", "occasion"})
    return await lanes.slowly(lambda _: stylist.capsule(asked.pieces, asked.item, **options))


@router.get("/understood", tags=["styling"], summary="What is made of some words about a day.")
async def understood(
    live: Model, lanes: Turns, asked: Annotated[schemas.Words, Query()]
) -> Understood | None:
    stylist = live.stylist
    return await lanes.slowly(lambda _: stylist.understood(asked.occasion))


@router.get("/pack", tags=["styling"], summary="The fewest pieces that dress each day of a trip.")
async def pack(live: Model, lanes: Turns, asked: Annotated[schemas.PackQuery, Query()]) -> Trip:
    stylist, options = live.stylist, asked.model_dump(include={"where", "date", "place"})
    if asked.place and live.read_only:
        raise HTTPException(403, "this server is read-only, and asks for no forecast")
    return await lanes.slowly(lambda _: stylist.pack(asked.day, asked.item, **options))


@router.post(
    "/preview/photo", tags=["styling"], summary="A photo as a small JPEG.", openapi_extra=PHOTO_BODY
)
async def preview(lanes: Turns, request: Request) -> Response:
    small = await lanes.slowly(lambda images: photos.thumbnail(images[0]), request)
    return Response(small, media_type="image/jpeg")


@router.post(
    "/pieces/photo",
    tags=["styling"],
    summary="The pieces that someone wears, and the likest items.",
    openapi_extra=PHOTO_BODY,
)
async def pieces(
    live: Model, lanes: Turns, request: Request, asked: Annotated[schemas.PiecesQuery, Query()]
) -> schemas.Seen:
    stylist = live.stylist

    def work(images: list[bytes]) -> schemas.Seen:
        found = stylist.pieces(images[0], **asked.model_dump())
        items = {each: stylist.item(each) for piece in found for each in piece["alike"]}
        return {"pieces": found, "size": list(photos.upright_size(images[0])), "items": items}

    return await lanes.slowly(work, request)


@router.post(
    "/garments/photo",
    tags=["yours"],
    summary="Add a garment, or an outfit's pieces. Their photos are kept, with no metadata.",
    dependencies=WRITES,
    status_code=201,
    openapi_extra=PHOTO_BODY,
)
async def add(
    live: Model, lanes: Turns, request: Request, slot: schemas.Short | None = None
) -> schemas.Added:
    def work(images: list[bytes]) -> schemas.Added:
        added = additions.add_garments(live.folder, images, slot)
        live.refresh()
        items = list(map(live.stylist.item, added.ids))
        return {"items": items, "already": added.already, "notes": added.notes}

    return await lanes.slowly(work, request)


@router.put(
    "/garments/photo",
    tags=["yours"],
    summary="Give a piece another photo. It keeps its history.",
    dependencies=WRITES,
    openapi_extra=PHOTO_BODY,
)
async def replace(live: Model, lanes: Turns, request: Request, response: Response, id: Id) -> Item:
    def work(images: list[bytes]) -> Item:
        offer_undo(response, additions.replace_photo(live.folder, id, images[0]))
        live.refresh()
        return live.stylist.item(id)

    return await lanes.slowly(work, request)


@router.delete(
    "/garments",
    tags=["yours"],
    summary="Delete an added garment and its photo, for good.",
    dependencies=WRITES,
    status_code=204,
)
async def remove(live: Model, lanes: Turns, id: Id) -> None:
    def work(_: list[bytes]) -> None:
        additions.remove(live.folder, id)
        live.refresh()

    await lanes.slowly(work)


@router.get("/teaching", tags=["yours"], summary="How the teaching goes.", dependencies=WRITES)
def progress(request: Request) -> Progress:
    return request.app.state.teaching.progress


@router.post(
    "/teaching",
    tags=["yours"],
    summary="Learn from saved, liked and rejected looks, in the background.",
    dependencies=WRITES,
    status_code=202,
)
def teach(request: Request) -> Progress:
    request.app.state.teaching.start()
    return progress(request)
