"""Running the app, for one wardrobe or for several."""

import io
import logging
import socket
from collections.abc import Sequence
from dataclasses import replace
from ipaddress import ip_address, ip_network
from pathlib import Path

import uvicorn

from goeswith import layout
from goeswith.errors import InputError
from goeswith.web.app import create_app
from goeswith.web.guard import Access, is_loopback
from goeswith.web.household import Household, names_of
from goeswith.web.syncing import Schedule
from goeswith.web.tokens import tokens_for

log = logging.getLogger(__name__)
_EVERY_ADDRESS = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_HOME_NETWORKS = tuple(map(ip_network, ("192.168.0.0/16", "10.0.0.0/8")))  # Likeliest first.


def serve(
    folders: Sequence[Path],
    host: str,
    port: int,
    access: Access,
    given: Sequence[str],
    anew: bool,
    schedule: Schedule | None = None,
) -> None:
    """`given` are the folders' tokens, if the user chose them."""
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise InputError("a folder is named twice; name each once")
    is_shared = len(folders) > 1
    tokens = tokens_for(folders, given, is_shared or not is_loopback(host), anew)
    for folder in () if access.read_only else filter(layout.is_empty, folders):
        from goeswith.api.indexer import start_wardrobe

        start_wardrobe(folder)
        log.info("Started a new wardrobe in %s. Add your clothes in the app.", folder)
    served = list(zip(folders, names_of(folders) if is_shared else [""], tokens, strict=True))
    apps = {
        name: create_app(folder, replace(access, token=own), schedule)
        for folder, name, own in served
    }
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=1024)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for folder, name, token in served:
        if is_shared:
            log.info("\n%s:", folder)
        _announce(
            host, f"{listener.getsockname()[1]}/{name}{'/' * is_shared}", "" if given else token
        )
    app = Household(apps, access) if is_shared else apps[""]
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
    about_queries = logging.getLogger("goeswith.api")  # Strangers' queries must not fill the log.
    about_queries.setLevel(logging.ERROR)
    try:
        uvicorn.Server(config).run([listener])
    finally:
        about_queries.setLevel(logging.NOTSET)


def _announce(host: str, rest: str, token: str) -> None:
    """A token that the user chose is never printed."""

    def address(name: str) -> str:
        return f"http://{f'[{name}]' if ':' in name else name}:{rest}"

    own, key = address(_EVERY_ADDRESS.get(host, host)), f"#token={token}" * bool(token)
    if token:
        log.info("Every request needs this token: %s", token)
    log.info("Open %s (API: %sdocs). Ctrl-C stops.", own + key, own)
    outer = [] if is_loopback(host) else own_addresses() if host in _EVERY_ADDRESS else [host]
    if outer:
        import segno

        segno.make_qr(address(outer[0]) + key).terminal(
            code := io.StringIO(), compact=True, border=2
        )
        log.info("On a phone, scan this or open %s\n%s", address(outer[0]) + key, code.getvalue())
    if outer[1:]:
        log.info("This machine is also %s.", ", ".join(outer[1:]))


def own_addresses() -> list[str]:
    """Those that a phone might reach. A container's bridge is seldom the one."""
    import ifaddr

    every = (
        ip_address(str(own.ip)) for each in ifaddr.get_adapters() for own in each.ips if own.is_IPv4
    )
    found = {each for each in every if not (each.is_loopback or each.is_link_local)}
    return list(
        map(str, sorted(found, key=lambda a: ([a not in n for n in _HOME_NETWORKS], int(a))))
    )
