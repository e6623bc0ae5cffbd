"""Warnings are part of the result, in Python, on the command line and from the server."""

import json
import pickle

import pytest
from helpers import TITLES, client, of_titles, serving

TOP = "white t-shirt"
NEAREST = "Nothing on offer is quite 'a yellow skirt'; these are the nearest."


@pytest.fixture(scope="module")
def wardrobe(offline, tmp_path_factory):
    return of_titles(TITLES, offline, tmp_path_factory.mktemp("notes"))


@pytest.mark.parametrize("question", ["recommend", "outfit"])
def test_an_unmet_wish_is_told_in_the_same_words_everywhere(wardrobe, cli, question):
    found = getattr(wardrobe, question)(TOP, like="a yellow skirt")
    assert NEAREST in found.notes
    assert pickle.loads(pickle.dumps(found)).notes == found.notes
    asked = question, wardrobe.folder, "--item", TOP, "--like", "a yellow skirt"
    _, out, said = cli(*asked, "--json")
    assert json.loads(out)["notes"] == found.notes
    assert said.count(NEAREST) == 1
    with serving(wardrobe.folder) as address, client(address) as api:
        answer = api.get(f"/api/{question}", params={"item": TOP, "like": "a yellow skirt"})
    assert answer.json()["notes"] == found.notes


def test_a_plain_answer_has_no_notes(wardrobe, cli):
    assert wardrobe.recommend(TOP).notes == []
    assert "notes" not in wardrobe.capsule(5)
    assert list(json.loads(cli("recommend", wardrobe.folder, "--item", TOP, "--json")[1])) == [
        "results"
    ]


def test_an_empty_answer_says_why(wardrobe):
    for found in (wardrobe.recommend(TOP, where="color=teal"), wardrobe.outfit(where="color=teal")):
        assert found == []
        assert "teal" in found.notes[0]
        assert "is left" in found.notes[1]


def test_answers_that_are_dictionaries_have_notes_too(wardrobe):
    answers = (
        wardrobe.capsule(5, where="color!=teal"),
        wardrobe.worth(TOP, where="color!=teal"),
        wardrobe.judge([TOP, "blue jeans"], where="color!=teal"),
    )
    assert all("teal" in answer["notes"][0] for answer in answers)


@pytest.mark.parametrize("question", ["recommend", "outfit"])
def test_a_wish_for_a_slot_that_is_empty_says_so(offline, question):
    found = getattr(of_titles([TOP, "blue jeans"], offline), question)(TOP, like="a red bag")
    assert (found, found.notes) == ([], ["This catalogue has no item of the slot bag."])
