"""An item without its backdrop."""

from typing import TYPE_CHECKING

from goeswith.api.arguments import as_text

if TYPE_CHECKING:
    from PIL.Image import Image

    from goeswith.api.stylist import Stylist


def cutout(self: "Stylist", item: str, *, close: bool = False) -> "Image":
    """An item's photo with no backdrop, in RGBA and at most 448 pixels a side.

    Of somebody who wears it, only that piece is kept. Where its outline is unsure, or the item has
    `show_original`, the whole photo is opaque.

    Args:
        item: The item's id.
        close: Crop it to the garment, and turn it upright. Otherwise it is framed as its photo is.
    """
    from goeswith.query.cutouts import cutout_in
    from goeswith.readers import photos

    small = self.thumbnail(as_text("item", item))
    if self.has(item) and (found := cutout_in(self.encoded, self.ranker.view.row(item))):
        return found.alone() if close else found.picture
    return photos.decode(small, photos.THUMBNAIL_SIDE).convert("RGBA")


def why_whole(self: "Stylist", item: str) -> str:
    # Why `cutout` gives the whole photo. Empty if it does not.
    from goeswith.query.cutouts import possible_cutout, shows_original

    if not self.has(item):
        return "the piece has left the catalogue"
    if shows_original(self.encoded, row := self.ranker.view.row(item)):
        return "you asked for the original; `correct --withdraw show_original` takes that back"
    if possible_cutout(self.encoded, row):
        return ""
    if not self.trained.spec.has_default_photo_encoder:
        return "only models with the default photo encoder have outlines"
    if not self.encoded.outlines[row]:
        return "it has no outline yet; index the folder again"
    return "no garment could be outlined in it for sure"
