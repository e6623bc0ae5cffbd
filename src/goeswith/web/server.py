"""Running the app."""

import logging
import re
import secrets
import socket
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from goeswith.errors import InputError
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
    public_columns: Sequence[str] = (),
) -> None:
    if token and not re.fullmatch(r"[\w.~+/=-]+", token, re.ASCII):
        raise InputError("the token may hold only ASCII letters, digits and . _ ~ + / = -")
    made = "" if token or is_loopback(host) else secrets.token_urlsafe(24)
    app = create_app(folder, Access(token or made, hosts, origins, read_only, public_columns))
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
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
    about_queries = logging.getLogger("goeswith.api")  # Strangers' queries must not fill the log.
    about_queries.setLevel(logging.ERROR)
    try:
        uvicorn.Server(config).run([listener])
    finally:
        about_queries.setLevel(logging.NOTSET)
