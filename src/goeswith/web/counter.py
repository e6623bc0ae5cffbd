"""Counting the widget's events in memory, and writing them down now and then."""

import logging
import random
import threading
from collections import Counter, defaultdict
from time import monotonic

from goeswith.errors import InputError
from goeswith.web.guard import Access, is_loopback
from goeswith.web.live import Live

log = logging.getLogger(__name__)
SECONDS_BETWEEN_WRITES = 10
A_MINUTE, A_MINUTE_EACH = 30_000, 60  # Events in all, and from one address.


class EventCounter:
    def __init__(self, live: Live, access: Access) -> None:
        self.live, self.is_on, self.random_share = live, access.counts, access.random_share
        self._tally, self._lock = self._empty(), threading.Lock()
        self._minute, self._senders = 0, Counter[int]()

    def arm(self) -> str:
        """For a new page view."""
        if not self.random_share:
            return "ours"
        return "random" if random.random() < self.random_share else "compared"

    def admits(self, address: str) -> bool:
        """An address is kept only as a hash, in memory, until the minute ends."""
        if (minute := int(monotonic() // 60)) != self._minute:
            self._minute, self._senders = minute, Counter()
        # A proxy that does not name its visitors is all of them.
        is_over = self._senders[sender := hash(address)] >= A_MINUTE_EACH and not is_loopback(
            address
        )
        if is_over or self._senders[0] >= A_MINUTE:
            return False
        self._senders.update({sender, 0})
        return True

    def add(self, product: str, arm: str, counts: list[float]) -> None:
        with self._lock:
            own = self._tally[product, arm]
            own[:] = map(sum, zip(own, counts, strict=True))

    def write(self) -> None:
        with self._lock:
            tally, self._tally = self._tally, self._empty()
        try:
            if tally:
                self.live.stylist.store_counts(tally)
        except (InputError, OSError) as error:
            log.warning("The widget's counts could not be written: %s", error)
            for key, counts in tally.items():
                self.add(*key, counts)

    def watch(self, stop: threading.Event) -> None:
        while self.is_on and not stop.wait(SECONDS_BETWEEN_WRITES):
            self.write()

    @staticmethod
    def _empty() -> dict[tuple[str, str], list[float]]:
        return defaultdict(lambda: [0, 0, 0, 0.0])
