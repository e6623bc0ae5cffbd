"""From a template to pictures."""

import numpy as np
from PIL import Image

from goeswith.models.sketcher import space
from goeswith.models.sketcher.generator import generated
from goeswith.sketch.outline import painted, side_by_side
from goeswith.sketch.template import Template

VARIATION = 0.35


def drawn(template: Template, seed: int, aspect: float) -> Image.Image:
    """Its modes side by side. Any seed but 0 draws variations, and so does a repeated mode."""
    labels, pictures = [mode.label for mode in template.modes], []
    for at, mode in enumerate(template.modes):
        features = mode.features
        if own_seed := seed + labels[:at].count(mode.label):
            random = np.random.default_rng(own_seed)
            features = features + random.normal(0, VARIATION, len(features))
        output = generated(space.net(), features, template.slot, mode.shade)
        pictures.append(painted(output, mode.shade, aspect))
    return side_by_side(pictures)
