"""Every way of running an encoder agrees, and other architectures work or are refused."""

import json
import logging
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
import tokenizers
import torch
import transformers
from helpers import shop_rows
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

from goeswith import InputError, Stylist, extras, hardware, train
from goeswith.attributes.captions import CAPTIONS
from goeswith.encoders import choice, hub, token_merge, torch_models, vectors
from goeswith.encoders.activation import gelu
from goeswith.encoders.base import fewer_positions
from goeswith.encoders.siglip import Int8Photos
from goeswith.encoders.spec import PhotoEncoderSpec, TextEncoderSpec
from goeswith.encoders.texts import OnnxCaptions, OnnxSentences
from goeswith.encoders.tokens import Tokens, UnigramTokens
from goeswith.encoders.torch_models import (
    TransformersCaptions,
    TransformersPhotos,
    TransformersTexts,
)
from goeswith.readers.photos import square_pixels

SHAPE = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
VISION = SHAPE | {"image_size": 32, "patch_size": 8}
PROCESSING = {"size": {"height": 32, "width": 32}, "image_mean": [0.5] * 3, "image_std": [0.5] * 3}
TEXTS = ["red blouse", "navy jeans , white sneakers and brown boots", "skirt"]


@pytest.fixture(autouse=True)
def float32(monkeypatch):
    monkeypatch.setattr(hardware, "has_bfloat16", lambda _: False)
    torch_models._shared.cache_clear()
    yield
    torch_models._shared.cache_clear()


@pytest.fixture
def photos(sample):
    return [path.read_bytes() for path in sorted(sample.glob("photos/*"))[::40]]


@pytest.fixture
def saved(tmp_path):
    def save(network, processing=("preprocessor_config.json", PROCESSING)):
        network.save_pretrained(tmp_path / "encoder")
        (tmp_path / "encoder" / processing[0]).write_text(json.dumps(processing[1]))
        return PhotoEncoderSpec(str(tmp_path / "encoder"))

    return save


def agreement(ours, theirs):
    """The least cosine, once the mean that all of a tiny encoder's vectors share is removed."""
    ours, theirs = (each.astype(float) - theirs.mean(0, float) for each in (ours, theirs))
    return ((ours * theirs).sum(1) / np.linalg.norm([ours, theirs], axis=2).prod(0)).min()


@pytest.mark.parametrize("patches", ["fewer", "all"])
def test_photos_agree_in_integers_float32_and_bfloat16(patches, tiny, photos, monkeypatch):
    spec = hub.pinned(PhotoEncoderSpec(tiny["photo_encoder"], patches=patches))
    exact, rounded = TransformersPhotos(spec)(photos), Int8Photos(spec)(photos)
    monkeypatch.setattr(hardware, "has_bfloat16", lambda _: True)
    for other in (rounded, TransformersPhotos(spec)(photos)):
        assert (other != exact).any()
        assert agreement(other, exact) > 0.97
    assert (Int8Photos(spec)(photos[:1]) == rounded[:1]).all()  # Whatever its batch.


def test_fewer_patches_keep_the_corners_and_the_order():
    assert fewer_positions(4).tolist() == [[0, 2, 3], [8, 10, 11], [12, 14, 15]]
    assert fewer_positions(14).shape == (10, 10)


def test_the_shipped_captions_are_current():
    key = vectors.caption_key(PhotoEncoderSpec(hub.DEFAULT_PHOTO_ENCODER), CAPTIONS)
    assert key in load_file(vectors.SHIPPED_CAPTIONS), "rebuild them: scripts/build_captions.py"


def test_merging_nothing_is_siglips_own_forward_pass(tiny, photos, monkeypatch):
    monkeypatch.setattr(token_merge, "KEPT", (1,))
    merged, whole = (
        TransformersPhotos(PhotoEncoderSpec(tiny["photo_encoder"], patches=patches))(photos)
        for patches in ("merged", "whole")
    )
    assert merged == pytest.approx(whole, abs=2e-3)


