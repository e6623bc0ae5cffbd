"""Syncing on a timer, in a process of its own, so that the server goes on answering."""

import logging
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger(__name__)


class Schedule(NamedTuple):
    options: list[str]  # Of the command `sync`.
    hours: float


class Syncing:
    def __init__(self, folder: Path, schedule: Schedule | None) -> None:
        self.folder, self.schedule = folder, schedule
        self._process: subprocess.Popen[str] | None = None

    def watch(self, stop: threading.Event) -> None:
        """Each sync notes its result in the folder, where the app finds it."""
        while self.schedule and not stop.is_set():
            # -P keeps the working directory, which may be anyone's, off the import path.
            command = [sys.executable, "-P", "-m", "goeswith", "sync", str(self.folder.absolute())]
            self._process = process = subprocess.Popen(
                command + self.schedule.options,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                errors="replace",
            )
            last = process.communicate()[1].strip().rpartition("\n")[2]
            if not stop.is_set():
                log.log(logging.WARNING if process.returncode else logging.INFO, "Sync: %s", last)
            stop.wait(3600 * self.schedule.hours)

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
