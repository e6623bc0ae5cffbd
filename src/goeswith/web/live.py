"""The stylist that a server answers with, replaced whole when its folder changes."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from goeswith.api.stylist import Stylist
from goeswith.errors import InputError
from goeswith.web.guard import Access

log = logging.getLogger(__name__)
POLL_SECONDS = 0.5


class Live:
    """Requests under way keep the stylist they began with, and none waits for one to be made."""

    def __init__(self, folder: Path, access: Access) -> None:
        self.folder, self.read_only = folder, access.read_only
        self.problem, self._lock = "", threading.RLock()
        stylist = Stylist.load(folder)
        stylist.restrict(access.read_only, access.public_columns)
        self.stylist = stylist.prepared()
        stylist.health()  # It logs any damage.

    @contextmanager
    def changing(self) -> Iterator[Stylist]:
        """A copy to change, which then takes the stylist's place."""
        with self._lock:
            self.refresh()
            stylist = copy(self.stylist)
            yield stylist
            self.stylist = stylist.prepared()

    def refresh(self) -> None:
        """A failed load changes nothing, and the next one is tried all the same."""
        with self._lock:
            try:
                if (stylist := self.stylist.updated()) is not self.stylist:
                    if stylist.stamp != self.stylist.stamp:
                        log.info("Reloaded %s", self.folder)
                    self.stylist = stylist.prepared()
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
