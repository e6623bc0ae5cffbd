"""Photo URLs, on a loopback server of our own. No test resolves a name or leaves the machine."""

import json
import socket
import ssl
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import httpx2
import pytest
import trustme
from helpers import photo

from goeswith import Catalog, InputError, Stylist, index
from goeswith.cache import digest
from goeswith.readers import downloads, hosts
from goeswith.readers.photo_set import read_photos
from goeswith.shop.widget import served_page

OWN = ["127.0.0.1"]
STAMPS = {"/etag": ("ETag", "If-None-Match"), "/dated": ("Last-Modified", "If-Modified-Since")}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        own, path = self.server, self.path
        own.hits[path] += 1
        status = 503 if own.is_down else {"/dead": 404, "/down": 503}.get(path, 200)
        body, headers = {"/huge": b"x" * 5000, "/page": b"<html>"}.get(path, photo(own.color)), {}
        if path == "/busy" and own.hits[path] == 1:
            status, headers = 429, {"Retry-After": "7"}
        elif path == "/silent":
            own.release.wait(20)
            return
        elif path.startswith("/pair"):
            own.both_at_once.wait()
        elif path in STAMPS:
            headers = {STAMPS[path][0]: own.color}
            if self.headers[STAMPS[path][1]] == own.color and not own.is_down:
                status, body = 304, b""
        elif path in own.redirects:
            status, headers, body = (
                302,
                {"Location": own.redirects[path]},
                b"x" * 900 * ("fat" in path),
            )
        own.sent += len(body)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Host(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.hits, self.waits, self.redirects, self.sent = Counter(), [], {}, 0
        self.color, self.is_down = "red", False
        self.release, self.both_at_once = threading.Event(), threading.Barrier(2, timeout=20)

    def url(self, path, name="127.0.0.1"):
        return f"http://{name}:{self.server_port}/{path}"

    def read(self, *paths, name="127.0.0.1", allowed=OWN):
        urls = [self.url(path, name) for path in paths]
        catalog = Catalog({"id": list(map(str, range(len(urls)))), "title": urls, "image": urls})
        photo_set, problems = read_photos(catalog, allowed)
        return photo_set.digests, [problem.message for problem in problems]


@pytest.fixture
def host(monkeypatch, tmp_path):
    """Every name resolves to the server."""
    server, resolve = Host(), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: resolve("127.0.0.1", *a, **k))
    monkeypatch.setattr(downloads, "sleep", server.waits.append)
    monkeypatch.setattr(downloads, "MAX_BYTES", 2000)
    monkeypatch.setenv("GOESWITH_CACHE", str(tmp_path / "cache"))
    for name in ("http_proxy", "all_proxy", "HTTP_PROXY", "ALL_PROXY", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.release.set()
    server.shutdown()
    server.server_close()


def days_later(monkeypatch, days):
    monkeypatch.setattr(downloads, "time", lambda: time.time() + days * 86400)


def test_photos_are_fetched_in_parallel_and_once(host):
    for _ in range(2):
        assert host.read("pair1", "pair2", "pair1") == ([digest(photo())] * 3, [])
    assert host.hits == {"/pair1": 1, "/pair2": 1}


def test_an_untrusted_certificate_is_named_and_a_trusted_one_serves(host, monkeypatch, tmp_path):
    issuer, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issuer.issue_cert("127.0.0.1").configure_cert(context)
    host.get_request = lambda: (context.wrap_socket(host.socket.accept()[0], True), ("", 0))
    host.url = lambda path, name: f"https://{name}:{host.server_port}/{path}"
    [problem] = host.read("a")[1]
    assert ("certificate is not trusted" in problem, "dead" in problem) == (True, False)
    assert host.waits == []
    issuer.cert_pem.write_to_path(tmp_path / "issuer.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "issuer.pem"))
    assert host.read("a") == ([digest(photo())], [])


def test_retry_after_is_honoured(host):
    assert host.read("busy")[1] == []
    assert (host.hits["/busy"], host.waits) == (2, [7])


def test_dead_links_are_listed_and_the_items_stay(host, monkeypatch):
    digests, problems = host.read("dead", "down", "huge", "page")
    assert digests == [""] * 4
    causes = ["HTTP 404", "HTTP 503", "smaller copy", "not a photo"]
    assert all(cause in problem for problem, cause in zip(problems, causes, strict=True))
    assert (host.hits["/dead"], host.hits["/down"]) == (1, 3)
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.05)
    assert "Timeout" in host.read("silent")[1][0]


@pytest.mark.parametrize(("path", "days"), [("etag", 1), ("dated", 1), ("plain", 8)])
def test_a_changed_photo_behind_the_same_url_is_noticed(host, path, days, monkeypatch):
    host.read(path)
    days_later(monkeypatch, days)
    assert host.read(path) == ([digest(photo())], [])
    assert (host.hits[f"/{path}"], host.sent) == (2, len(photo()) * (1 + (path == "plain")))
    host.color = "blue"
    assert host.read(path)[0] == [digest(photo())]
    days_later(monkeypatch, 2 * days)
    assert host.read(path) == ([digest(photo("blue"))], [])


def test_a_server_that_is_away_costs_no_photo_and_few_requests(host, monkeypatch):
    paths = [str(number) for number in range(80)]
    host.read(*paths)
    host.is_down = True
    host.hits.clear()
    days_later(monkeypatch, 8)
    digests, problems = host.read(*paths)
    assert digests == [digest(photo())] * 80
    assert all("last good photo is kept" in problem for problem in problems)
    assert len(host.hits) < 40


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "2130706433", "photos.example"])
def test_a_private_address_needs_a_photo_host_even_once_it_is_cached(host, name):
    for allowed in ([], ["other.example"], [f"{name}:1"]):
        assert f"--photo-host {name}" in host.read("a", name=name, allowed=allowed)[1][0]
    assert not host.hits
    assert host.read("a", name=name, allowed=[host.url("", name.upper())])[1] == []
    assert host.read("a", name=name, allowed=[])[0] == [""]


