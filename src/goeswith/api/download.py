"""Getting the encoders ready before there is no network."""

from pathlib import Path

from goeswith.api.arguments import as_path
from goeswith.encoders import choice, hub
from goeswith.store import contents


def download(folder: str | Path | None = None) -> dict[str, Path]:
    """Fetch and prepare the encoders, so that nothing needs a network for them later.

    Returns each encoder's name with the folder that holds it. What is here is not fetched again.

    Args:
        folder: A model folder, whose own encoders are fetched beside the default ones.
    """
    own = [] if folder is None else [contents.load(as_path("folder", folder)).trained.spec]
    usual = contents.starter().spec
    specs = {each for spec in (usual, *own) for each in (spec.photo_encoder, spec.text_encoder)}
    needed = sorted(filter(None, specs), key=lambda spec: spec.name)
    hub.fetch(needed)
    if usual.photo_encoder and usual.text_encoder:  # Their graphs are built at first use.
        choice.patch_encoder()
        choice.caption_encoder(usual.photo_encoder)
        for count in (1, choice.EXACT_TEXTS + 1):
            choice.text_encoder(usual.text_encoder, count)
    return {spec.name: hub.folder(spec) for spec in needed}
