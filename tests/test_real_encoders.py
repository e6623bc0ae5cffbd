"""The real encoders, with the starter and with a released model, against pinned answers.

After rebuilding the starter, pin it anew:
    python tests/test_real_encoders.py > tests/fixtures/starter.json
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from goeswith import InputError, Stylist, hardware, index
from goeswith.demo.drawing import draw_garment
from goeswith.demo.sample import PALETTE

FIXTURES = Path(__file__).parent / "fixtures"
ANSWERS = FIXTURES / "starter.json"
NO_DOWNLOAD = 77
DRAWN = ["red t-shirt", "green sweater", "blue jeans", "black skirt", "beige shorts", "brown boots"]
TITLES = {"fr": "jupe rouge en laine", "ko": "검정 청바지", "en": "white linen trousers"}


def by_id(matches):
    return {match["id"]: match["score"] for match in matches}


def starter_answers(folder):
    rows = [{"id": key, "slot": "bottom", "title": title} for key, title in TITLES.items()]
    for name in DRAWN:
        color, kind = name.split()
        draw_garment(kind, PALETTE[color], False, np.random.default_rng(0)).save(
            folder / f"{name}.png"
        )
        rows.append({"id": name, "image": folder / f"{name}.png"})
    stylist = index(rows)
    photo = stylist.query(images=folder / "green sweater.png")
    queries = {"item": "red t-shirt", "photo": photo, "text": stylist.query(texts="silk blouse")}
    named = [stylist.items_in(stylist.query(name))[0] for name in DRAWN]
    return {
        "names": [f"{item['slot']} {item['color']}" for item in named],
        "scores": {key: by_id(stylist.recommend(query, k=9)) for key, query in queries.items()},
    }


def format_1_answers():
    stylist = Stylist.load(FIXTURES / "format-1" / "encoders")
    queries = {
        "item": {"items": "top-001"},
        "text": {"texts": "red blouse"},
        "long_text": {"texts": "a, " * 40 + "red wool blouse"},
        "photo": {"images": FIXTURES / "format-1" / "query.jpg"},
    }
    return {key: by_id(stylist.recommend(**q, slot="bottom", k=50)) for key, q in queries.items()}


def run(part):
    """In a process of its own, since the other tests are kept from the hub."""
    settings = os.environ | json.loads(os.environ["HUB_BEFORE_TESTS"])
    environment = {name: value for name, value in settings.items() if value is not None}
    done = subprocess.run(
        [sys.executable, __file__, part], env=environment, capture_output=True, check=False
    )
    if done.returncode == NO_DOWNLOAD:
        pytest.skip("the real encoders are not here, and cannot be downloaded")
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def test_the_starter_gives_its_pinned_answers():
    found, pinned = run("starter"), json.loads(ANSWERS.read_text())
    assert found["names"] == pinned["names"]
    for key, scores in pinned["scores"].items():
        # Integers round differently on other processors.
        assert found["scores"][key] == pytest.approx(scores, abs=0.3)


def test_format_1_answers_photos_and_texts_as_it_did():
    found = run("format-1")
    for key, scores in json.loads((FIXTURES / "format-1" / "encoders.json").read_text()).items():
        assert found[key] == pytest.approx(scores, abs=0.2 if key == "photo" else 0.01)


if __name__ == "__main__":
    hardware.has_bfloat16 = lambda _: False  # The answers were pinned in float32.
    try:
        with tempfile.TemporaryDirectory() as scratch:
            is_old = sys.argv[1:] == ["format-1"]
            answers = format_1_answers() if is_old else starter_answers(Path(scratch))
    except InputError as error:
        if "could not be downloaded" in str(error):
            sys.exit(NO_DOWNLOAD)
        raise
    print(json.dumps(answers, indent=1))