def test_merging_averages_alike_tokens_by_their_size():
    tokens = torch.tensor([[[1.0, 0], [4, 0], [0, 1], [-1, 1]]])
    merged, sizes = token_merge.merge(tokens, torch.tensor([[[2.0], [1], [1], [1]]]), tokens, 1)
    assert merged.tolist() == [[[0, 1], [2, 0], [-1, 1]]]
    assert sizes.flatten().tolist() == [1, 3, 1]


@pytest.mark.parametrize("way", [{}, {"pooling": "first"}, {"max_tokens": 3}])
def test_bert_in_onnx_is_transformers_bert(tiny, way):
    spec, texts = hub.pinned(TextEncoderSpec(tiny["text_encoder"], **way)), TEXTS * 200
    few, many = (choice.text_encoder(spec, count) for count in (1, len(texts)))
    assert {type(few), type(many)} == {OnnxSentences}
    exact, rounded = TransformersTexts(spec)(texts), many(texts)
    assert few(texts) == pytest.approx(exact, abs=1e-3)
    assert 0 < abs(rounded - few(texts)).max() < 0.005
    assert (many(texts[1:2]) == rounded[1]).all()  # Whatever its batch.


def test_captions_in_onnx_are_transformers_captions(tiny):
    ours = choice.caption_encoder(spec := PhotoEncoderSpec(tiny["photo_encoder"]))
    assert isinstance(ours, OnnxCaptions)
    texts = [*TEXTS, "red " * 100]
    assert ours(texts) == pytest.approx(TransformersCaptions(spec)(texts), abs=1e-3)


