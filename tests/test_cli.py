import json
import subprocess
import sys

import pytest
from helpers import as_options
from PIL import Image

IMPORTED = """
import sys
from goeswith.cli.main import main
try:
    main()
finally:
    print(*{"numpy", "torch", "transformers", "faiss", "fastapi", "PIL"} & set(sys.modules), file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("command", "imports"), [("--help", ""), ("recommend", "numpy"), ("outfit", "numpy")]
)
def test_quick_commands_import_nothing_heavy(trained, command, imports):
    asked = [trained, "--item", "007"] if imports else []
    done = subprocess.run(
        [sys.executable, "-c", IMPORTED, command, *asked],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stderr.strip() == imports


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
