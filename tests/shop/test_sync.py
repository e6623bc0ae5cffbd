"""`sync`, against mocks of both platforms that throttle, hang up, refuse and get edited."""

import copy
import json
import os
import signal
import subprocess
import sys

import pytest
from helpers import PRODUCTS, client, serving, values, wait_for
from mock_shops import SECRET, Shopify, WooCommerce

from goeswith import InputError, Stylist, sync
from goeswith.cache import cache_root
from goeswith.web.syncing import Schedule


def once(work):
    waiting = [work]
    return lambda: waiting and waiting.pop()()


def hang_up():
    raise TimeoutError


def with_own_links(shop):
    number = shop.number
    shop.links[number["tee"]] = [number["mug"], number["derbies"]]
    shop.links[number["jeans"]] = [999_999]  # It has been deleted since.
    return copy.deepcopy(shop.links)


def test_it_shows_then_writes_once_and_can_put_everything_back(platform, synced):
    before = with_own_links(platform)
    shown = sync(synced, platform.address)
    assert (platform.links, shown["is_written"], len(shown["changes"])) == (before, False, 18)
    assert sync(synced, platform.address, write=True)["changes"] == shown["changes"]
    for number, own in before.items():
        assert platform.links[number][: len(own)] == own
        assert len(set(platform.links[number])) == len(platform.links[number]) <= 10
    assert (sync(synced, platform.address, write=True)["changes"], platform.writes) == ([], 18)
    assert sync(synced, platform.address, restore=True)["changes"]
    assert platform.writes == 18
    sync(synced, platform.address, restore=True, write=True)
    assert platform.links == before


def test_what_the_platform_would_hide_goes_and_the_shop_s_edits_stay(platform, synced):
    sync(synced, platform.address, write=True)
    tee, mug = platform.number["tee"], platform.number["mug"]
    sold_out, draft, taken_out, *_ = platform.links[tee]
    for variant in platform.products[sold_out]["variants"]:
        variant["stock"] = 0
    platform.products[sold_out]["oversells"], platform.products[draft]["is_live"] = True, False
    platform.links[tee] = [each for each in platform.links[tee] if each != taken_out] + [mug]
    for _ in range(2):
        sync(synced, platform.address, write=True)
        assert platform.links[tee][0] == mug
        assert taken_out not in platform.links[tee]
        live = (own for number, own in platform.links.items() if number != draft)
        assert not any({sold_out, draft} & {*own} for own in live)
    sync(synced, platform.address, restore=True, write=True)
    assert {n: own for n, own in platform.links.items() if own} == {tee: [mug]}


def test_of_a_removal_and_an_approval_the_later_one_holds(platform, synced):
    def name(number):
        return platform.products[number]["handle"] if isinstance(platform, Shopify) else str(number)

    sync(synced, platform.address, write=True)
    partner = platform.links[tee := platform.number["tee"]].pop(0)
    sync(synced, platform.address, write=True)
    Stylist.load(synced).decide(name(tee), approve=name(partner))
    sync(synced, platform.address, write=True)
    platform.links[tee].remove(partner)
    for _ in range(2):
        sync(synced, platform.address, write=True)
        assert partner not in platform.links[tee]


def test_an_edit_meanwhile_a_refusal_and_a_lost_answer_lose_nothing(platform, synced, cli):
    tee, mug, jeans = (platform.number[each] for each in ("tee", "mug", "jeans"))
    platform.before_write = once(lambda: platform.links[tee].append(mug))
    platform.after_write, platform.refused = once(hang_up), {jeans}
    status, printed, _ = cli("sync", synced, "--shop", platform.address, "--write", "--json")
    found = json.loads(printed)
    assert (status, len(found["edited"]), found["failed"][0]["cause"]) == (1, 1, "Not valid")
    assert (platform.links[tee], platform.links[jeans], platform.writes) == ([mug], [], 16)
    platform.refused = set()
    assert len(sync(synced, platform.address, write=True)["changes"]) == 2
    sync(synced, platform.address, restore=True, write=True)
    assert {n: own for n, own in platform.links.items() if own} == {tee: [mug]}


@pytest.mark.parametrize("moment", ["before_write", "after_write"])
def test_it_survives_being_killed(platform, synced, moment):
    before = with_own_links(platform)

    def kill():
        os.kill(process.pid, signal.SIGTERM)
        hang_up()

    setattr(platform, moment, once(kill))
    command = sys.executable, "-m", "goeswith", "sync", synced, "--shop", platform.address
    process = subprocess.Popen([*command, "--write"])
    assert process.wait() != 0
    sync(synced, platform.address, write=True)
    assert platform.writes == 18
    sync(synced, platform.address, restore=True, write=True)
    assert platform.links == before


