"""Garments' outlines in studio photos. SAM traces some, and a small network learns from those.

SAM alone is slow, and now and then takes the backdrop. A threshold loses pale garments.
"""

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import SamModel

SAM, SAM_SIDE = "facebook/sam-vit-base", 256
SIZE = 192, 256  # Width and height, as the small network reads a photo.
TRACED, STEPS, BATCH = 800, 900, 8
EDGE, MARGIN = 1.3, 20


def _box_of(mask: np.ndarray, least: int = 0) -> np.ndarray:
    rows, columns = (np.flatnonzero(mask.sum(axis) > least) for axis in (1, 0))
    if not len(rows) or not len(columns):
        return np.array([0, 0, *mask.shape[::-1]])
    return np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1])


def _small_sam() -> SamModel:
    sam, grid = SamModel.from_pretrained(SAM).eval().requires_grad_(False), SAM_SIDE // 16
    vision = sam.vision_encoder
    positions = F.interpolate(vision.pos_embed.permute(0, 3, 1, 2), grid, mode="bicubic")
    vision.pos_embed.data = positions.permute(0, 2, 3, 1)
    vision.patch_embed.image_size = SAM_SIDE, SAM_SIDE
    for layer in vision.layers:
        layer.window_size = 0  # A window would cover nearly all of so small a photo.
    sam.config.prompt_encoder_config.image_embedding_size = grid
    sam.prompt_encoder.image_embedding_size = grid, grid
    sam.prompt_encoder.input_image_size = SAM_SIDE
    vision.bfloat16()
    return sam


def _traced(sam: SamModel, photo: np.ndarray) -> np.ndarray | None:
    """None where SAM's mask does not fill the box that the photo's edges span."""
    slopes = ndimage.gaussian_gradient_magnitude(photo.astype(np.float32), 1, axes=(0, 1))
    box = _box_of(np.pad(slopes.mean(2)[3:-3, 3:-3] > EDGE, 3), least=2)
    start, end = (box[:2] - MARGIN).clip(0), np.minimum(box[2:] + MARGIN, SIZE)
    window = np.s_[start[1] : end[1], start[0] : end[0]]
    pixels = torch.tensor(photo[window]).permute(2, 0, 1)[None] / 255
    pixels = (F.interpolate(pixels, SAM_SIDE, mode="bicubic") - 0.45) / 0.226
    prompt = (box.reshape(2, 2) - start) / (end - start) * SAM_SIDE
    corners = [[x, y] for x in (6.0, SAM_SIDE - 6.0) for y in (6.0, SAM_SIDE - 6.0)]
    logits = sam(
        image_embeddings=sam.get_image_embeddings(pixels.bfloat16()).float(),
        input_boxes=torch.tensor(prompt).float().view(1, 1, 4),
        input_points=torch.tensor([[corners]]),
        input_labels=torch.zeros(1, 1, 4, dtype=torch.long),
        multimask_output=False,
    ).pred_masks[0]
    mask = np.zeros(photo.shape[:2], bool)
    mask[window] = F.interpolate(logits, mask[window].shape, mode="bicubic")[0, 0] > 0
    is_sound = abs(_box_of(mask) - box).max() < 12 and ndimage.label(mask)[1] <= 3
    return _without_gaps(photo, mask) if is_sound and mask.any() else None


def _without_gaps(photo: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """SAM fills the gap between two legs. Colour finds it, unless the garment has that colour."""
    backdrop = np.median(photo[ndimage.binary_dilation(mask, iterations=8) & ~mask], 0)
    is_like = abs(photo - backdrop).max(2) < 30
    if is_like[ndimage.binary_erosion(mask, iterations=4)].mean() > 0.12:
        return mask
    return ndimage.binary_fill_holes(mask & ~is_like) & mask


class Outliner(nn.Module):
    """A U-Net."""

    def __init__(self, widths: tuple[int, ...] = (16, 32, 48, 64, 64)) -> None:
        super().__init__()

        def layer(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
            convolution = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
            return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())

        self.down = nn.ModuleList(map(layer, (6, *widths), widths, [2] * len(widths)))
        self.up = nn.ModuleList(map(layer, np.add(widths[1:], widths[:-1]).tolist(), widths))
        self.out = nn.Conv2d(widths[0], 4, 3, padding=1)

    def forward(self, photos: Tensor) -> Tensor:
        pixels = photos.permute(0, 3, 1, 2) / 255
        from_sides = pixels - (pixels[..., :1] + pixels[..., -1:]) / 2
        values, skips = torch.cat([pixels - 0.8, torch.tanh(15 * from_sides)], 1), []
        with torch.autocast("cpu", torch.bfloat16):
            for layer in self.down:
                skips.append(values := layer(values))
            for layer, skip in zip(self.up[::-1], skips[-2::-1], strict=True):
                values = layer(torch.cat([F.interpolate(values, scale_factor=2), skip], 1))
            return F.pixel_shuffle(self.out(values), 2)[:, 0].float()


def masks_of(photos: list[Image.Image]) -> np.ndarray:
    """(photos, height, width) bytes, at `SIZE`."""
    torch.manual_seed(0)
    pixels = torch.tensor(np.stack([np.asarray(photo.resize(SIZE)) for photo in photos]))
    sam = _small_sam()
    tried = {at: _traced(sam, pixels[at].numpy()) for at in torch.randperm(len(pixels))[:TRACED]}
    traced = {int(at): mask for at, mask in tried.items() if mask is not None}
    print(f"SAM traced {len(traced)} of {len(tried)} photos", flush=True)
    inputs, targets = pixels[list(traced)], torch.tensor(np.stack(list(traced.values())))
    network = Outliner().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 8e-3, total_steps=STEPS)
    for step in range(STEPS):
        rows, mirror = torch.randint(len(inputs), (BATCH,)), [2] * (step % 2)
        logits = network(inputs[rows].flip(mirror))
        F.binary_cross_entropy_with_logits(logits, targets[rows].flip(mirror).float()).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    network.eval().requires_grad_(False)
    return torch.cat([(255 * network(part).sigmoid()).byte() for part in pixels.split(16)]).numpy()
