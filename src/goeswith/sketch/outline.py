"""The generator's output as a picture: enlarged with a crisp outline, on a plain ground."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageChops, ImageFilter

HEIGHT, FILLED = 384, 0.88
GROUND = 233, 231, 227  # Darker than white cloth.
EDGE = 100  # Steps of opacity for each of the mask's logit.
SHADOW, SHADOW_BLUR, SHADOW_DROP = 0.22, 4, 3


def painted(output: np.ndarray, shade: np.ndarray, aspect: float) -> Image.Image:
    width = round(HEIGHT * min(max(aspect, 0.7), 1))
    scale = FILLED * min(HEIGHT / output.shape[0], width / output.shape[1])
    size = round(scale * output.shape[1]), round(scale * output.shape[0])
    cloth = _image(255 * (shade + _rimless(output))).resize(size, Image.Resampling.LANCZOS)
    logits = Image.fromarray(output[..., 3].astype(np.float32))
    mask = _image(128 + EDGE * np.asarray(logits.resize(size, Image.Resampling.BICUBIC)))
    corner = (width - size[0]) // 2, (HEIGHT - size[1]) // 2
    shadow = Image.new("L", (width, HEIGHT))
    shadow.paste(mask, (corner[0], corner[1] + SHADOW_DROP))
    shadow = shadow.filter(ImageFilter.GaussianBlur(SHADOW_BLUR)).point(lambda v: 255 - SHADOW * v)
    canvas = ImageChops.multiply(Image.new("RGB", shadow.size, GROUND), shadow.convert("RGB"))
    canvas.paste(cloth, corner, mask)
    return canvas


def _rimless(output: np.ndarray) -> np.ndarray:
    """The photos' backdrop bled into the outlines that it learned, and would show as a pale rim."""
    inside = np.pad(output[..., 3] > 0, 1)
    is_deep = np.asarray(sliding_window_view(inside, (3, 3)).all((2, 3)))
    return np.where(is_deep[..., None], output[..., :3], output[..., :3].clip(None, 0))


def _image(values: np.ndarray) -> Image.Image:
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def side_by_side(pictures: list[Image.Image]) -> Image.Image:
    return Image.fromarray(np.hstack([np.asarray(picture) for picture in pictures]))
