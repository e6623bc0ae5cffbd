"""SAM 2 (Ravi et al. 2024), which outlines whatever some points and a box point at."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional as F
from transformers import Sam2Config, Sam2Model

from goeswith.cache import digest

NAME = "facebook/sam2.1-hiera-tiny"
MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
Point = tuple[float, float, int]  # Across and down, from 0 to 1, and what it marks.
OUTSIDE, INSIDE, FIRST_CORNER, LAST_CORNER = range(4)


@cache
def _model(side: int) -> Sam2Model:
    config = Sam2Config.from_pretrained(NAME)
    config.vision_config.backbone_feature_sizes = [[side // each] * 2 for each in (4, 8, 16)]
    config.prompt_encoder_config.image_size = side
    return Sam2Model.from_pretrained(NAME, config=config).requires_grad_(False)


class Seen:
    """One photo. What SAM saw of it is kept in `work`, since that is nearly all of the cost."""

    def __init__(self, path: Path, work: Path, side: int) -> None:
        self.photo, self.side = Image.open(path).convert("RGB"), side
        kept = work / f"{digest(path.read_bytes())}-{side}.pt"
        if not kept.exists():
            square = np.array(self.photo.resize((side, side), Image.Resampling.BICUBIC))
            pixels = ((torch.tensor(square) / 255 - MEAN) / DEVIATION).permute(2, 0, 1)[None]
            with torch.autocast("cpu", torch.bfloat16):
                maps = _model(side).get_image_embeddings(pixels)
            torch.save([each.bfloat16() for each in maps], kept)
        self.maps: list[Tensor] = [each.float() for each in torch.load(kept)]

    def outlines(self, points: list[Point]) -> tuple[np.ndarray, np.ndarray]:
        """Three guesses, as logits at the photo's size, and SAM's own mark for each."""
        given = torch.tensor(points, dtype=torch.float32)[None, None]
        with torch.autocast("cpu", torch.bfloat16):
            found = _model(self.side)(
                image_embeddings=self.maps,
                input_points=given[..., :2] * self.side,
                input_labels=given[..., 2].long(),
            )
        logits = F.interpolate(found.pred_masks[0].float(), self.photo.size[::-1], mode="bicubic")
        return logits[0].numpy(), found.iou_scores[0, 0].float().numpy()
