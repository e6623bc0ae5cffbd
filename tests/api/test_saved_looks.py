"""Saved looks through Python, and the server as no more than a caller of it."""

import ast
from pathlib import Path

import pytest
from helpers import client, ids, serving

import goeswith.web
from goeswith import InputError, Stylist


def test_a_look_is_saved_changed_listed_deleted_and_brought_back(model):
    stylist = Stylist.load(model)
    friday = stylist.save_look(["007", "red bag"], "Friday")["id"]
    other = stylist.save_look(["red dress", "red bag"])["id"]
    assert stylist.save_look(["red bag", "007"], "Friday")["action"] is None
    stylist.save_look(["007", "red dress"], "Monday", replace=friday)
    assert ids(stylist.saved_looks()) == [other, friday]
    [look] = Stylist.load(model).saved_looks(1, 5)
    assert (look["name"], ids(look["items"])) == ("Monday", ["007", "red dress"])
    deletion = stylist.delete_look(other)
    assert ids(stylist.saved_looks()) == [friday]
    stylist.undo(deletion["action"])
    stylist.like(["007", "red bag"], False)
    with serving(model) as address, client(address) as api:
        assert api.get("/api/looks").json() == {"total": 2, "looks": stylist.saved_looks()}
        assert api.get("/api/opinions").json()["opinions"] == stylist.opinions()
    assert [each["liked"] for each in stylist.opinions()] == [False]


@pytest.mark.parametrize(
    "call",
    [
        lambda stylist: stylist.save_look(["007"]),
        lambda stylist: stylist.save_look(["007", "red bag"], ["Friday"]),
        lambda stylist: stylist.save_look(["007", "red bag"], "x" * 201),
        lambda stylist: stylist.save_look(["007", "red bag"], replace="nothing"),
        lambda stylist: stylist.delete_look("nothing"),
        lambda stylist: stylist.saved_looks(-1),
    ],
)
def test_bad_input_is_refused_and_saves_nothing(model, call):
    with pytest.raises(InputError):
        call(Stylist.load(model))
    assert Stylist.load(model).saved_looks() == []


def test_the_server_reaches_into_no_stylist():
    inner = {"ranker", "encoded", "stored", "trained", "user", "verdicts", "product_looks"}
    trees = [ast.parse(p.read_bytes()) for p in Path(goeswith.web.__file__).parent.glob("*.py")]
    used = {n.attr for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Attribute)}
    assert "recommend" in used
    assert not used & inner


def test_a_changed_look_keeps_its_name_unless_it_is_given_one(model):
    stylist = Stylist.load(model)
    look = stylist.save_look(["007", "red bag"], "Friday")["id"]
    stylist.save_look(["007", "red dress"], replace=look)
    assert stylist.saved_looks()[0]["name"] == "Friday"
    stylist.save_look(["007", "red dress"], "", replace=look)
    assert stylist.saved_looks()[0]["name"] == ""


def test_saying_the_same_twice_leaves_one_thing_to_undo(model):
    stylist = Stylist.load(model)
    for _ in range(2):
        retired = stylist.correct("red bag", fields={"published": "no"})
        disliked = stylist.like(["007", "red dress"], False)
    assert (retired["action"], disliked["action"]) == (None, None)
    stylist.undo()
    stylist.undo()
    assert (stylist.opinions(), stylist.items("id=red bag")[0]["published"]) == ([], True)
