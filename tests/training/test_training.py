"""The default model, the loop, and what must never be learned from."""

import json

import numpy as np
import pytest
import torch
from accelerate.state import AcceleratorState
from helpers import read_rows, weights, write_rows

from goeswith import Catalog, InputError, hardware, train
from goeswith.attributes import history
from goeswith.catalog.splits import OutfitRows
from goeswith.training.checkpoint import Checkpoint, TrainingLog
from goeswith.training.networks.layers.prior import RIDGE, Prior
from goeswith.training.validation import Validation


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
    assert (first.encoded.embeddings.candidate == again.encoded.embeddings.candidate).all()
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
        sample / "items.csv",
        sample / "outfits.csv",
        settings=tiny | {"epochs": 9, "patience": 2, "sketch_size": 16},
    ).trained
    history = json.loads(trained.files["history.json"])
    assert (len(history["epochs"]), history["best_epoch"]) == (6, 4)
    assert torch.equal(trained.network.heads.query.weight, seen[3])
    assert {"curves.png", "templates/epoch-006.jpg"} <= set(trained.files)


def test_the_prior_marks_down_neither_new_items_nor_styled_ones():
    prior, slots = Prior(1), torch.zeros(3, dtype=torch.long)
    features, styled = torch.tensor([[1.0], [2], [3]]), torch.tensor([1.0, 2, 8])
    prior.fit(features, slots, styled)
    slope = np.log(8) / (2 + RIDGE)
    assert prior(features, slots, styled).tolist() == pytest.approx([-slope, 0, slope + np.log(4)])
    assert prior(features, slots, 0 * styled).tolist() == pytest.approx([-slope, 0, slope])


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
        ({"epochs": 0}, "epochs=0: .*greater than or equal to 1"),
        ({"dropout": "nan"}, "dropout=nan"),
    ],
)
def test_a_bad_setting_is_explained(sample, settings, message):
    with pytest.raises(InputError, match=message):
        train(sample / "items.csv", sample / "outfits.csv", settings=settings)


@pytest.mark.parametrize(
    "changes",
    [
        {"heads": 2},
        {"template": False},
        {"template_text": False},
        {"photo_encoder": "none"},
        {"photo_encoder": "none", "text_encoder": "none"},
    ],
)
def test_the_default_model_is_the_same_in_numpy_and_pytorch(shop, tiny, changes):
    stylist = train(
        shop / "items.csv", shop / "outfits.csv", settings=tiny | changes, start_from="none"
    )
    by_torch = stylist.trained.network.encode(stylist.encoded.features)
    for name, array in stylist.encoded.embeddings.arrays().items():
        assert np.allclose(array, getattr(by_torch, name), rtol=2e-3, atol=2e-4)


def test_company_is_the_same_by_either_eigensolver(monkeypatch):
    looks = np.random.default_rng(0).integers(300, size=(2000, 2)) + np.array([0, 300])
    catalog = Catalog({"id": list(map(str, range(600)))})
    outfit_rows, products = OutfitRows(looks.tolist(), ["train"] * 2000, 600), []
    for dense_up_to in (1000, 200):
        monkeypatch.setattr(history, "DENSE_UP_TO", dense_up_to)
        found = history.ItemHistory.of(catalog.keys, outfit_rows, True).features(catalog)["company"]
        products.append(found.astype(float) @ found.T)
    assert np.allclose(*products, atol=0.02)
    assert products[0][tuple(looks.T)].mean() > 5 * abs(products[0][:300, 300:].mean())


def test_a_resumed_optimiser_is_laid_out_like_its_weights(tmp_path):
    def parts():
        network = torch.nn.Conv2d(3, 4, 2).to(memory_format=torch.channels_last)
        return network, torch.optim.AdamW(network.parameters())

    (network, optimizer), (again, resumed) = parts(), parts()
    network(torch.rand(1, 3, 4, 4)).sum().backward()
    optimizer.step()
    Checkpoint(tmp_path / "state", "").save(network, optimizer, TrainingLog())
    Checkpoint(tmp_path / "state", "").restore(again, resumed)
    for name in ("exp_avg", "exp_avg_sq"):
        restored = resumed.state[again.weight][name]
        assert restored.stride() == again.weight.stride()
        assert torch.equal(restored, optimizer.state[network.weight][name])


def test_a_launchers_fp16_is_ignored(sample, tiny, monkeypatch):
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "fp16")
    AcceleratorState._reset_state()
    train(sample / "items.csv", sample / "outfits.csv", settings=tiny | {"epochs": 1})
    assert AcceleratorState().mixed_precision == "no"


def test_mps_gets_channels_first():
    layouts = [hardware.convolution_layout(torch.device(name)) for name in ("mps", "cuda")]
    assert layouts == [torch.contiguous_format, torch.channels_last]
