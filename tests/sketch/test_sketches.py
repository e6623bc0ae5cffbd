"""The template's modes, the ideas, and what the shipped generator draws."""

from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import TITLES, of_titles, photo
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from goeswith import InputError, Stylist, index
from goeswith.attributes.style import NAMES
from goeswith.catalog.kinds import KIND_NUMBERS
from goeswith.catalog.slots import SLOTS
from goeswith.models.sketcher import space
from goeswith.query.move import Move
from goeswith.sketch import outline
from goeswith.sketch.examples import Examples
from goeswith.sketch.template import Template
from goeswith.store.contents import starter
from goeswith.training.networks.layers.template import Template as Mixture

SHIRT = "white dress shirt"


@pytest.fixture(scope="module")
def wardrobe(offline):
    return of_titles(TITLES, offline)


def cloth(picture):
    return abs(np.asarray(picture).astype(int) - outline.GROUND).max(2) > 60


def test_the_template_keeps_two_right_answers_apart():
    """Partners lie at both ends, and so their average is the one mode that is never right."""
    torch.manual_seed(0)
    ends = torch.tensor([-12.0, 0, 12]).repeat_interleave(60)
    places, slots = torch.randn(180, 4) + ends[:, None], torch.ones(180, dtype=torch.long)
    template = Mixture(4, 0, 8, 0)
    template.fit(places, slots)
    optimizer, is_partner = torch.optim.Adam(template.parameters(), 0.02), ends != 0
    for _ in range(60):
        code = template.code(torch.ones(180, 4), torch.ones(180, 0), 0 * slots)
        match = template.match(places, slots)
        optimizer.zero_grad()
        template.surprise(code, match, slots)[is_partner].mean().backward()
        optimizer.step()
    scores = (code * match).sum(1)
    assert scores[is_partner].min() > scores[~is_partner].max()
    shares = (template(code[:1], 1)[0][0] + template.log_shares[1]).softmax(0)
    sides = template.modes[1].mean(1)
    assert [shares[side * sides > 6].sum().item() for side in (-1, 1)] == pytest.approx(
        [0.5, 0.5], abs=0.1
    )


def jeans(seed, count=40):
    photos = np.random.default_rng(seed).normal(0, 0.02, (count, 768)).astype(np.float32)
    codes = {trait: np.zeros(count, int) for trait in NAMES}
    return Examples(codes | {"kind": np.full(count, KIND_NUMBERS["jeans"])}, photos)


@given(seed=st.integers(0, 99))
def test_a_mode_takes_after_its_matches_and_not_after_their_backdrop(seed):
    sample, label = jeans(seed), (KIND_NUMBERS["jeans"], 0)

    def features(backdrop, rows):
        whole = Examples(sample.codes, sample.photos + backdrop)
        matches = Examples({t: own[rows] for t, own in whole.codes.items()}, whole.photos[rows])
        return Template.of(1, [label], matches, whole, Move()).modes[0].features

    assert features(jeans(seed + 1).photos[0], [0]) == pytest.approx(features(0, [0]), abs=1e-3)
    apart = space.shift_of(sample.photos[0] - sample.photos[1])
    assert np.corrcoef(features(0, [0]) - features(0, [1]), apart)[0, 1] > 0.9


def test_a_wish_moves_every_mode_and_what_lies_there_is_nearest():
    sample, striped = jeans(0), NAMES["pattern"].index("striped")
    move = Move({"pattern": [striped]}, (), starter().spec.photo_encoder)
    labels = [(KIND_NUMBERS[kind], 0) for kind in ("jeans", "skirt")]
    before, after = (Template.of(1, labels, sample, sample, each).modes for each in (Move(), move))
    back = np.linalg.pinv(space.net().weights["basis"])
    for unmoved, moved in zip(before, after, strict=True):
        photos = np.stack([unmoved.features @ back, np.zeros(768), moved.features @ back])
        assert move.remoteness(photos, {"pattern": np.ones(3)}) == pytest.approx([1, 0.5, 0])
        assert move.remoteness(photos, {"pattern": np.array([0, 1, 1])})[0] == 0


def test_ideas_are_distinct_and_the_first_is_the_best_match(wardrobe):
    kinds = {item["id"]: item["kind"] for item in wardrobe.items()}
    for top in TITLES[:6]:
        ideas = wardrobe.ideas(top)
        assert len({idea["text"] for idea in ideas}) == 3
        assert len({idea["kind"] for idea in ideas}) > 1
        assert ideas[0]["kind"] == kinds[wardrobe.recommend(top, slot="bottom")[0]["id"]]
        for idea in ideas:
            assert kinds[wardrobe.recommend(top, like=idea["text"])[0]["id"]].endswith(idea["kind"])


