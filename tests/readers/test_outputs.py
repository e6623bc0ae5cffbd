"""A command replaces its own earlier output in silence, and nothing else."""

import shutil

import pytest
from helpers import photo


@pytest.fixture
def commands(trained, write):
    pairs = write("pairs.csv", "query,candidate\n007,red bag\n")
    return {
        "export": ["export", trained, "-k", 1, "--out"],
        "score": ["score", trained, pairs, "--out"],
        "sketch": ["sketch", trained, "--item", "007", "--out"],
        "recommend": ["recommend", trained, "--item", "007", "--html"],
        "outfit": ["outfit", trained, "--item", "007", "--html"],
    }


@pytest.mark.parametrize(
    ("command", "suffix"),
    [
        *((name, s) for name in ("export", "score") for s in ("csv", "tsv", "jsonl", "parquet")),
        *(("sketch", suffix) for suffix in ("png", "jpg", "webp")),
        ("recommend", "html"),
        ("outfit", "html"),
    ],
)
def test_only_an_earlier_output_is_replaced(command, suffix, commands, cli, shop, write, tmp_path):
    out = tmp_path / f"out.{suffix}"
    assert [cli(*commands[command], out)[0] for _ in range(2)] == [0, 0]
    mine = [(shop / name).read_bytes() for name in ("items.csv", "outfits.csv")]
    for content in (*mine, photo(), photo(kind="JPEG"), b'{"id": "a"}\n', b"<title>Shop</title>"):
        status, _, error = cli(*commands[command], write(out.name, content))
        assert (status, "left alone" in error, out.read_bytes()) == (2, True, content)


def test_scores_and_exports_are_different_kinds(commands, cli, tmp_path):
    for first, second in (("export", "score"), ("score", "export")):
        assert cli(*commands[first], tmp_path / f"{first}.csv")[0] == 0
        assert cli(*commands[second], tmp_path / f"{first}.csv")[0] == 2
    assert cli(*commands["score"], tmp_path / "pairs.csv")[0] == 2


def test_a_sketch_does_not_replace_its_query(commands, cli, trained, tmp_path):
    cli(*commands["sketch"], tmp_path / "a.png")
    copy = shutil.copy(tmp_path / "a.png", tmp_path / "b.png")
    status, _, error = cli("sketch", trained, "--image", copy, "--out", copy)
    assert (status, "this is the query" in error) == (2, True)


def test_a_folder_is_no_output(commands, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert [cli(*command, ".")[0] for command in commands.values()] == [2] * 5
