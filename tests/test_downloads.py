import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from helpers import photo

from goeswith import Catalog
from goeswith.data import downloads
from goeswith.data.album import gather


@pytest.fixture
def host(monkeypatch):
    hits, waits, release = Counter(), [], threading.Event()
    both_at_once = threading.Barrier(2, timeout=20)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hits[self.path] += 1
            status = {"/dead": 404, "/down": 503}.get(self.path, 200)
            if self.path == "/busy" and hits[self.path] == 1:
                status = 429
            if self.path == "/silent":
                release.wait(20)
                return
            if self.path.startswith("/pair"):
                both_at_once.wait()
            self.send_response(status)
            if status == 429:
                self.send_header("Retry-After", "7")
            self.end_headers()
            self.wfile.write({"/huge": b"x" * 5000, "/page": b"<html>"}.get(self.path, photo()))

        def log_message(self, *arguments):
            pass

    monkeypatch.setattr(downloads, "sleep", waits.append)
    monkeypatch.setattr(downloads, "MAX_BYTES", 2000)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()

    def catalog(*names):
        urls = [f"http://127.0.0.1:{server.server_port}/{name}" for name in names]
        return Catalog(
            {"id": list(map(str, range(len(names)))), "title": list(names), "image": urls}
        )

    yield catalog, hits, waits
    release.set()
    server.shutdown()
    server.server_close()


def test_photos_are_fetched_in_parallel_and_once(host):
    catalog, hits, _ = host
    for _ in range(2):
        album, problems = gather(catalog("pair1", "pair2", "pair1"))
        assert (all(album.digests), problems) == (True, [])
    assert hits == {"/pair1": 1, "/pair2": 1}


def test_retry_after_is_honoured(host):
    catalog, hits, waits = host
    assert gather(catalog("busy"))[1] == []
    assert (hits["/busy"], waits) == (2, [7])


def test_dead_links_are_listed_and_the_items_stay(host, monkeypatch):
    catalog, hits, _ = host
    album, problems = gather(catalog("dead", "down", "huge", "page"))
    assert album.digests == [""] * 4
    for problem, cause in zip(
        problems, ["HTTP 404", "HTTP 503", "smaller copy", "not a photo"], strict=True
    ):
        assert cause in problem.message
    assert (hits["/dead"], hits["/down"]) == (1, 3)
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.05)
    assert "Timeout" in gather(catalog("silent"))[1][0].message


def test_check_uses_no_network(host, cli, write):
    catalog, hits, _ = host
    assert (
        cli("check", write("items.csv", f"id,image\na,{catalog('ok').column('image')[0]}\n"))[0]
        == 0
    )
    assert not hits
