"""Several wardrobes on one server, and a new one from an empty folder."""

import logging
import re
import shutil
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from helpers import client, ids, photo, wait_for

from goeswith import Stylist
from goeswith.store import contents
from goeswith.web import server
from goeswith.web.guard import Access


@pytest.fixture
def served(monkeypatch, caplog):
    """The real `serve`. Yields each address that it prints, with its token."""
    running, real = [], uvicorn.Server

    def noted(config):
        running.append(real(config))
        return running[-1]

    @contextmanager
    def run(*folders, anew=False):
        caplog.clear()
        running.clear()
        thread = threading.Thread(
            target=server.serve, args=[folders, "127.0.0.1", 0, Access(), [], anew]
        )
        thread.start()
        try:
            wait_for(lambda: (running and running[0].started) or not thread.is_alive())
            yield re.findall(r"Open (http\S+?/)(?:#token=(\S+))? ", caplog.text)
        finally:
            for each in running:
                each.should_exit = True
            thread.join()

    monkeypatch.setattr(uvicorn, "Server", noted)
    caplog.set_level(logging.INFO, "goeswith")
    return run


def test_each_wardrobe_has_its_own_token_and_sees_no_other(served, model, tmp_path):
    other = shutil.copytree(model, tmp_path / "Zoë" / "Model")
    with served(model, other) as ((ours, token), (theirs, their_token)):
        assert (ours.endswith("/model/"), theirs.endswith("/model-2/"), token != their_token) == (
            True,
        ) * 3
        with client(ours) as own:
            assert (
                own.post("api/session", headers={"Authorization": f"Bearer {token}"}).status_code
                == 204
            )
            assert own.post("api/worn", json={"items": ["007"]}).status_code == 201
            nowhere = ours.replace("/model/", "/nobody/")
            for path in ("", "static/main.js", "api/health", "api/thumbnail?id=007", "docs"):
                for headers in ({}, {"Authorization": f"Bearer {token}"}):
                    there, unknown = (
                        own.get(each + path, headers=headers) for each in (theirs, nowhere)
                    )
                    assert (there.status_code, there.text) == (unknown.status_code, unknown.text)
                    assert there.status_code == (200 if path in ("", "static/main.js") else 401)
            assert "model" not in own.get(ours.removesuffix("model/")).text
            assert own.get(ours[:-1], follow_redirects=True).url == ours
            assert (
                own.get("api/health", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
            )
    assert (len(Stylist.load(model).worn()), Stylist.load(other).worn()) == (1, [])
    with served(other, model) as found:
        assert [each for _, each in found] == [their_token, token]
    with served(other, model, anew=True) as found:
        assert not {each for _, each in found} & {token, their_token}


def test_tokens_and_folders_that_cannot_be_told_apart_are_refused(cli, model, trained):
    assert "named twice" in cli("serve", model, model / ".")[2]
    for tokens in (["--token", "a"], ["--token", "a", "--token", "a"]):
        assert "a different --token for each folder" in cli("serve", model, trained, *tokens)[2]


def test_an_empty_folder_starts_a_wardrobe(served, stylist, monkeypatch, tmp_path):
    """On the starter's style, with tiny encoders in the place of its own."""
    starter = contents.starter()
    starter.spec.photo_encoder, starter.spec.photo_width = (
        stylist.trained.spec.photo_encoder,
        stylist.trained.spec.photo_width,
    )
    starter.spec.text_encoder = None
    monkeypatch.setattr(contents, "starter", lambda: starter)
    with served(folder := tmp_path / "mine") as [(address, _)], client(f"{address}api/") as own:
        for path in (
            "health",
            "catalog",
            "items",
            "items?q=red",
            "outfit?occasion=rain",
            "stats",
            "plan",
            "capsule",
            "pack?day=gym",
            "looks",
            "review",
        ):
            assert own.get(path).status_code == 200, path
        assert own.put("plan", json={"days": ["office"]}).json()["days"][0]["look"] is None
        added = [
            own.post(f"garments/photo?slot={slot}", content=photo(color)).json()["items"][0]["id"]
            for slot, color in (("top", "red"), ("bottom", "blue"))
        ]
        assert ids(own.get("outfit").json()["outfits"][0]["items"]) == added
        assert [own.delete("garments", params={"id": each}).status_code for each in added] == [
            204,
            204,
        ]
    assert Stylist.load(folder).items() == []


def test_a_phone_gets_a_code_of_the_address_on_the_home_network(monkeypatch, caplog):
    import ifaddr
    import segno

    adapters = [
        ifaddr.Adapter("", "", [ifaddr.IP(ip, 24, "")])
        for ip in ("127.0.0.1", "172.17.0.1", "192.168.1.7")
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    caplog.set_level(logging.INFO, "goeswith")
    server._announce("0.0.0.0", "8000/", "sesame")
    [message] = [each for each in caplog.messages if each.startswith("On a phone")]
    first, *lines = message.splitlines()
    address = "http://192.168.1.7:8000/#token=sesame"
    assert first.endswith(address)
    dark = [
        [int(cell in marks) for cell in line[2:-2]] for line in lines[1:] for marks in (" ▄", " ▀")
    ]
    matrix = [list(row) for row in segno.make_qr(address).matrix]
    assert dark[: len(matrix)] == matrix