def test_a_redirect_is_checked_and_its_body_counts(host):
    host.redirects = {"/out": host.url("secret", "nas.example"), "/in": "/a", "/loop": "/loop"}
    host.redirects |= {"/fat1": "/fat2", "/fat2": "/fat3", "/fat3": "/a", "/file": "file:///a"}
    digests, problems = host.read("in", "fat2", "out", "loop", "fat1", "file")
    assert (list(map(bool, digests)), host.hits["/secret"]) == ([True] * 2 + [False] * 4, 0)
    causes = ["--photo-host nas.example", "too many redirects", "smaller copy", "not a valid URL"]
    assert all(cause in problem for problem, cause in zip(problems, causes, strict=True))


def test_a_name_that_turns_private_after_its_check_gets_no_request(host, monkeypatch):
    monkeypatch.setattr(hosts.PhotoHosts, "check", lambda self, url: None)
    assert "private address" in host.read("a", name="rebound.example", allowed=[])[1][0]
    assert not host.hits


def test_a_public_address_needs_no_option(host, monkeypatch):
    monkeypatch.setattr(hosts, "ip_address", lambda _: hosts.IPv4Address("93.184.215.14"))
    assert host.read("a", name="cdn.example", allowed=[]) == ([digest(photo())], [])


def test_which_addresses_are_public():
    private = "10.1.2.3 169.254.0.9 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1"
    assert not any(map(hosts.is_public, private.split()))
    assert all(map(hosts.is_public, ["93.184.215.14", "2606:2800::1", "64:ff9b::5db8:d70e"]))
    assert hosts.PhotoHosts(["::1"]).names(httpx2.URL("http://[::1]:8080/a"))


def test_check_uses_no_network_and_names_a_private_url(host, cli, write, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{host.server_port}")
    items = write("items.csv", f"id,title,image\na,Tee,{host.url('a')}\n")
    for options, count in (([], 1), (["--photo-host", *OWN], 0)):
        assert len(json.loads(cli("check", items, "--json", *options)[1])["problems"]) == count
    assert not host.hits


def test_a_socks_proxy_is_accepted_and_an_unknown_kind_explained(host, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{host.server_port}")
    downloads.Downloader(hosts.PhotoHosts()).close()
    monkeypatch.setenv("ALL_PROXY", f"socks4://127.0.0.1:{host.server_port}")
    with pytest.raises(InputError, match="ALL_PROXY"):
        host.read("a")


def test_the_widget_gives_away_no_private_address(host, offline, tmp_path, monkeypatch):
    def card(address, **options):
        rows = [{"id": "tee", "title": "tee"}, {"id": "a", "title": "skirt", "image": address}]
        index(rows, tmp_path / "shop", source=offline, **options).decide("tee", "a")
        looks = Stylist.load(tmp_path / "shop").product_looks
        return served_page(looks, "tee")["looks"]["tee"][0]["image"]

    address, ours = f"http://photos.example:{host.server_port}/a?key=1", "api/thumbnail?id=a"
    assert card(address) == ""  # Its name leads to a private address.
    assert card(address, photo_hosts="photos.example") == ours
    assert card(address) == ours
    monkeypatch.setattr(hosts, "is_public", lambda found: bool(ip_address(found)))
    assert card(address) == address
    for private in ("me:secret@photos.example", "nas.local", "nas"):
        assert card(address.replace("photos.example", private)) == ours
