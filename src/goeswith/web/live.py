"""The stylist that a server answers with, replaced whole when its folder changes."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path

from goeswith import layout
from goeswith.data.slots import SLOTS
from goeswith.errors import InputError
from goeswith.stylist import versions
from goeswith.stylist.filters import columns_in
from goeswith.stylist.stylist import Stylist
from goeswith.stylist.user_data import CORRECTIONS, UserData

log = logging.getLogger(__name__)
POLL_SECONDS = 0.5


class Live:
    def __init__(self, folder: Path, read_only: bool) -> None:
        self.read_only = read_only
        self.folder, self.user = folder, UserData(folder)
        self.problem = ""
        self._lock = threading.Lock()
        self._stamp = self._current_stamp()
        self.stylist = self._load()

    @property
    def version(self) -> str:
        return self._stamp[0]

    def stylist_for(self, where: Sequence[str]) -> Stylist:
        """A read-only server may face the public, who must not filter for what is unpublished."""
        stylist = self.stylist
        if self.read_only and "published" in columns_in(where, stylist.shelf.columns):
            raise InputError("a read-only server takes no filter on 'published'")
        return stylist

    def refresh(self) -> None:
        """Requests under way keep the stylist they began with. A failed load changes nothing."""
        with self._lock:
            try:
                if (stamp := self._current_stamp()) != self._stamp:
                    self.stylist, self._stamp = self._load(), stamp
                    log.info("Reloaded %s", self.folder)
                self.problem = ""
            except (InputError, OSError) as error:
                if self.problem != str(error):
                    log.warning("Still answering from the earlier model: %s", error)
                self.problem = str(error)

    def watch(self, stop: threading.Event) -> None:
        while not stop.wait(POLL_SECONDS):
            self.refresh()

    def _load(self) -> Stylist:
        stylist = Stylist.load(self.folder)
        for slot in range(len(SLOTS)):  # So that no request waits for these.
            stylist.ranker.vectors(slot, "candidate")
            stylist.ranker.passing((), slot)
        return stylist

    def _current_stamp(self) -> tuple[str, list[int]]:
        watched = (self.folder / layout.RULES, self.user.folder / CORRECTIONS)
        return versions.current(self.folder), [
            p.stat().st_mtime_ns if p.exists() else 0 for p in watched
        ]
