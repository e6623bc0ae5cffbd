"""What routes share."""

from typing import Annotated, Any

from fastapi import Depends, HTTPException, Query, Request, Response

from goeswith.api.results import Change
from goeswith.web.lanes import Lanes
from goeswith.web.live import Live

Json = dict[str, Any]
UNDO_HEADER = "Goeswith-Action"


def live_of(request: Request) -> Live:
    return request.app.state.live


def offer_undo(response: Response, change: Change) -> None:
    if change["action"]:
        response.headers[UNDO_HEADER] = str(change["action"])


def _writable(request: Request) -> None:
    if live_of(request).read_only:
        raise HTTPException(403, "this server is read-only")


def _names_are_current(request: Request) -> None:
    """The app says which names its page was drawn with, since two items may have swapped theirs."""
    live, shown = live_of(request), request.headers.get("Goeswith-Names")
    if shown and request.method != "GET":
        live.refresh()
        if shown != live.stylist.names:
            raise HTTPException(
                409, "some items have new names, so nothing was changed; look again"
            )


def _lanes(request: Request) -> Lanes:
    return request.app.state.lanes


Turns = Annotated[Lanes, Depends(_lanes)]
Model = Annotated[Live, Depends(live_of)]
Id = Annotated[str, Query(max_length=1000, description="An item's id.")]
WRITES = [Depends(_writable), Depends(_names_are_current)]
