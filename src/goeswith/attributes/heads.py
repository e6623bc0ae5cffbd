"""Small networks that describe an item as a stylist would. They learned from `labels/`.

`scripts/build_heads.py` trains them. Only the default encoders' vectors mean anything to them.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from goeswith.catalog.fields import DRESS_CODES, LAYERS, SHARES
from goeswith.catalog.kinds import KINDS
from goeswith.encoders.activation import softmax
from goeswith.encoders.layers import Layers
from goeswith.encoders.spec import FeatureSpec

WEIGHTS = Path(__file__).with_name("heads.safetensors")
CODE_SCALES = tuple(
    code.replace("casual", "everyday") for code in DRESS_CODES
)  # It is a style too.
SCALES = (
    *(*SHARES, "rainproof", *LAYERS, "jumper", "loudness", "lightness", "volume", "length"),
    *("sleeves", "womens", "child", "polish", *CODE_SCALES),
)
LEAST_LOGIT = -10  # Below it, one caption is as unlikely as another.
_USUAL = np.array([[kind.warmth, kind.formality] for kind in KINDS], np.float32) - 0.5
Arrays = Mapping[str, np.ndarray]


def seen(group: str, by_captions: np.ndarray, *vectors: np.ndarray) -> np.ndarray:
    """A belief in each kind, colour or pattern, from the captions' logits and the photo."""
    own = _heads().linear(np.hstack(vectors), group)
    return softmax(own + _heads().weights[f"{group}.captions"] * relative(by_captions))


def relative(logits: np.ndarray) -> np.ndarray:
    return (logits - logits.max(1, keepdims=True)).clip(LEAST_LOGIT)


def scales(inputs: Arrays) -> np.ndarray:
    """Each of `SCALES`, from 0 to 1. Any input but the marks may be missing, or zero for a row."""
    hidden = _heads().linear(inputs["marks"], "marks")
    for name in sorted(inputs.keys() - {"marks"}):
        own = inputs[name].astype(np.float32)
        hidden += _heads().linear(own, name) * own.any(1, keepdims=True)
    return 0.5 + 0.5 * np.tanh(_heads().linear(hidden.clip(0), "scales") / 2)


def inputs_of(marks: Arrays, vectors: Arrays) -> dict[str, np.ndarray]:
    """Some items' `marks_of`, beside these vectors of theirs."""
    return {"marks": np.hstack([*marks.values(), marks["kind"] @ _USUAL]), **vectors}


def known_vectors(spec: FeatureSpec, content: Arrays, rows: np.ndarray) -> dict[str, np.ndarray]:
    is_known = {"photo": spec.has_default_photo_encoder, "sentence": spec.has_default_text_encoder}
    return {name: content[name][rows] for name in is_known if is_known[name] and name in content}


@cache
def _heads() -> Layers:
    return Layers.read(WEIGHTS)
