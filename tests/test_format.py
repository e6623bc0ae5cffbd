"""Folders that released versions wrote must open whole. Never rewrite these fixtures."""

import json
from pathlib import Path

import pytest

from goeswith import Stylist
from goeswith.stylist.user_data import UserData

FIXTURES = Path(__file__).parent / "fixtures" / "format-1"


@pytest.mark.parametrize("name", ["default", "atgcm"])
def test_format_1_gives_the_answers_that_it_gave(name):
    stylist = Stylist.load(FIXTURES / name)
    expected = json.loads((FIXTURES / "answers.json").read_text())[name]
    # Stored vectors answer for an id; the stored network answers for text.
    for key, query in (("item", {"items": "top-001"}), ("text", {"texts": "red blouse"})):
        found = {
            result["id"]: result["score"]
            for result in stylist.recommend(**query, slot="bottom", k=50)
        }
        assert found == pytest.approx(expected[key], abs=0.02)
    assert stylist.shelf.thumbnails[0].startswith(b"\xff\xd8")


def test_format_1_keeps_rules_looks_and_corrections():
    stylist = Stylist.load(FIXTURES / "default")
    assert [rule.kind for rule in stylist.rules.rules] == ["prefer", "never"]
    assert stylist.recommend(texts="red blouse", slot="bottom", where="color=black")[0]["rules"]
    assert stylist.recommend(texts="red blouse", slot="bottom", where="color=green") == []
    assert stylist.pieces(stylist.query("shoes-003"))[0]["slot"] == "accessory"
    assert list(UserData(FIXTURES / "default").looks().values()) == [
        {"name": "Friday", "items": ["top-001", "bottom-002"]}
    ]
