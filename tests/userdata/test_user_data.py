"""The database: damage, other processes, backups, and added garments."""

import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest
from helpers import (
    TITLES,
    client,
    ids,
    of_titles,
    photo,
    records,
    serving,
    shop_rows,
    values,
    wait_for,
)

from goeswith import InputError, Stylist, add, backup, index, remove
from goeswith.cache import cache_root
from goeswith.store import backup as backups
from goeswith.userdata.kinds import KINDS
from goeswith.web.app import create_app
from goeswith.web.guard import Access


def run_sql(folder, *statement):
    with closing(sqlite3.connect(folder / "userdata/userdata.sqlite")) as sql, sql:
        return sql.execute(*statement).fetchall()


@pytest.fixture
def wardrobe(offline, tmp_path):
    stylist = of_titles(TITLES, offline, tmp_path / "wardrobe")
    stylist.correct("blue jeans", fields={"price": 9})
    stylist.decide("grey hoodie", "sweatpants", "blue jeans")
    stylist.like(TITLES[:2])
    stylist.save_look(TITLES[4:7], "Friday")
    return stylist


def test_every_record_has_its_time(wardrobe):
    times = [datetime.fromisoformat(record.time) for _, record in records(wardrobe.folder)]
    assert len(times) == 6
    assert all(0 <= (datetime.now(UTC) - time).total_seconds() < 600 for time in times)


def test_a_change_that_fails_half_way_leaves_nothing(wardrobe, monkeypatch):
    before = records(wardrobe.folder)
    monkeypatch.setattr("goeswith.shop.decisions.Deciding._leave_pages", lambda *given: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        wardrobe.decide("grey hoodie", reject="sweatpants")
    assert (records(wardrobe.folder), wardrobe.undo()["label"]) == (before, "Saved 'Friday'")


def test_writers_at_once_lose_nothing(wardrobe):
    def save(number):
        return Stylist.load(wardrobe.folder).save_look(TITLES[:2], str(number))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(save, range(24)))
    assert [look["number"] for look in wardrobe.user.saved.all()] == list(range(1, 26))


@pytest.mark.parametrize("harm", ["{", "[]", '{"items": 3}', b"\xff\x00", "[" * 100_000], ids=len)
def test_a_damaged_record_is_named_and_stops_nothing(wardrobe, harm, caplog):
    for kind in KINDS:
        row = [kind, f"broken {kind}", harm]
        run_sql(wardrobe.folder, "INSERT INTO records VALUES (NULL, ?, ?, ?, 'x')", row)
    with serving(wardrobe.folder) as address, client(address) as api:
        health = api.get("/api/health").json()
        assert (health["status"], len(health["problems"])) == ("damaged", len(KINDS))
        assert "the saved look broken look is damaged" in caplog.text
        for path in ("opinions", "review", "outfit", "looks.csv", "widget?product=blue jeans"):
            assert api.get(f"/api/{path}").status_code == 200
        assert api.post("/api/looks", json={"items": TITLES[7:9]}).status_code == 201
        assert api.get("/api/looks").json()["total"] == 2
    with serving(wardrobe.folder, read_only=True) as address:
        assert "broken" not in client(address).get("/api/health").text
    assert of_titles(TITLES, wardrobe.folder, wardrobe.folder).items("price=9")
    assert run_sql(wardrobe.folder, "SELECT count(*) FROM records WHERE time = 'x'") == [
        (len(KINDS),)
    ]


def test_a_value_that_no_item_could_have_is_damage_too(wardrobe, caplog):
    run_sql(wardrobe.folder, "UPDATE records SET value = replace(value, '9.00', 'nine')")
    assert Stylist.load(wardrobe.folder).items("id=blue jeans")[0]["price"] is None
    assert '"blue jeans", "price"] is damaged' in caplog.text


def test_a_ruined_database_is_named_and_never_written_over(wardrobe, tmp_path):
    path = wardrobe.folder / "userdata/userdata.sqlite"
    good = path.read_bytes()
    with serving(wardrobe.folder) as address, client(address) as api:
        path.write_bytes(b"rubbish" * 999)
        wait_for(lambda: api.get("/api/health").json()["status"] == "stale")
        assert api.get("/api/item?id=blue jeans").json()["price"] == 9
        with serving(wardrobe.folder) as second:
            assert "userdata.sqlite: it is damaged" in client(second).get("/api/health").text
            assert client(second).get("/api/outfit").status_code == 200
        for change in (
            lambda: wardrobe.like(TITLES[2:4]),
            lambda: create_app(wardrobe.folder, Access(read_only=True)),
            lambda: wardrobe.export(tmp_path / "site", format="widget"),
            lambda: backup(wardrobe.folder, tmp_path / "a.zip"),
            lambda: of_titles(TITLES, wardrobe.folder, wardrobe.folder),
        ):
            with pytest.raises(InputError, match="from a backup"):
                change()
        assert path.read_bytes() == b"rubbish" * 999
        path.write_bytes(good)
        wait_for(lambda: api.get("/api/health").json()["status"] == "ok")


