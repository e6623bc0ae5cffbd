"""The web application: routes, errors, the app's files and the API's own documentation."""

import asyncio
import mimetypes
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect

from goeswith import __version__
from goeswith.errors import ConflictError, InputError, NotFoundError, TooLargeError
from goeswith.pages.html import render
from goeswith.web import catalogue, days, looks, shop, undo, wardrobe
from goeswith.web.counter import EventCounter
from goeswith.web.guard import Access, Guard, cookie_name, refusal
from goeswith.web.lanes import Lanes
from goeswith.web.lessons import Teaching
from goeswith.web.live import Live
from goeswith.web.parameters import UNDO_HEADER
from goeswith.web.queries import Styling
from goeswith.web.syncing import Schedule, Syncing

STATIC = Path(__file__).parent / "static"
# Windows reads these from its registry, which may call a script plain text.
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".html": "text/html",
    ".webmanifest": "application/manifest+json",
}
LONGEST_WARM_UP, SIGNED_IN = 15, 400 * 86400  # Seconds.


def create_app(folder: Path, access: Access, schedule: Schedule | None = None) -> FastAPI:
    live = Live(folder, access)
    lanes, teaching = Lanes(), Teaching(live)
    styling, counter = Styling(live, lanes), EventCounter(live, access)
    syncing = Syncing(folder, schedule)

    @asynccontextmanager
    async def watching(app: FastAPI) -> AsyncIterator[None]:
        stop = threading.Event()
        for each in (live, counter, syncing):
            threading.Thread(target=each.watch, args=[stop], daemon=True).start()
        warming = asyncio.create_task(styling.warm_up())
        yield
        teaching.stop()
        stop.set()
        syncing.stop()
        counter.write()
        # Python aborts if it exits while a thread runs an encoder. A download can be left.
        await asyncio.wait([warming], timeout=LONGEST_WARM_UP)
        warming.cancel()

    app = shell(access, watching)
    app.state.live, app.state.lanes, app.state.teaching = live, lanes, teaching
    app.state.counter = counter
    for routes in (styling, catalogue, looks, wardrobe, days, shop, undo):
        app.include_router(routes.router)
    return app


def shell(access: Access, lifespan: Any = None) -> FastAPI:
    """All that holds no data, behind the guard."""
    # FastAPI's own documentation pages load scripts from other hosts.
    app = FastAPI(
        title="goeswith", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.include_router(shop.script_router)
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(Guard, access=access)
    app.add_middleware(  # Outermost: a preflight has no token, and a refusal must be readable.
        CORSMiddleware,
        allow_origins=access.origins,
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        expose_headers=[UNDO_HEADER],
        allow_headers=["Authorization", "Content-Type"],
    )
    for kind in (InputError, RequestValidationError, ClientDisconnect, OSError):
        app.add_exception_handler(kind, _explain)

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    def docs() -> Response:
        return HTMLResponse(render("api.html", api=app.openapi()))

    @app.post("/api/session", include_in_schema=False)
    def sign_in(request: Request) -> Response:
        """Trade the token for a cookie, which pictures and downloads can carry."""
        response, secure = Response(status_code=204), request.url.scheme == "https"
        response.set_cookie(
            cookie_name(request),
            access.token,
            SIGNED_IN,
            httponly=True,
            samesite="strict",
            secure=secure,
        )
        return response

    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        causes = (
            f"{'.'.join(map(str, e['loc'][1:])) or 'body'}: {e['msg']}" for e in error.errors()
        )
        return refusal(422, "; ".join(causes))
    if isinstance(error, OSError):
        return refusal(507, f"the model folder cannot be written: {error.strerror}")
    statuses: dict[type, int] = {NotFoundError: 404, ConflictError: 409, TooLargeError: 413}
    return refusal(statuses.get(type(error), 400), str(error))
