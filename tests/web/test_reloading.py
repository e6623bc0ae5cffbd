"""A running server, when its folder or its work goes wrong."""

import sys
import threading
from pathlib import Path

import pytest
from helpers import client, serving, shop_rows, wait_for

from goeswith import Stylist, index
from goeswith.ranking import faiss_index


def test_an_unexpected_fault_shows_in_health_and_reloading_goes_on(model, shop, monkeypatch):
    with serving(model) as address, client(address) as api:
        with monkeypatch.context() as patch:
            patch.setattr(Stylist, "load", lambda *given: {}["odd"])
            index(shop_rows(shop)[:30], model, source=model)
            wait_for(lambda: api.get("/api/health").json()["status"] == "stale")
            assert api.get("/api/health").json()["problems"] == ["KeyError: 'odd'"]
        wait_for(lambda: api.get("/api/health").json()["items"] == 30)


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("raise MemoryError('no room\\nat all')", "MemoryError: no room"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
    ],
)
def test_a_failed_teaching_tells_its_cause(model, write, monkeypatch, program, cause):
    python = write("python", f'#!/bin/sh\nexec "{sys.executable}" "{write("fail.py", program)}"')
    python.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(python))
    with serving(model) as address, client(address) as api:
        api.post("/api/teaching")
        wait_for(lambda: api.get("/api/teaching").json()["state"] == "failed")
        assert cause in api.get("/api/teaching").json()["message"]


def test_no_request_waits_for_an_index_after_a_correction(model, monkeypatch):
    monkeypatch.setattr(faiss_index, "EXACT_UP_TO", 30)
    built, loops = [], []

    class Everything:
        def search(self, query, allowed, count):
            loops.append(threading.current_thread())
            return allowed.nonzero()[0]

    def build(embeddings, rows):
        built.append(threading.current_thread())
        return Everything()

    monkeypatch.setattr(faiss_index.SlotIndex, "build", build)
    with serving(model) as address, client(address) as api:
        built.clear()
        api.put("/api/slot", json={"id": "card", "slot": "bottom"}).raise_for_status()
        api.get("/api/recommend?item=007&slot=bottom").raise_for_status()
    assert built
    assert loops[0] not in built


def test_a_file_that_a_reader_holds_is_replaced_a_moment_later(model, shop, monkeypatch):
    refusals, replace = [PermissionError()] * 3, Path.replace

    def as_on_windows(draft, target):
        if target.name == "current" and refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    index(shop_rows(shop)[:30], model, source=model)
    assert (len(Stylist.load(model).items()), refusals) == (30, [])
