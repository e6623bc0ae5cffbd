"""Several wardrobes on one server. Each is an app of its own, under its own path and token."""

import re
import secrets
import unicodedata
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from fastapi import FastAPI
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from goeswith.web.app import shell
from goeswith.web.guard import Access

_WELCOME = "This server has several wardrobes. Open the address that it printed for yours."


def names_of(folders: Sequence[Path]) -> list[str]:
    """For their paths."""
    names = list[str]()
    for folder in folders:
        letters = unicodedata.normalize("NFKD", folder.resolve().name).encode("ascii", "ignore")
        name = "-".join(re.findall("[a-z0-9]+", letters.decode().lower())) or "wardrobe"
        options = (name + f"-{number}" * (number > 1) for number in count(1))
        names.append(next(each for each in options if each not in names))
    return names


class Household(Starlette):
    def __init__(self, apps: Mapping[str, FastAPI], access: Access) -> None:
        @asynccontextmanager
        async def running(_: Starlette) -> AsyncIterator[None]:
            async with AsyncExitStack() as stack:
                for app in apps.values():
                    await stack.enter_async_context(app.router.lifespan_context(app))
                yield

        def inward(request: Request) -> Response:
            name = request.path_params["name"]
            return (
                RedirectResponse(f"./{name}/")
                if re.fullmatch("[a-z0-9-]+", name)
                else Response(None, 404)
            )

        # Any other name answers as a wardrobe with another token does, so none can be found out.
        nobody = shell(replace(access, token=secrets.token_urlsafe(24)))
        routes = [Route("/", lambda _: PlainTextResponse(_WELCOME)), Route("/{name}", inward)]
        mounts = [*(Mount(f"/{name}", app) for name, app in apps.items()), Mount("/{name}", nobody)]
        super().__init__(routes=[*routes, *mounts], lifespan=running)
