"""Which addresses a photo may be fetched from: public ones, and the hosts that the user names."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx2

from goeswith.errors import InputError

_NAT64 = ip_network("64:ff9b::/96")
_PRIVATE_NAMES = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")


class PrivateAddressError(InputError):
    """A host is private, and the user has not named it."""


def is_public(address: str) -> bool:
    found = ip_address(address)
    if isinstance(found, IPv6Address):  # These forms carry an IPv4 address, which decides.
        translated = IPv4Address(found.packed[-4:]) if found in _NAT64 else None
        found = found.ipv4_mapped or found.sixtofour or translated or found
    return found.is_global and not found.is_multicast


class PhotoHosts:
    """The private hosts that are allowed, each as a name, a name and port, or a URL."""

    def __init__(self, given: Iterable[str] = ()) -> None:
        self.allowed = set(map(_host_and_port, given))

    def names(self, url: httpx2.URL) -> bool:
        port = url.port or {"http": 80, "https": 443}.get(url.scheme)
        return bool({(url.host, None), (url.host, port)} & self.allowed)

    def keeps_private(self, url: httpx2.URL) -> bool:
        """Whether an address must stay off a shop's pages, by the look of it."""
        is_local = url.host.endswith(_PRIVATE_NAMES) or not {".", ":"}.intersection(url.host)
        return is_local or bool(url.userinfo) or self.names(url)

    def check_as_written(self, url: httpx2.URL) -> None:
        """Refuse what is plainly private, without asking any resolver."""
        try:
            is_private = url.host == "localhost" or not is_public(url.host)
        except ValueError:
            is_private = False
        if is_private and not self.names(url):
            raise _refusal(url)

    def check(self, url: httpx2.URL) -> None:
        if self.names(url):
            return
        self.check_as_written(url)
        try:
            found = socket.getaddrinfo(url.raw_host.decode(), url.port, type=socket.SOCK_STREAM)
        except socket.gaierror:
            return  # A proxy may know the name. Without one, connecting fails too.
        if not all(is_public(str(entry[4][0])) for entry in found):
            raise _refusal(url)


class PeerCheck:
    """An httpx2 trace that stops a request if its host now resolves to a private address."""

    def __init__(self, url: httpx2.URL) -> None:
        self.url, self.is_direct = url, False

    def __call__(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.started"):
            self.is_direct = details["host"] == self.url.raw_host.decode()  # Else it is a proxy.
        elif event.endswith("connect_tcp.complete") and self.is_direct:
            stream = details["return_value"]
            if not is_public(stream.get_extra_info("server_addr")[0]):
                stream.close()
                raise _refusal(self.url)


def _host_and_port(given: str) -> tuple[str, int | None]:
    text = given.strip()
    if text.count(":") > 1 and "[" not in text and "/" not in text:  # A bare IPv6 address.
        text = f"[{text}]"
    try:
        url = httpx2.URL(text if "://" in text else f"//{text}")
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if not url.host:
        raise InputError(f"--photo-host {given}: give a host, such as nas.local or 10.0.0.5:8080")
    return url.host, url.port


def _refusal(url: httpx2.URL) -> InputError:
    return PrivateAddressError(
        f"{url.host} is a private address, so it is not fetched; "
        f"if your photos are there, add --photo-host {url.host}"
    )
