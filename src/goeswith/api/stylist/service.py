"""What a program that stays open needs: to follow its folder, and to be ready to answer."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

from goeswith import layout
from goeswith.cache import digest
from goeswith.catalog.slots import SLOTS, TOP
from goeswith.errors import InputError
from goeswith.files import stamp
from goeswith.language.reading import read
from goeswith.looks.policy import POLICY
from goeswith.query import word_search
from goeswith.store import versions

if TYPE_CHECKING:
    from goeswith.api.stylist import Stylist


def folder_stamp(folder: Path) -> tuple[str, tuple[int, int]]:
    return versions.current(folder), stamp(folder / layout.RULES)


def updated(self: "Stylist") -> "Stylist":
    # Another stylist if anything in the folder has changed. This one stays as it is.
    if self.folder and folder_stamp(self.folder) != self.stamp:
        other = self.load(self.folder)
        other.public_columns = self.public_columns
        return other
    other = copy(self)
    with other.user.database.reading() as records:
        return other if other.take_up(records) else self


def restrict(self: "Stylist", is_public: bool, public_columns: Sequence[str]) -> None:
    # Before the first query. The public sees only what a shop shows its customers.
    columns = [name for name in self.encoded.catalog.columns if name != "published"]
    for name in public_columns:
        if name not in columns:
            raise InputError(f"--public-column {name}: use one of {', '.join(columns)}")
    if is_public:
        self.user.database.check()  # Or it would show what the user has retired or rejected.
        self.public_columns = public_columns


def prepared(self: "Stylist") -> "Stylist":
    for slot in range(len(SLOTS)):
        self.ranker.eligibility.passing((), slot)
        self.ranker.shortlist.prepare(slot, self.ranker.view.is_public)
    _ = self.explainer, self.product_looks
    return self


def warm_up(self: "Stylist") -> None:
    # Load the networks now, so that the first photo or sketch does not wait for them.
    from PIL import Image

    from goeswith.query.new_items import new_piece, photo_bytes

    spec, maker = self.trained.spec, self.ranker.maker
    if spec.photo_encoder or spec.reads_pixels:
        new_piece(maker, "photo", photo_bytes(Image.new("RGB", (32, 32))), "", TOP)
    if spec.text_encoder:
        new_piece(maker, "text", b"", "shirt", TOP)
    read("a warm day", False)
    word_search.by_meaning(self.trained, self.ranker.view, "shirt")
    if self.trained.scoring.drawn_slots:
        self.trained.network.eval()


def health(self: "Stylist") -> dict[str, Any]:
    return {
        "problems": self.user.database.damage(),
        "model": self.trained.name,
        "version": self.stamp and self.stamp[0],
        "names": self.names,
        "photos": self.photos_stamp,
        "revision": digest(ascii([self.stamp, sorted((self.revisions or {}).items())]))[:12],
        "items": len(self.ranker.view.rows()),
    }


def facets(self: "Stylist") -> dict[str, Any]:
    from goeswith.cutouts.worn_photos import reader_of

    spec = self.trained.spec
    about = {
        "splits_photos": reader_of(spec) is not None,
        "aspect": spec.aspect,
        "place": self.place(),
    }
    return word_search.facets(self.ranker.view) | about | {"poor_below": POLICY.poor}
