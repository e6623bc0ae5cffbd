"""The stylist that a server answers with, replaced whole when its folder changes."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from goeswith import layout
from goeswith.api.stylist import Stylist
from goeswith.catalog.slots import SLOTS
from goeswith.errors import InputError
from goeswith.files import stamp
from goeswith.ranking import faiss_index
from goeswith.shop.review import Review
from goeswith.store import versions
from goeswith.web.guard import Access

log = logging.getLogger(__name__)
POLL_SECONDS = 0.5


class Live:
    """Requests under way keep the stylist they began with, and none waits for one to be made."""

    def __init__(self, folder: Path, access: Access) -> None:
        self.folder, self.read_only = folder, access.read_only
        self.public_columns = access.public_columns if access.read_only else None
        self.problem = ""
        self._lock = threading.RLock()
        self._stamp = self._current_stamp()
        self._review: Review | None = None
        self.stylist = self._prepared(self._load())
        if self.read_only:  # Or it would show what the user has retired or rejected.
            self.stylist.user.database.check()
        self.stylist.user.database.damage()  # It logs what it finds.
        columns = [name for name in self.stylist.encoded.catalog.columns if name != "published"]
        for name in access.public_columns:
            if name not in columns:
                raise InputError(f"--public-column {name}: use one of {', '.join(columns)}")

    @property
    def version(self) -> str:
        return self._stamp[0]

    @property
    def names(self) -> str:
        """It changes whenever an id comes to mean another item."""
        return self.stylist.stored.catalog.identity.stamp

    @property
    def review(self) -> Review:
        looks = self.stylist.product_looks
        if self._review is None or self._review.view is not looks.ranker.view:
            self._review = Review(looks)
        elif self._review.looks is not looks:
            self._review.follow(looks)
        return self._review

    @contextmanager
    def changing(self) -> Iterator[Stylist]:
        """A copy to change, which then takes the stylist's place."""
        with self._lock:
            self.refresh()
            stylist = copy(self.stylist)
            yield stylist
            self.stylist = self._prepared(stylist)

    def refresh(self) -> None:
        """A failed load changes nothing, and the next one is tried all the same."""
        with self._lock:
            try:
                now, stylist = self._current_stamp(), copy(self.stylist)
                with stylist.user.database.reading() as records:
                    has_changed = now == self._stamp and stylist.take_up(records)
                if now != self._stamp:
                    self.stylist, self._stamp = self._prepared(self._load()), now
                    log.info("Reloaded %s", self.folder)
                elif has_changed:
                    self.stylist = self._prepared(stylist)
                self.problem = ""
            except Exception as error:
                is_known = isinstance(error, InputError | OSError)
                problem = str(error) if is_known else f"{type(error).__name__}: {error}"
                if self.problem != problem:
                    log.warning("Still answering as before: %s", problem, exc_info=not is_known)
                self.problem = problem

    def watch(self, stop: threading.Event) -> None:
        while not stop.wait(POLL_SECONDS):
            self.refresh()

    def _load(self) -> Stylist:
        stylist = Stylist.load(self.folder)
        stylist.public_columns = self.public_columns
        return stylist

    def _prepared(self, stylist: Stylist) -> Stylist:
        ranker, rough = stylist.ranker, stylist.product_looks.rough
        for slot in range(len(SLOTS)):
            ranker.vectors(slot, "candidate")
            ranker.passing((), slot)
            if faiss_index.needs_index(len(ranker.encoded.rows_of[slot])):
                ranker.index(slot)
            if self.read_only and rough.serves(slot):
                rough.shortened(slot)
        return stylist

    def _current_stamp(self) -> tuple[str, tuple[int, int]]:
        return versions.current(self.folder), stamp(self.folder / layout.RULES)
