import json
import subprocess
import sys

import pytest
from helpers import as_options
from PIL import Image

from goeswith import Stylist, train
from goeswith.cli.output import print_table

IMPORTED = """
import sys
from goeswith.cli.main import main
try:
    main()
finally:
    print(*{"numpy", "torch", "transformers", "faiss", "fastapi", "PIL"} & set(sys.modules), file=sys.stderr)
"""


def imported(*arguments):
    command = [sys.executable, "-c", IMPORTED, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return set(done.stderr.splitlines()[-1].split())


def test_quick_commands_import_nothing_heavy(model, shop):
    assert imported("--help") == set()
    assert imported("outfit", model, "--item", "007") == {"numpy"}
    Stylist.load(model).correct("card", "bag")
    assert imported("recommend", model, "--item", "007") == {"numpy"}
    photo = next(shop.glob("photos/top-*"))
    Stylist.load(model).query(images=photo)  # Only the default encoder's captions are shipped.
    assert imported("recommend", model, "--text", "red tee", "--image", photo) == {"numpy", "PIL"}


def test_a_correction_of_another_model_needs_pytorch_only_once(sample, tmp_path):
    stylist = train(sample / "items.csv", sample / "outfits.csv", tmp_path, model="pop")
    stylist.correct("shoes-003", "bag")
    assert imported("recommend", tmp_path, "--item", "top-001") == {"numpy"}


def test_a_missing_argument_is_explained(cli):
    status, _, error = cli("check")
    assert (status, "CATALOG" in error) == (2, True)


def test_a_table_keeps_markup_as_text_and_aligns_wide_letters(capsys):
    print_table(("id", "title"), [("衬衫", "[red]a :smile:[/red]"), ("b", "x" * 300)])
    lines = capsys.readouterr().out.splitlines()
    assert lines == ["id    title", "衬衫  [red]a :smile:[/red]", "b     " + "x" * 300]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["recommend", "{}"], "say what to match"),
        (["recommend", "{}", "--item", "nope"], "no item 'nope'"),
        (["recommend", "{}", "--item", "blank"], "neither a photo nor text"),
        (["recommend", "{}", "--item", "007", "--slot", "sofa"], "not a slot"),
        (["recommend", "{}", "--item", "007", "-k", "0"], "1 or more"),
        (["recommend", "{}", "--image", "{}/current"], "current: the file is not a photo"),
        (["recommend", "{}/versions", "--item", "007"], "not a model folder"),
        (["sketch", "{}", "--item", "007", "--out", "a.txt"], ".png"),
        (["export", "{}", "--out", "a.doc"], ".parquet"),
        (["check", "{}/absent.csv"], "absent.csv: cannot be read"),
        (["recommend", "{}", "--item", "007", "--html", "."], "left alone"),
        (["models", "gpt"], "choose from"),
    ],
)
def test_bad_input_exits_2_with_the_cause(cli, trained, arguments, message):
    status, out, error = cli(*(each.format(trained) for each in arguments))
    assert (status, out, message in error) == (2, "", True)


def test_the_demo_writes_a_labelled_gallery_and_a_model_that_answers(cli, tmp_path):
    status, out, _ = cli(
        "demo", "--out", tmp_path, *as_options({"size": 16, "epochs": 1, "batch_size": 64})
    )
    assert (status, f" serve {tmp_path}" in out) == (0, True)
    page = (tmp_path / "gallery.html").read_text()
    assert ("Synthetic sample" in page, page.count('class="sketch"')) == (True, 12)
    model, top = tmp_path / "model", next(tmp_path.glob("sample/photos/top-*"))
    assert cli("sketch", model, "--image", top, "--out", tmp_path / "sketch.png")[0] == 0
    assert Image.open(tmp_path / "sketch.png").size == (384, 384)
    look = json.loads(cli("outfit", model, "--image", top, "--json")[1])["outfits"][0]
    assert [item["slot"] for item in look["items"]] == ["top", "bottom", "shoes"]


def test_models_explains_every_setting(cli):
    assert "Passes over the training pairs" in cli("models", "atgcm")[1]
