"""Folders that released versions wrote must open whole. Never rewrite these fixtures."""

import json
import shutil
from pathlib import Path

import pytest

from goeswith import InputError, Stylist, index
from goeswith.store.user_data import UserData

FIXTURES = Path(__file__).parent / "fixtures" / "format-1"


@pytest.mark.parametrize(("number", "name"), [(1, "default"), (1, "atgcm"), (2, "default")])
def test_each_format_gives_the_answers_that_it_gave(number, name):
    fixtures = FIXTURES.with_name(f"format-{number}")
    stylist = Stylist.load(fixtures / name)
    expected = json.loads((fixtures / "answers.json").read_text())[name]
    # Stored vectors answer for an id; the stored network answers for text.
    for key, query in (("item", {"items": "top-001"}), ("text", {"texts": "red blouse"})):
        found = {
            result["id"]: result["score"]
            for result in stylist.recommend(**query, slot="bottom", k=50)
        }
        assert found == pytest.approx(expected[key], abs=0.02)
    assert stylist.encoded.thumbnails[0].startswith(b"\xff\xd8")


def test_format_1_keeps_rules_looks_and_corrections():
    stylist = Stylist.load(FIXTURES / "default")
    assert [rule.kind for rule in stylist.rules.rules] == ["prefer", "never"]
    assert stylist.recommend(texts="red blouse", slot="bottom", where="color=black")[0]["rules"]
    assert stylist.recommend(texts="red blouse", slot="bottom", where="color=green") == []
    assert stylist.items_in(stylist.query("shoes-003"))[0]["slot"] == "accessory"
    assert list(UserData(FIXTURES / "default").saved.all().values()) == [
        {"name": "Friday", "items": ["top-001", "bottom-002"], "number": 1}
    ]


@pytest.mark.parametrize("name", ["default", "atgcm"])
def test_format_1_is_published_as_format_2_with_nothing_changed(name, tmp_path):
    folder = shutil.copytree(FIXTURES / name, tmp_path / name)
    before = Stylist.load(folder)
    before.save(folder)
    after = Stylist.load(folder)
    config = json.loads((folder / "versions" / after.version / "config.json").read_text())
    assert config["format_version"] == 2
    for query in ({"items": "top-001"}, {"texts": "red blouse"}):
        assert after.recommend(**query, k=50) == before.recommend(**query, k=50)
    assert after.encoded.corrections == before.encoded.corrections


def test_format_1_keeps_its_history_through_a_cut_off_export(tmp_path):
    folder = shutil.copytree(FIXTURES / "default", tmp_path / "model")
    before = Stylist.load(folder)
    rows = [before.encoded.catalog.item(row) for row in range(len(before.encoded.catalog))]
    index(rows[:3], folder, source=folder)
    after = index(rows, folder, source=folder)
    assert before.encoded.features["company"].any()
    for name in ("company", "styled"):
        assert (after.encoded.features[name] == before.encoded.features[name]).all()
    assert (after.rules, after.encoded.corrections) == (before.rules, before.encoded.corrections)


def test_format_1_keeps_the_encoders_that_it_was_trained_with():
    spec = Stylist.load(FIXTURES / "encoders").trained.spec
    assert (spec.photo_encoder.patches, spec.photo_encoder.revision[:7]) == ("merged", "7fd15f0")
    assert (spec.text_encoder.name[-16:], spec.text_encoder.max_tokens) == ("all-MiniLM-L6-v2", 64)


def test_format_2_keeps_what_its_user_made():
    stylist = Stylist.load(FIXTURES.with_name("format-2") / "default")
    assert [rule.kind for rule in stylist.rules.rules] == ["prefer", "never"]
    assert stylist.items("id=shoes-003")[0]["warmth"] == 0.9
    assert [look["name"] for look in stylist.user.saved.all().values()] == ["Friday"]
    assert stylist.user.opinions() == [(["top-015", "bottom-010"], False)]
    offered = [match["id"] for match in stylist.recommend("top-028", slot="bottom", k=50)]
    assert (offered[0], "bottom-008" in offered) == ("bottom-005", False)


def test_format_1_follows_a_wish_by_its_titles_and_says_that_it_knows_no_weather():
    stylist = Stylist.load(FIXTURES / "default")
    for like, title in (("green shorts", "green shorts"), ("green, no shorts", "green jeans")):
        best = stylist.recommend("top-001", slot="bottom", like=like)[0]
        assert (best["title"], best["reasons"][0]) == (title, "as wished")
    with pytest.raises(InputError, match="index it again"):
        stylist.recommend("top-001", occasion="freezing")
