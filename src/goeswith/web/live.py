"""The stylist that a server answers with, replaced whole when its folder changes."""

import logging
import threading
from pathlib import Path

from goeswith import layout
from goeswith.api.stylist import Stylist
from goeswith.catalog.slots import SLOTS
from goeswith.errors import InputError
from goeswith.files import stamp
from goeswith.shop.review import Review
from goeswith.store import versions
from goeswith.store.user_data import CORRECTIONS, DECISIONS, OPINIONS, UserData
from goeswith.web.guard import Access

log = logging.getLogger(__name__)
POLL_SECONDS = 0.5


class Live:
    def __init__(self, folder: Path, access: Access) -> None:
        self.read_only = access.read_only
        self.public_columns = access.public_columns if access.read_only else None
        self.folder, self.user = folder, UserData(folder)
        self.problem = ""
        self._lock = threading.Lock()
        self._stamp, self._decided = (
            self._current_stamp(),
            self.user.files.stamp(DECISIONS, OPINIONS),
        )
        self._review: Review | None = None
        self.stylist = self._load()
        columns = [name for name in self.stylist.encoded.catalog.columns if name != "published"]
        for name in access.public_columns:
            if name not in columns:
                raise InputError(f"--public-column {name}: use one of {', '.join(columns)}")

    @property
    def version(self) -> str:
        return self._stamp[0]

    @property
    def review(self) -> Review:
        looks = self.stylist.product_looks
        if self._review is None or self._review.looks.ranker is not looks.ranker:
            self._review = Review(looks)
        elif self._review.looks is not looks:
            self._review.follow(looks)
        return self._review

    def refresh(self) -> None:
        """Requests under way keep the stylist they began with. A failed load changes nothing."""
        with self._lock:
            try:
                decided = self.user.files.stamp(DECISIONS, OPINIONS)
                if (now := self._current_stamp()) != self._stamp:
                    self.stylist, self._stamp = self._load(), now
                    log.info("Reloaded %s", self.folder)
                elif decided != self._decided:
                    self.stylist.take_up_decisions()
                self.problem, self._decided = "", decided
            except (InputError, OSError) as error:
                if self.problem != str(error):
                    log.warning("Still answering from the earlier model: %s", error)
                self.problem = str(error)

    def watch(self, stop: threading.Event) -> None:
        while not stop.wait(POLL_SECONDS):
            self.refresh()

    def _load(self) -> Stylist:
        stylist = Stylist.load(self.folder)
        stylist.public_columns = self.public_columns
        for slot in range(len(SLOTS)):  # So that no request waits for these.
            stylist.ranker.vectors(slot, "candidate")
            stylist.ranker.passing((), slot)
            if self.read_only and stylist.product_looks.rough.serves(slot):
                stylist.product_looks.rough.shortened(slot)
        return stylist

    def _current_stamp(self) -> tuple[str, list[tuple[int, int]]]:
        return versions.current(self.folder), [
            stamp(self.folder / layout.RULES),
            *self.user.files.stamp(CORRECTIONS),
        ]
