"""The bfloat16 paths, emulated where the hardware lacks them."""

import shutil

import numpy as np
import pytest

from goeswith import hardware, train
from goeswith.encoders.pretrained import PhotoEncoder


@pytest.mark.parametrize("merge", [True, False])
def test_photo_vectors_stay_close_to_float32(merge, tiny, tmp_path, monkeypatch):
    pixels, found = (
        list(np.random.default_rng(0).integers(256, size=(3, 3, 32, 32), dtype=np.uint8)),
        [],
    )
    for has_it in (False, True):
        monkeypatch.setattr(hardware, "has_bfloat16", lambda _, has_it=has_it: has_it)
        folder = shutil.copytree(tiny["photo_encoder"], tmp_path / str(has_it))
        found.append(PhotoEncoder(str(folder), merge)(pixels).astype(float))
    assert (found[0] != found[1]).any()
    assert (found[0] * found[1]).sum(1).min() > (
        0.97 if merge else 0.999
    )  # Rounding can swap a merge.


@pytest.mark.parametrize("name", ["atgcm", "atgcm-pix2pix", "atgcm-cyclegan", "farm", "bpr-dae"])
def test_pixel_models_train_in_mixed_precision(name, sample, write, monkeypatch):
    monkeypatch.setattr(hardware, "has_bfloat16", lambda _: True)
    rules = write("rules.toml", '[[prefer]]\ntop = "red"\nbottom = "black"\n')
    settings = {"size": 16, "width": 2, "latent": 8, "negatives": 2, "epochs": 1, "batch_size": 12}
    stylist = train(
        sample / "items.csv", sample / "outfits.csv", model=name, rules=rules, settings=settings
    )
    assert stylist.trained.facts["stopped"] == ""
    assert np.isfinite(stylist.shelf.codes.query).all()
