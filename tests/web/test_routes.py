import http.client
import json
import mimetypes
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import client, ids, photo, serving, shop_rows, wait_for, write_rows
from hypothesis import given
from hypothesis import strategies as st

from goeswith import InputError, Outfits, index
from goeswith.encoders.siglip import Int8Photos
from goeswith.web import server
from goeswith.web.guard import MAX_UPLOAD_BYTES, Access

ASK = "/api/recommend?item=007"
SHOP = "https://shop.example"


@pytest.fixture(scope="module")
def api(trained):
    with (
        serving(trained, hosts=["style.example"], origins=[SHOP + "/"], read_only=True) as address,
        client(address) as own,
    ):
        yield own


def test_the_api_gives_the_command_lines_answers(api, cli, trained):
    asked, options = (
        {"item": ["007", "red bag"], "where": "price<100", "k": 2},
        ["--item", "007", "--item", "red bag", "--where", "price<100", "--json"],
    )
    for route, key in (("recommend", "results"), ("outfit", "outfits")):
        printed = json.loads(cli(route, trained, *options, "-k", 2)[1])
        assert api.get(f"/api/{route}", params=asked).json()[key] == printed[key] != []
    del asked["k"]
    assert api.get("/api/score", params=asked).json() == json.loads(
        cli("judge", trained, *options)[1]
    )


def test_listing_searching_and_pictures(api):
    found = api.get("/api/items", params={"q": "RED blou", "slot": "top", "limit": 2}).json()
    assert found["total"] > len(found["items"]) == 2
    assert all("red" in item["title"] and "blouse" in item["title"] for item in found["items"])
    picture = api.get("/api/thumbnail?id=007")
    assert picture.content.startswith(b"\xff\xd8")
    assert (
        api.get(
            "/api/thumbnail?id=007", headers={"If-None-Match": picture.headers["etag"]}
        ).status_code
        == 304
    )
    assert api.get("/api/sketch?item=007").content.startswith(b"\x89PNG")


def test_docs_cover_the_routes_and_load_nothing_from_elsewhere(api):
    page = api.get("/docs").text
    assert all(path in page for path in api.get("/openapi.json").json()["paths"])
    assert "/api/recommend/photo" in page
    assert "//" not in page


def test_an_upload_is_answered_and_not_kept(api, stylist):
    from goeswith.cache import cache_root, digest

    upload = photo((1, 2, 3))
    expected = stylist.recommend(stylist.query(images=upload, slot="top"))
    for sent in ({"content": upload}, {"files": {"image": upload}}):
        assert api.post("/api/recommend/photo?query_slot=top", **sent).json()["results"] == expected
    assert not list(cache_root().rglob(digest(upload)))


def test_oversized_uploads_get_a_413(api):
    connection = http.client.HTTPConnection("127.0.0.1", api.base_url.port)
    connection.request(
        "POST", "/api/recommend/photo", headers={"Content-Length": MAX_UPLOAD_BYTES + 1}
    )
    assert connection.getresponse().status == 413  # Before any of it was sent.
    connection.close()
    assert (
        api.post("/api/recommend/photo", content=iter([bytes(MAX_UPLOAD_BYTES + 1)])).status_code
        == 413
    )
    assert (
        api.post("/api/recommend/photo", content=photo(0, size=(8000, 8000), mode="1")).status_code
        == 413
    )


def test_encoding_a_photo_holds_up_no_other_request(api, monkeypatch):
    started, release, original = threading.Event(), threading.Event(), Int8Photos.__call__

    def stuck(self, batch):
        started.set()
        assert release.wait(30)
        return original(self, batch)

    monkeypatch.setattr(Int8Photos, "__call__", stuck)
    with ThreadPoolExecutor() as pool:
        upload = pool.submit(api.post, "/api/recommend/photo?query_slot=top", content=photo("teal"))
        assert started.wait(30)
        assert [api.get(path).status_code for path in (ASK, "/api/outfit?item=007")] == [200, 200]
        assert not upload.done()
        release.set()
        assert upload.result().status_code == 200


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/recommend", 400, "say what to match"),
        ("/api/recommend?item=nope", 404, "no item 'nope'"),
        (ASK + "&k=0", 422, "k: "),
        (ASK + "&where=price<x", 400, "not a number"),
        (ASK + "&where=Published=any", 400, "read-only"),
        (ASK + "&image=current", 422, "image: "),
        ("/api/thumbnail?id=../current", 404, "no item"),
        ("/api/score?item=007", 400, "two items"),
    ],
)
def test_bad_requests_name_their_cause(api, path, status, cause):
    response = api.get(path)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


@given(
    route=st.sampled_from(["recommend", "outfit", "score", "sketch", "items", "item"]),
    values=st.lists(
        st.tuples(
            st.sampled_from(
                ["item", "item", "text", "slot", "k", "where", "without", "query_slot", "q", "id"]
            ),
            st.sampled_from(
                [
                    "007",
                    "card",
                    "blank",
                    "red dress",
                    "other",
                    "top",
                    "3",
                    "id<3",
                    "price=",
                    "slot!=",
                ]
            )
            | st.text(max_size=6),
        ),
        max_size=3,
    ),
)
def test_no_request_gets_a_500(api, route, values):
    assert api.get(f"/api/{route}", params=values).status_code < 500


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "style.example", "Origin": "https://style.example"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Referer": SHOP + "/page"}, 200),
        ({"Origin": SHOP}, 200),
    ],
)
def test_host_and_origin_are_checked(api, headers, status):
    response = api.get(ASK, headers=headers)
    assert response.status_code == status
    assert response.headers.get("access-control-allow-origin") == (
        SHOP if headers.get("Origin") == SHOP else None
    )