def test_saved_looks_come_in_pages_and_a_copy_is_a_new_one(wardrobe):
    with serving(wardrobe.folder) as address, client(address) as api:
        look = {"items": TITLES[4:7], "name": "Friday"}
        answers = [
            api.post("/api/looks", json=look | {"copy": c}).json() for c in [False, *[True] * 50]
        ]
        assert [each["is_new"] for each in answers[:2]] == [False, True]
        first, last = (api.get(f"/api/looks{asked}").json() for asked in ("", "?offset=49&limit=5"))
    assert (first["total"], len(first["looks"]), first["looks"][0]["number"]) == (51, 48, 51)
    assert [look["number"] for look in last["looks"]] == [2, 1]


def restored(path):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder := path.with_suffix(""))
    return Stylist.load(folder)


def test_a_backup_is_whole_while_the_server_writes(cli, wardrobe, write, tmp_path):
    wardrobe.set_rules(write("r.toml", "[[never]]\ntop = {}\nbag = {}"))
    with serving(wardrobe.folder) as address, client(address) as api, ThreadPoolExecutor() as pool:
        decision = {"id": "floral blouse", "approve": ["blue jeans", "pool slides"], "whole": True}

        def keep_deciding():
            for _ in range(25):
                api.post("/api/review/item", json=decision).raise_for_status()
                api.post("/api/undo", json={}).raise_for_status()

        deciding = pool.submit(keep_deciding)
        for number in range(8):
            assert cli("backup", wardrobe.folder, "--out", tmp_path / f"{number}.zip")[0] == 0
            copy = restored(tmp_path / f"{number}.zip")
            assert len(records(copy.folder)) in (6, 9)  # With all of that decision, or none of it.
            assert (copy.items(), copy.rules.rules) == (wardrobe.items(), wardrobe.rules.rules)
        deciding.result()


def test_a_backup_begins_again_after_an_index_and_replaces_only_a_backup(
    model, shop, write, monkeypatch
):
    [item] = add(model, photo())
    write_all = backups._write

    def after_two_indexes(*given):
        monkeypatch.setattr(backups, "_write", write_all)
        for _ in range(2):
            index(shop_rows(shop)[:30], model, source=model)
        write_all(*given)

    monkeypatch.setattr(backups, "_write", after_two_indexes)
    for _ in range(2):
        backup(model, model.parent / "copy.zip")
    copy = restored(model.parent / "copy.zip")
    assert len(copy.items()) == 31
    assert index(shop_rows(shop)[:5], copy.folder, source=copy.folder).items(f"id={item}")
    with pytest.raises(InputError, match="left alone"):
        backup(model, write("thesis.zip", "mine"))


def copies_of(thumbnail, *folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in files if thumbnail in path.read_bytes()]


def test_removing_leaves_no_copy_of_the_photo_and_adding_again_brings_the_rest_back(
    cli, model, stylist
):
    picture = photo((1, 99, 201), size=(333, 222))
    [item] = add(model, picture, "top")
    own = Stylist.load(model)
    thumbnail = own.encoded.thumbnails[own.encoded.catalog.row(item)]
    own.correct(item, fields={"title": "Mine"})
    own.save_look([item, "red bag"])
    assert copies_of(thumbnail, model, cache_root())
    assert cli("remove", model, "--item", item)[0] == 0
    assert (Stylist.load(model).items(), copies_of(thumbnail, model, cache_root())) == (
        stylist.items(),
        [],
    )
    assert list(model.glob("userdata/*/*.jpg")) == []
    assert "the photo was deleted" in cli("undo", model)[2]
    assert add(model, picture) == ids(Stylist.load(model).items("title=Mine")) == [item]
    assert values(model, "look")[0]["items"] == [item, "red bag"]
    with pytest.raises(InputError, match="was not added"):
        remove(model, [item, "007"])
    assert Stylist.load(model).items("title=Mine")


def test_adding_is_undone_by_removing(model, stylist):
    add(model, [photo(), photo("blue")])
    own = Stylist.load(model)
    assert own.undo()["label"] == "Added 2 garments"
    assert own.items() == Stylist.load(model).items() == stylist.items()
    assert list(model.glob("userdata/garments/*")) == []


def test_a_photo_that_is_there_already_says_so_and_takes_its_new_slot(cli, model, shop, write):
    [item], indexed = add(model, photo(), "top"), shop_rows(shop)[1]
    for item_id, path in ((item, write("again.png", photo())), (indexed["id"], indexed["image"])):
        _, out, said = cli("add", model, path, "--slot", "outerwear")
        assert (f"there already, as {item_id!r}" in said, "outerwear" in out) == (True, True)
    assert len(values(model, "garment")) == 1
    with serving(model) as address, client(address) as api:
        answer = api.post("/api/garments/photo?slot=bag", content=photo()).json()
        assert (answer["already"], answer["items"][0]["slot"]) == ([item], "bag")
        assert api.delete("/api/garments", params={"id": item}).status_code == 204
        assert api.get("/api/thumbnail", params={"id": item}).status_code == 404
