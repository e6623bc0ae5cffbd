"""Who may talk to the server: Host, Origin, token and size are checked before any route."""

import hmac
import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from goeswith.errors import InputError
from goeswith.readers.tables import column_name

MAX_UPLOAD_BYTES = 20_000_000
MAX_JSON_BYTES = 100_000
WIDGET_SCRIPT = "/widget.js"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _host_name(authority: str) -> str:
    found = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?", authority.lower())
    return found[1] or found[2] if found else ""


def _origin(url: str) -> str:
    """As browsers write it: no path and no default port."""
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not _host_name(parts.netloc):
        return ""
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


@dataclass
class Access:
    token: str = ""
    hosts: Sequence[str] = ()
    origins: Sequence[str] = ()
    read_only: bool = False
    public_columns: Sequence[str] = ()
    counts: bool = False  # The widget's events.
    random_share: float = 0  # Of the widget's page views, which get random partners.

    def __post_init__(self) -> None:
        self.counts |= self.random_share > 0
        if self.public_columns and not self.read_only:
            raise InputError("--public-column needs --read-only; without it, nothing is private")
        self.public_columns = list(map(column_name, self.public_columns))
        for host in self.hosts:
            if not _host_name(host):
                raise InputError(
                    f"--allow-host {host}: give a name alone, such as style.example.com"
                )
        for origin in self.origins:
            if not _origin(origin):
                raise InputError(
                    f"--allow-origin {origin}: give one site, such as https://shop.example.com"
                )
        self.hosts, self.origins = (
            list(map(_host_name, self.hosts)),
            list(map(_origin, self.origins)),
        )

    def knows_host(self, authority: str) -> bool:
        """A stranger's DNS name can point at us. A bare address cannot, and the token guards it."""
        name = _host_name(authority)
        return is_loopback(name) or name in self.hosts or bool(self.token and _address(name))

    def is_own(self, origin: str, authority: str) -> bool:
        site = _origin(origin).partition("://")[2]
        # A proxy may rewrite Host, so our own pages may also arrive under an allowed name.
        return bool(site) and (
            site == authority.lower() or (site in self.hosts and is_loopback(_host_name(authority)))
        )

    def admits(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        offered = (
            bearer if scheme.lower() == "bearer" else request.cookies.get(cookie_name(request), "")
        )
        return not self.token or hmac.compare_digest(offered.encode(), self.token.encode())


def cookie_name(request: Request) -> str:
    """Browsers share cookies between ports, so each server and wardrobe needs its own name."""
    port = (request.scope.get("server") or (None, 0))[1]
    return f"goeswith_{port}{request.scope.get('root_path', '').replace('/', '_')}"


def refusal(status: int, cause: str) -> Response:
    return JSONResponse({"detail": cause.encode(errors="replace").decode()}, status)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request = Request(scope)
        limit = MAX_UPLOAD_BYTES if scope["path"].endswith("/photo") else MAX_JSON_BYTES
        too_large = f"this is over the limit of {limit / 10**6:g} MB"
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        stated = request.headers.get("content-length", "")
        answer = self._early_answer(request)
        if answer is None and stated.isdigit() and int(stated) > limit:
            answer = refusal(413, too_large)
        await (answer or self.app)(scope, receive_within_limit, send_with_headers)

    def _early_answer(self, request: Request) -> Response | None:
        access, headers = self.access, request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        if not access.knows_host(host):
            return refusal(403, "this Host is not allowed; start the server with --allow-host")
        path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
        is_api = path.startswith("/api/")
        if origin is not None:
            is_stranger = not access.is_own(origin, host) and _origin(origin) not in access.origins
        else:  # Another site's <img> sends no Origin, only these.
            from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            referrer = _origin(headers.get("referer", ""))
            is_stranger = is_api and from_elsewhere and referrer not in access.origins
        if is_stranger:
            return refusal(403, "this Origin is not allowed; start the server with --allow-origin")
        # The app's own files hold no data, and must load so that they can ask for the token.
        is_shell = path in ("/", WIDGET_SCRIPT) or path.startswith("/static/")
        if not is_shell and not access.admits(request):
            return refusal(401, "send the server's token as 'Authorization: Bearer TOKEN'")
        return None
