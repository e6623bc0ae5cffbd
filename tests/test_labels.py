"""The model-labelled set is whole, and keeps its held-out photos out of what is learned."""

import csv
from pathlib import Path

from goeswith.catalog.kinds import KIND_NUMBERS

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
