"""The default model, the loop, and what must never be learned from."""

import json

import numpy as np
import pytest
import torch
from helpers import items_of, read_rows, write_rows

from goeswith import InputError, train
from goeswith.encoders import merging
from goeswith.encoders.pretrained import photo_encoder
from goeswith.models.base import as_items
from goeswith.models.nets.prior import RIDGE, Prior
from goeswith.training.validation import Validation


def weights(stylist):
    return stylist.trained.files["weights.safetensors"]


def variant(sample, tmp_path, change):
    items = [item | {"image": sample / item["image"]} for item in read_rows(sample / "items.csv")]
    return write_rows(tmp_path / "items.csv", [item | change(n) for n, item in enumerate(items)])


NO_TEXT, NO_PHOTO = {"title": "", "category": "", "color": ""}, {"image": ""}


@pytest.mark.parametrize(
    "change",
    [lambda n: NO_TEXT, lambda n: NO_PHOTO, lambda n: (NO_TEXT, NO_PHOTO, {})[n % 3]],
    ids=["photos", "text", "a mix"],
)
def test_the_default_model_needs_only_a_photo_or_text(sample, tiny, tmp_path, change):
    stylist = train(
        variant(sample, tmp_path, change), sample / "outfits.csv", settings=tiny | {"epochs": 12}
    )
    assert stylist.evaluate()["auc"] > 0.7


def test_a_seed_repeats_and_test_rows_teach_nothing(sample, tiny, tmp_path):
    outfits = read_rows(sample / "outfits.csv")
    without_test = write_rows(
        tmp_path / "outfits.csv", [row for row in outfits if row["split"] != "test"]
    )
    first = train(sample / "items.csv", sample / "outfits.csv", settings=tiny)
    again = train(sample / "items.csv", without_test, settings=tiny)
    assert weights(first) == weights(again)
    assert (first.shelf.codes.candidate == again.shelf.codes.candidate).all()
    assert weights(first) != weights(
        train(sample / "items.csv", without_test, settings=tiny, seed=1)
    )


def test_ids_and_unknown_columns_are_no_features(sample, tiny, tmp_path):
    original = train(sample / "items.csv", sample / "outfits.csv", settings=tiny)
    for path in (
        variant(sample, tmp_path, lambda n: {"note": f"word{n % 7}"}),
        sample / "outfits.csv",
    ):
        rows = [
            {k: v if k == "image" else v.replace("-0", "-9") for k, v in row.items()}
            for row in read_rows(path)
        ]
        write_rows(tmp_path / path.name, rows)
    assert weights(
        train(tmp_path / "items.csv", tmp_path / "outfits.csv", settings=tiny)
    ) == weights(original)


def test_training_stops_early_and_keeps_the_best_epoch(sample, tiny, monkeypatch):
    aucs, seen = iter([0.5, 0.6, 0.7, 0.9, 0.8, 0.8]), []

    def scripted(self, model, features):
        seen.append(model.heads.query.weight.clone())
        return next(aucs)

    monkeypatch.setattr(Validation, "auc", scripted)
    trained = train(
        sample / "items.csv", sample / "outfits.csv", settings=tiny | {"epochs": 9, "patience": 2}
    ).trained
    history = json.loads(trained.files["history.json"])
    assert (len(history["epochs"]), history["best_epoch"]) == (6, 4)
    assert torch.equal(trained.network.heads.query.weight, seen[3])
    assert {"curves.png", "templates/epoch-006.jpg"} <= set(trained.files)


def test_the_template_block_is_the_sketched_template_against_the_candidate(stylist):
    network, shelf = stylist.trained.network, stylist.shelf
    top = items_of(stylist, slot="top")[0]
    result = next(each for each in stylist.recommend(top, slot="bottom") if each["has_photo"])
    rows = [shelf.catalog.row(top), shelf.catalog.row(result["id"])]
    drawn = []
    with network.sketcher.register_forward_pre_hook(lambda _, given: drawn.append(given[0])):
        stylist.sketch(top, slot="bottom")
    items = as_items(shelf.features, rows[1:], network.device)
    features = network.features(items).split([network.photo.width, network.sentence.width], 1)
    share = drawn[0][0] @ network.template.place(features, items["slot"])[0]
    assert share.item() == pytest.approx(result["shares"]["template"], abs=5e-3)


def test_the_prior_counts_outfits_and_does_not_bury_new_items():
    prior, slots = Prior(1), torch.zeros(3, dtype=torch.long)
    features, styled = torch.tensor([[1.0], [2], [3]]), torch.tensor([1.0, 2, 8])
    prior.fit(features, slots, styled)
    assert prior(features, slots, styled).exp().tolist() == pytest.approx([0.5, 1, 4])
    slope = np.log(8) / (2 + RIDGE)
    assert prior(features, slots, 0 * styled).tolist() == pytest.approx([-slope, 0, slope])


def test_merging_nothing_is_siglips_own_forward_pass(tiny, monkeypatch):
    pixels = list(np.random.default_rng(0).integers(256, size=(2, 3, 32, 32), dtype=np.uint8))
    whole = photo_encoder(tiny["photo_encoder"], False)(pixels)
    monkeypatch.setattr(merging, "KEPT", (1,))
    assert photo_encoder(tiny["photo_encoder"], True)(pixels) == pytest.approx(whole, abs=2e-2)


def test_merging_averages_alike_tokens_by_their_size():
    tokens, sizes = (
        torch.tensor([[[1.0, 0], [4, 0], [0, 1], [-1, 1]]]),
        torch.tensor([[[2.0], [1], [1], [1]]]),
    )
    merged, merged_sizes = merging.merge(tokens, sizes, tokens, 1)
    assert merged.tolist() == [[[0, 1], [2, 0], [-1, 1]]]
    assert merged_sizes.flatten().tolist() == [1, 3, 1]


def test_starting_from_a_model_is_said_on_the_card(shop, trained, stylist, tmp_path):
    files = shop / "items.csv", shop / "outfits.csv"
    child = train(
        *files, tmp_path / "child", start_from=trained, settings={"epochs": 1, "learning_rate": 0}
    )
    assert torch.equal(
        child.trained.network.heads.query.weight, stylist.trained.network.heads.query.weight
    )
    assert (
        "| Started from | model |" in next(tmp_path.glob("child/versions/*/README.md")).read_text()
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epoch": 1}, r"epochs\?"),
        ({"epochs": 0}, "whole number from 1"),
        ({"dropout": "nan"}, "from 0 to 0.9"),
    ],
)
def test_a_bad_setting_is_explained(sample, settings, message):
    with pytest.raises(InputError, match=message):
        train(sample / "items.csv", sample / "outfits.csv", settings=settings)
