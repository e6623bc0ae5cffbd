"""The model-labelled set is whole, and keeps its held-out photos out of what is learned."""

import csv
from pathlib import Path

import numpy as np
import pytest
import torch

from goeswith.catalog.kinds import KIND_NUMBERS
from goeswith.looks.scale import agreement_of

FOLDER = Path(__file__).parents[1] / "labels"


def rows_of(name):
    with (FOLDER / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_no_held_out_photo_is_on_a_training_board_or_in_a_rated_look():
    items = rows_of("items")
    held_out = {row["key"] for row in items if row["split"] == "test"}
    boards = {row["board"] for name in ("pairs", "composed") for row in rows_of(name)}
    learned = {row["key"] for row in items if row["split"] == "train" or row["board"] in boards}
    learned.update(key for row in rows_of("looks") for key in row["keys"].split())
    assert len(held_out) > 500
    assert held_out.isdisjoint(learned)
    assert not any(key.startswith("fashionhow") for key in learned)


def test_its_kinds_are_ours_and_it_holds_nobody_elses_titles():
    items = rows_of("items")
    assert {row["kind"] for row in items} <= {*KIND_NUMBERS, "none", ""}
    assert {row["key"].partition("#")[0] for row in items if row["text"]} == {"written"}


def test_the_student_is_taught_the_harmony_that_looks_are_judged_by(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER.with_name("scripts"))
    from student.pairs import ENOUGH, harmony

    ratings = np.random.default_rng(0).normal(1, 2, (6, 6))
    taught = harmony(torch.tensor(ratings[None]), torch.tensor([[0, 1, 2, 3, -1, -1]]))
    assert taught.item() == pytest.approx(
        agreement_of(ratings - ENOUGH)[np.triu_indices(4, 1)].mean()
    )


def test_every_phrase_has_known_tags_and_a_label_for_each_word(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER.with_name("scripts"))
    from phrases import written

    for phrase in (phrases := written()):
        text, words, labels = phrase.labelled()
        assert len(words) == len(labels) > 0, text
        assert not any("|" in own or "]" in own for own, _ in phrase.parts), text
    assert len(phrases) > 10_000