def test_a_shop_that_has_suddenly_shrunk_is_refused(platform, synced):
    sync(synced, platform.address, write=True)
    for number in list(platform.products)[::2]:
        del platform.products[number]
    with pytest.raises(InputError, match=r"only 9 of the 19 .* --accept-shrinking"):
        sync(synced, platform.address, write=True)
    stylist = Stylist.load(synced)
    assert "only 9" in stylist.report()["last_sync"]["error"]
    assert (len(stylist.encoded.catalog.rows_by_product), platform.writes) == (19, 18)
    assert sync(synced, platform.address, accept_shrinking=True)["products"] == 9


def test_paging_bulk_and_old_versions_read_the_same(platform, synced, monkeypatch):
    more = [(f"p{n}", f"cotton shirt {n}", "women", "Red", "S,M", "9") for n in range(110)]
    vars(platform).update(vars(type(platform)(PRODUCTS + more)), lock=platform.lock)
    platform.bucket, platform.restored, platform.throttles_every = 600, 1500, 3
    first, items = sync(synced, platform.address), Stylist.load(synced).items()
    assert (first["products"], platform.throttled > 0) == (129, True)
    monkeypatch.setattr("goeswith.shop.sync.shopify.PAGED_UP_TO", 0)
    platform.lists_variations, platform.throttles_every = False, 50
    assert (sync(synced, platform.address), Stylist.load(synced).items()) == (first, items)
    asked = [(path, headers) for _, path, headers, _ in platform.requests]
    assert any("/bulk/" in path or "/1/variations" in path for path, _ in asked)
    assert not any(SECRET in str(headers) for path, headers in asked if "/bulk/" in path)


def test_orders_teach_where_they_may_be_read_and_name_no_customer(platform, synced):
    def bought(*handles):
        return [platform.products[platform.number[each]]["variants"][0]["id"] for each in handles]

    def score():
        stylist = Stylist.load(synced)
        tee, skirt = (stylist.encoded.catalog.rows_by_product[name][0] for name in names)
        return stylist.score([[stylist.encoded.catalog.ids[row] for row in (tee, skirt)]])[0][
            "score"
        ]

    sync(synced, platform.address)
    names = [
        h if isinstance(platform, Shopify) else str(platform.number[h]) for h in ("tee", "skirt")
    ]
    before, platform.orders = score(), [bought("tee", "skirt", "mug"), bought("jeans", "skirt")]
    sync(synced, platform.address)
    assert (len(values(synced, "orders")[0]["items"]), score() > before + 0.1) == (1, True)
    asked = b" ".join(path.encode() + body for _, path, _, body in platform.requests).lower()
    assert not any(word in asked for word in (b"customer", b"email", b"billing", b"address"))
    sync(synced, platform.address, orders=False)
    assert score() == pytest.approx(before, abs=0.02)


def test_credentials_go_only_to_the_shop_and_reach_no_file(
    platform, synced, cli, monkeypatch, caplog
):
    for address in ("http://shop.invalid", "https://key:pass@shop.invalid", "ftp://x.invalid"):
        assert cli("sync", synced, "--shop", address)[0] == 2
    assert platform.requests == []
    said = cli("sync", synced, "--shop", platform.address, "--write")
    files = (path for folder in (synced, cache_root()) for path in folder.rglob("*"))
    assert not any(SECRET.encode() in path.read_bytes() for path in files if path.is_file())
    platform.answer = lambda *_: (302, "", {"Location": f"{platform.address}/elsewhere"})
    moved = cli("sync", synced, "--shop", platform.address)
    assert "follow no redirect" in moved[2]
    assert "/elsewhere" not in [path for _, path, *_ in platform.requests]
    del platform.answer
    monkeypatch.setenv(platform.environment[1][0], "wrong-secret")
    refused = cli("sync", synced, "--shop", platform.address)
    assert (refused[0], "check the" in refused[2]) == (2, True)
    assert not any(each in f"{said}{moved}{refused}{caplog.text}" for each in (SECRET, "wrong-s"))


def test_shopify_s_credentials_go_to_no_other_host(monkeypatch, tmp_path):
    monkeypatch.setenv("SHOPIFY_TOKEN", SECRET)
    with pytest.raises(InputError, match=r"NAME\.myshopify\.com"):
        sync(tmp_path / "shop", "https://shop.invalid")


@pytest.mark.parametrize("platform", [WooCommerce], indirect=True)
def test_a_server_syncs_on_its_timer_and_shows_the_result(platform, synced):
    schedule = Schedule(["--shop", platform.address, "--write"], 0.0001)
    with serving(synced, schedule) as address, client(address) as api:
        wait_for(lambda: platform.writes == 18)
        wait_for(lambda: api.get("/api/report").json().get("last_sync", {}).get("changes") == 0)
        assert api.get(f"/api/widget?product={platform.number['tee']}").is_success