def test_read_only_refuses_every_write(api):
    responses = [
        api.post("/api/looks", json={"items": ["007", "red bag"]}),
        api.put("/api/slot", json={"id": "007", "slot": "bag"}),
        api.delete("/api/looks/any"),
    ]
    assert [response.status_code for response in responses] == [403] * 3


def test_a_token_guards_everything_but_the_apps_own_files(trained):
    with serving(trained, token="sesame") as address, client(address) as own:
        assert [
            own.get(path).status_code for path in ("/", "/static/main.js", ASK, "/api/looks.csv")
        ] == [200, 200, 401, 401]
        assert (
            own.post("/api/session", headers={"Authorization": "Bearer wrong"}).status_code == 401
        )
        assert (
            own.post("/api/session", headers={"Authorization": "Bearer sesame"}).status_code == 204
        )
        assert own.get(ASK).status_code == 200


def test_an_address_beyond_loopback_always_gets_a_token(trained, monkeypatch):
    def stop(folder, access, schedule):
        raise InputError(f"token of {len(access.token)}")  # Before any socket is opened.

    monkeypatch.setattr(server, "create_app", stop)
    for host, length in (("0.0.0.0", 32), ("", 32), ("127.0.0.1", 0)):
        with pytest.raises(InputError, match=f"token of {length}"):
            server.serve([trained], host, 0, Access(), [], False)
    with pytest.raises(InputError, match="one site"):
        Access(origins=["*"])


def test_a_new_index_is_picked_up_and_looks_and_corrections_survive(model, shop, tmp_path, write):
    items = shop_rows(shop)
    smaller = write_rows(
        tmp_path / "items.csv", [item for item in items if item["id"] != "red bag"]
    )
    with serving(model) as address, client(address) as own, ThreadPoolExecutor() as pool:
        assert (
            own.post(
                "/api/looks", json={"items": ["007", "=1+1", "red bag"], "name": "Friday"}
            ).status_code
            == 201
        )
        assert own.put("/api/slot", json={"id": "card", "slot": "bag"}).json()["slot"] == "bag"
        assert (
            own.post(
                "/api/looks", content=b"{", headers={"Content-Type": "application/json"}
            ).status_code
            == 422
        )
        indexing, statuses = pool.submit(index, smaller, model, source=model), set()

        def is_gone():
            response = own.get(ASK + "&slot=bag")
            statuses.add(response.status_code)
            return "red bag" not in ids(response.json()["results"])

        wait_for(is_gone)
        assert (statuses, indexing.exception()) == ({200}, None)
        (model / "rules.toml").write_text("[[never]]\ntop = {}\nbag = {}\n")
        wait_for(lambda: own.get(ASK + "&slot=bag").json()["results"] == [])
    with serving(model) as address, client(address) as own:
        [look] = own.get("/api/looks").json()["looks"]
        assert (look["name"], ids(look["items"]), look["missing"]) == (
            "Friday",
            ["007", "=1+1"],
            ["red bag"],
        )
        [outfit] = Outfits.read(write("looks.csv", own.get("/api/looks.csv").content)).outfits
        assert [piece.reference for piece in outfit.pieces] == ["007", "=1+1", "red bag"]
        assert own.get("/api/item?id=card").json()["slot"] == "bag"


def test_an_allowed_site_gets_a_preflight_and_can_read_a_refusal(trained):
    asking = {"Access-Control-Request-Method": "PUT", "Origin": SHOP}
    with serving(trained, token="sesame", origins=[SHOP]) as address, client(address) as own:
        answers = [
            own.options(ASK, headers=asking | {"Access-Control-Request-Headers": "authorization"}),
            own.get(ASK, headers={"Origin": SHOP}),
            own.options(ASK, headers=asking | {"Origin": "https://other.example"}),
        ]
    assert [(a.status_code, a.headers.get("access-control-allow-origin")) for a in answers] == [
        (200, SHOP),
        (401, SHOP),
        (400, None),
    ]


def test_scripts_are_scripts_whatever_the_system_calls_them(trained):
    mimetypes.add_type("text/plain", ".js")
    with serving(trained) as address, client(address) as own:
        assert own.get("/static/main.js").headers["content-type"].startswith("text/javascript")


def test_a_sliver_of_a_photo_is_refused_by_its_header(api):
    sliver = photo(0, size=(1, 40_000), mode="1")
    assert api.post("/api/recommend/photo", content=sliver).status_code == 413


def test_the_specification_describes_every_key_of_a_result(api):
    schemas = api.get("/openapi.json").json()["components"]["schemas"]
    verdict = api.get("/api/score?item=007&item=red bag").json()
    found = {
        "Match": api.get(ASK).json()["results"][0],
        "Verdict": verdict,
        "Piece": verdict["items"][0],
    }
    for name, result in found.items():
        assert set(schemas[name]["required"]) <= set(result) <= set(schemas[name]["properties"])


def test_a_server_that_is_stopped_at_once_leaves_no_encoder_running(trained, monkeypatch):
    began, ended = threading.Event(), threading.Event()

    def slow_query(*given, **named):
        began.set()
        time.sleep(1)
        ended.set()
        raise InputError("that will do")

    monkeypatch.setattr("goeswith.query.new_items.new_piece", slow_query)
    with serving(trained):
        assert began.wait(30)
    assert ended.is_set()