@pytest.fixture(scope="module")
def unigram(tiny, tmp_path_factory):
    """An encoder whose words are split into pieces, as the default one's are."""
    folder = shutil.copytree(tiny["text_encoder"], tmp_path_factory.mktemp("unigram") / "encoder")
    pieces = [*"▁abé치", "ab", "▁a", "▁ab", "bab", "é치", "aaaa", "zz"]
    scores = (-np.random.default_rng(0).uniform(1, 9, len(pieces))).tolist()
    vocabulary = [("<s>", 0), ("</s>", 0), ("<unk>", 0), *zip(pieces, scores, strict=True)]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram(vocabulary, 2))
    tokenizer.normalizer = tokenizers.normalizers.NFKC()
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("</s>", 1), ("<s>", 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    return UnigramTokens(hub.pinned(TextEncoderSpec(str(folder))), 12), Tokens(folder, 12)


@given(st.lists(st.text("aab é치z😀\0", max_size=30), min_size=1, max_size=4))
def test_part_of_a_vocabulary_gives_the_tokens_that_all_of_it_gives(unigram, texts):
    part, whole = unigram
    assert part(texts) == whole(texts)


def test_without_pytorch_siglip_runs_in_integers_and_others_name_the_cure(
    tiny, saved, photos, monkeypatch
):
    spec = hub.pinned(PhotoEncoderSpec(tiny["photo_encoder"], patches="whole"))
    exact = choice.photo_encoder(spec, 1)(photos)
    monkeypatch.setattr(extras, "has", lambda _: False)
    assert agreement(choice.photo_encoder(spec, 500)(photos), exact) > 0.97
    with pytest.raises(InputError, match=r'pip install ".\[train\]"'):
        choice.photo_encoder(saved(transformers.ViTModel(transformers.ViTConfig(**VISION))), 1)


def test_damaged_weights_are_named(tiny, tmp_path):
    weights = shutil.copytree(tiny["text_encoder"], tmp_path / "encoder") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(InputError, match="it is damaged"):
        choice.text_encoder(TextEncoderSpec(str(weights.parent)), 1)


def test_gelu_is_the_exact_one():
    values = torch.linspace(-9, 9, 999)
    assert gelu(values.numpy()) == pytest.approx(torch.nn.functional.gelu(values).numpy(), abs=2e-6)


def test_all_400_characters_are_read(tiny):
    texts = ["x " * 195 + ending for ending in ("red", "navy")]
    first, second = vectors.sentence_vectors(TextEncoderSpec(tiny["text_encoder"]), texts)
    assert (first != second).any()


def test_a_sentence_encoders_own_pooling_is_used(tiny, tmp_path):
    folder = shutil.copytree(tiny["text_encoder"], tmp_path / "encoder")
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    assert hub.with_its_own_pooling(TextEncoderSpec(str(folder))).pooling == "first"


def test_a_deit_has_no_pooler_and_gives_the_same_vectors_at_each_load(saved, photos):
    spec = saved(transformers.DeiTForImageClassification(transformers.DeiTConfig(**VISION)))
    first = TransformersPhotos(spec)(photos)
    torch_models._shared.cache_clear()
    assert (TransformersPhotos(spec)(photos) == first).all()


def test_clip_is_projected_unless_its_model_was_trained_without(saved, photos):
    config = transformers.CLIPConfig(text_config=SHAPE, vision_config=VISION, projection_dim=6)
    spec = saved(clip := transformers.CLIPModel(config).eval())
    pixels = torch.tensor(np.stack([square_pixels(each, 32) for each in photos])) / 127.5 - 1
    pooled = clip.vision_model(pixel_values=pixels).pooler_output
    for projected, expected in ((True, clip.visual_projection(pooled)), (False, pooled)):
        found = TransformersPhotos(replace(spec, projected=projected))(photos)
        unit = torch.nn.functional.normalize(expected).detach().numpy()
        assert found == pytest.approx(unit, abs=2e-3)


def test_a_folder_that_transformers_5_saved_is_read(saved, photos):
    network = transformers.Dinov2Model(transformers.Dinov2Config(**VISION))
    spec = saved(network, ("processor_config.json", {"image_processor": PROCESSING}))
    assert choice.photo_encoder(spec, 1)(photos).shape == (len(photos), 16)


def test_what_is_no_encoder_of_its_kind_is_refused(saved, tiny):
    with pytest.raises(InputError, match="is no photo encoder: it has no preprocessor"):
        choice.photo_encoder(PhotoEncoderSpec(tiny["text_encoder"]), 1)
    with pytest.raises(InputError, match="does not work as a text encoder"):
        choice.text_encoder(TextEncoderSpec(tiny["photo_encoder"]), 1)
    spec = saved(transformers.ViTModel(transformers.ViTConfig(**VISION)))
    config = Path(spec.name, "config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 2}))
    with pytest.raises(InputError, match="lack weights"):
        choice.photo_encoder(spec, 1)


def test_a_model_keeps_its_encoder_and_a_changed_one_has_another_cache(sample, tiny, tmp_path):
    folder = shutil.copytree(tiny["text_encoder"], tmp_path / "encoder")
    files, settings = (shop_rows(sample), sample / "outfits.csv"), tiny | {"text_encoder": folder}
    first = train(*files, tmp_path / "model", settings=settings)
    transformers.BertModel(transformers.AutoConfig.from_pretrained(folder)).save_pretrained(folder)
    with pytest.raises(InputError, match="has changed since the model was trained"):
        Stylist.load(tmp_path / "model").recommend(texts="a new blouse")
    second = train(*files, settings=settings)
    assert (first.encoded.features["sentence"] != second.encoded.features["sentence"]).any()


def test_the_size_of_all_downloads_is_said_before_the_first(monkeypatch, caplog):
    names = ["model.safetensors", "pytorch_model.bin", "onnx/model.onnx", "config.json"]
    about = SimpleNamespace(sha="a" * 40, siblings=[SimpleNamespace(rfilename=n) for n in names])
    started = []
    stubs = {
        "model_info": lambda *_, **__: about,
        "get_hf_file_metadata": lambda url: SimpleNamespace(size=300_000_000),
        "snapshot_download": lambda name, revision, **_: (
            started.append((revision, caplog.text)) or ""
        ),
    }
    for name, stub in stubs.items():
        monkeypatch.setattr(huggingface_hub, name, stub)
    caplog.set_level(logging.WARNING)
    hub.fetch(
        [PhotoEncoderSpec(hub.DEFAULT_PHOTO_ENCODER), TextEncoderSpec(hub.DEFAULT_TEXT_ENCODER)]
    )
    assert [revision for revision, _ in started] == list(hub.REVISIONS.values())[:2]
    assert "1,200 MB" in started[0][1]