def test_the_ideas_for_one_wish_are_its_narrower_kinds(wardrobe):
    ideas = wardrobe.ideas(SHIRT, like="a green skirt")
    assert len({idea["kind"] for idea in ideas}) == 3
    assert {(idea["color"], idea["kind"].split()[-1]) for idea in ideas} == {("green", "skirt")}


def test_what_the_catalogue_lacks_is_imagined(offline):
    stylist = of_titles(["men's wool sweater", "linen tank top"], offline)
    warm, light = (stylist.ideas(top, k=6) for top in stylist.encoded.catalog.ids)
    assert not [idea for idea in warm if idea["kind"].endswith(("shorts", "skirt"))]
    assert any(idea["kind"].endswith("shorts") for idea in light)
    dressy = stylist.ideas(texts="silk blouse", slot="dress", k=6)
    assert "sari" not in [idea["kind"] for idea in dressy]
    wished = stylist.ideas(texts="grey hoodie", like="a red dress")
    assert all(idea["kind"].endswith("dress") for idea in wished)
    for slot in SLOTS[1:-1]:
        assert 0.02 < cloth(stylist.sketch("linen tank top", slot=slot, like="black")).mean() < 0.7


@pytest.mark.parametrize(("color", "channel"), [("red", 0), ("green", 1), ("blue", 2)])
def test_a_sketch_has_the_wished_colour(wardrobe, color, channel):
    picture = wardrobe.sketch(SHIRT, like=f"a {color} skirt")
    assert np.asarray(picture)[cloth(picture)].mean(0).argmax() == channel


def test_a_sketch_has_the_wished_shape(wardrobe):
    def shape(kind):
        """Its height over its width, and the pieces that a cut near its hem goes through."""
        mask = cloth(wardrobe.sketch(SHIRT, like=f"black {kind}"))
        rows, columns = np.nonzero(mask)
        cut = mask[int(rows.max() - 0.1 * np.ptp(rows))].astype(int)
        return np.ptp(rows) / np.ptp(columns), int((np.diff(cut) == 1).sum())

    (long, legs), (_, panels), (short, _) = map(shape, ("jeans", "long skirt", "shorts"))
    assert (long > 2, legs, panels, short < 1.2) == (True, 2, 1, True)


def test_the_command_draws_ideas_side_by_side_and_a_seed_varies_them(cli, offline, tmp_path):
    of_titles(TITLES, offline, tmp_path / "model")

    def drawn(*options):
        asked = "sketch", tmp_path / "model", "--item", SHIRT, "--out", tmp_path / "a.png"
        assert cli(*asked, *options)[0] == 0
        return np.asarray(Image.open(tmp_path / "a.png"))

    one, three = drawn(), np.hsplit(drawn("-k", 3), 3)
    assert (one == three[0]).all()
    assert (drawn("--seed", 1) == drawn("--seed", 1)).all()
    alike = np.hsplit(drawn("-k", 2, "--like", "red jeans"), 2)
    assert len({each.tobytes() for each in (*three, drawn("--seed", 1), *alike)}) == 6


def test_no_sketch_shows_a_photo_or_tells_of_an_unpublished_item(offline, write):
    rows = [{"id": SHIRT, "title": SHIRT}, {"id": "a", "title": "black jeans"}]
    rows += [{"id": "b", "title": "pink skirt", "published": "no"}]
    magenta = {"image": str(write("magenta.png", photo((255, 0, 255))))}
    stylist = index([row | magenta for row in rows], source=offline)
    assert "pink" not in [idea["color"] for idea in stylist.ideas(SHIRT, k=12)]
    red, green, _ = np.asarray(stylist.sketch(SHIRT, k=3)).astype(int).T
    assert (red - green).max() < 100


def test_a_folder_of_format_1_sketches_what_it_recommends():
    stylist = Stylist.load(Path(__file__).parents[1] / "fixtures" / "format-1" / "default")
    best = stylist.recommend("top-001", slot="bottom")[0]
    assert set(stylist.ideas("top-001")[0]["text"].split()) <= set(best["title"].split())
    assert stylist.sketch("top-001").size == (384, 384)


def test_what_is_no_garment_has_no_sketch(wardrobe):
    with pytest.raises(InputError, match="only a garment"):
        wardrobe.sketch("enamel mug")


def test_the_weights_are_small():
    assert space.WEIGHTS.stat().st_size < 15_000_000
