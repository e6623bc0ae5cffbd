"""Running the app."""

import logging
import re
import secrets
import socket
import threading
from collections.abc import Sequence
from pathlib import Path

import uvicorn
from PIL import Image

from goeswith.errors import InputError
from goeswith.stylist.stylist import Stylist
from goeswith.web.app import create_app
from goeswith.web.guard import Access, is_loopback

log = logging.getLogger(__name__)


def serve(
    folder: Path,
    host: str,
    port: int,
    token: str | None,
    hosts: Sequence[str],
    origins: Sequence[str],
    read_only: bool,
) -> None:
    if token and not re.fullmatch(r"[\w.~+/=-]+", token, re.ASCII):
        raise InputError("the token may hold only ASCII letters, digits and . _ ~ + / = -")
    made = "" if token or is_loopback(host) else secrets.token_urlsafe(24)
    app = create_app(folder, Access(token or made, hosts, origins, read_only))
    listener = socket.create_server(
        (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
    )
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{name}:{listener.getsockname()[1]}/"
    if made:
        log.info(
            "Other machines can reach this address, so every request needs this token: %s", made
        )
    log.info(
        "Open %s (API: %sdocs). Ctrl-C stops.", address + f"#token={made}" * bool(made), address
    )
    threading.Thread(target=_warm_up, args=[app.state.live.stylist], daemon=True).start()
    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, ws="none")).run(
        [listener]
    )


def _warm_up(stylist: Stylist) -> None:
    """Load the encoders now, so that the first photo does not wait for them."""
    recipe = stylist.trained.recipe
    try:
        if recipe.photo_encoder or recipe.reads_pixels:
            stylist.query(images=Image.new("RGB", (32, 32)), slot="top")
        if recipe.text_encoder:
            stylist.query(texts="shirt")
    except InputError as error:
        log.warning("Queries by photo or text may not work: %s", error)
