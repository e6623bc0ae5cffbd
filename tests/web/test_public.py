"""What a read-only server gives away."""

import json
from pathlib import Path

import pytest
from helpers import client, ids, photo, serving, shop_rows

from goeswith import InputError, Stylist, add, teach, train
from goeswith.web.app import create_app
from goeswith.web.guard import Access

RULES = """
[[prefer]]
top = {}
bottom = { cost = { above = 5 } }
[[prefer]]
top = {}
bottom = { color = "black" }
[[never]]
top = {}
bag = { cost = { above = 5 } }
"""


@pytest.fixture(scope="module")
def folder(shop, tiny, tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("public"), shop_rows(shop)
    draft = {"id": "draft", "title": "Secret jeans", "color": "puce", "published": "no"}
    rows = [row | {"cost": "7", "season": "winter"} for row in [*rows, rows[0] | draft]]
    (folder / "rules.toml").write_text(RULES)
    model = folder / "model"
    train(rows, shop / "outfits.csv", model, rules=folder / "rules.toml", settings=tiny)
    Stylist.load(model).save_look(["007", "draft"], "With the secret jeans")
    Stylist.load(model).save_look(["007", "red dress"], "Friday")
    return model


@pytest.fixture(scope="module")
def public(folder):
    with serving(folder, read_only=True, public_columns=["Season"]) as at, client(at) as own:
        yield own


@pytest.mark.parametrize("route", ["items?q=", "recommend?item=007", "outfit?item=007"])
def test_a_private_column_is_like_one_that_does_not_exist(public, route):
    def ask(where):
        answer = public.get(f"/api/{route}&where={where}")
        return answer.status_code, answer.text

    status, text = ask("absent<9")
    assert (status, "cost" in text, "cohort" in text, "season" in text) == (400, False, False, True)
    for column in ("cost", "cohort"):
        assert ask(f"{column}<9") == (400, text.replace("absent", column))
    assert [ask(where)[0] for where in ("published=any", "price<90", "season=winter")] == [
        400,
        200,
        200,
    ]


def test_only_named_columns_are_shown(public):
    assert public.get("/api/item?id=007").json()["details"] == {"season": "winter"}


@pytest.mark.parametrize(
    "path",
    [
        *("item?id={}", "thumbnail?id={}", "cutout?id={}", "score?item=007&item={}"),
        *(f"{route}?item={{}}" for route in ("recommend", "outfit", "sketch")),
    ],
)
def test_an_unpublished_product_is_like_one_that_does_not_exist(public, path):
    hidden, absent = (public.get(f"/api/{path.format(name)}") for name in ("draft", "absent"))
    assert (hidden.status_code, hidden.text) == (404, absent.text.replace("absent", "draft"))


def test_no_list_or_count_tells_of_an_unpublished_product(public, shop):
    for path in ("catalog", "items?q=secret&where=in_stock=any"):
        text = public.get(f"/api/{path}").text.lower()
        assert not [word for word in ("draft", "secret", "puce") if word in text]
    counts = public.get("/api/catalog").json()["slots"].values()
    assert public.get("/api/health").json()["items"] == sum(counts) == len(shop_rows(shop))


def test_rules_on_private_columns_hold_and_are_not_quoted(public, folder):
    paths = [
        "recommend?item=007&k=99",
        "score?item=007&item=red bag",
        "outfit?item=007&item=red bag",
    ]
    matches, verdict, refusal = (public.get(f"/api/{path}").json() for path in paths)
    assert "cost" not in json.dumps([matches, verdict, refusal])
    assert "color black" in json.dumps(matches)
    assert ("red bag" in ids(matches["results"]), verdict["faults"]) == (
        False,
        ["it breaks a house rule"],
    )
    with serving(folder) as address, client(address) as own:
        assert all("cost" in own.get(f"/api/{path}").text for path in paths)
        assert own.get("/api/thumbnail?id=draft").status_code == 200


def test_a_public_column_must_exist_and_needs_read_only(folder):
    with pytest.raises(InputError, match="needs --read-only"):
        Access(public_columns=["season"])
    for name in ("seasno", "published"):
        with pytest.raises(InputError, match=f"--public-column {name}"):
            create_app(folder, Access(read_only=True, public_columns=[name]))


def test_a_public_server_reads_heic(public):
    heic = (Path(__file__).parents[1] / "fixtures" / "red.heic").read_bytes()
    assert public.post("/api/recommend/photo?query_slot=top", content=heic).status_code == 200


@pytest.mark.parametrize("path", ["looks", "looks.csv", "opinions", "undo"])
def test_what_the_user_saved_is_not_for_the_public(public, path):
    answer = public.get(f"/api/{path}")
    assert (answer.status_code, "Friday" in answer.text) == (403, False)


def test_reasons_do_not_tell_the_public_of_a_look_that_was_taught(model):
    Stylist.load(model).save_look(["007", "red bag"])
    taught, told = teach(model), []
    for public_columns in (None, ()):
        taught = Stylist.load(taught.folder)
        taught.public_columns = public_columns
        told.append("styled together" in str(taught.recommend("007", where="id=red bag")))
    assert told == [True, False]


def test_an_added_garment_is_never_public(model, tmp_path):
    [item] = add(model, photo(), "bottom")
    own = Stylist.load(model)
    own.correct(item, fields={"title": "Secret jeans"})
    assert "not published" in own.decide("007", approve=item)["notes"][0]
    assert item in ids(own.outfit("007")[0]["items"])
    own.export(tmp_path / "site", format="widget")
    assert not [path for path in tmp_path.glob("site/*/*") if b"added-" in path.read_bytes()]
    for read_only in (False, True):
        with serving(model, read_only=read_only) as address, client(address) as api:
            assert item not in api.get("/api/widget?product=007").text
            assert api.get(f"/api/widget?product={item}").status_code == 404
            paths = ["items?q=secret", "items?limit=500", "recommend?item=007", "outfit?item=007"]
            paths += [
                f"item?id={item}",
                "capsule?item=007&pieces=50",
                "pack?day=casual",
                "worth?text=secret jeans",
            ]
            told = ["Secret" in api.get(f"/api/{path}").text for path in paths]
            assert not any(told) if read_only else all(told[:5])
            for path in ("thumbnail", "cutout"):
                assert api.get(f"/api/{path}?id={item}").status_code == (404 if read_only else 200)
