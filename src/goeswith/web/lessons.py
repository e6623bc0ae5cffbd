"""Teaching in a process of its own, so that the app goes on answering."""

import logging
import re
import subprocess
import sys
import threading

from typing_extensions import TypedDict

from goeswith.web.live import Live

log = logging.getLogger(__name__)
ERROR = "error: "


class Progress(TypedDict):
    """`state` is idle, running, done or failed, and `message` says how it ended."""

    state: str
    message: str


class Teaching:
    def __init__(self, live: Live) -> None:
        self.live, self.progress = live, Progress(state="idle", message="")
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            if self.progress["state"] != "running":
                # -P keeps the working directory, which may be anyone's, off the import path.
                folder = str(self.live.folder.absolute())
                command = [sys.executable, "-P", "-m", "goeswith", "teach", folder]
                self._process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    text=True,
                    errors="replace",
                )
                self.progress = Progress(state="running", message="")
                threading.Thread(target=self._wait, args=[self._process], daemon=True).start()

    def stop(self) -> None:
        if self._process:
            self._process.terminate()

    def _wait(self, process: "subprocess.Popen[str]") -> None:
        said = process.communicate()[1].strip()
        self.live.refresh()
        if process.returncode:
            log.warning("Teaching failed:\n%s", said)
            self.progress = Progress(state="failed", message=_cause(process.returncode, said))
        else:
            self.progress = Progress(state="done", message=self.live.stylist.last_lesson)


def _cause(status: int, said: str) -> str:
    if status < 0:
        return f"it was stopped by signal {-status}, as happens when memory runs out"
    # Our own message, or else the line of a traceback that names the exception.
    found = re.findall(rf"^(?:{ERROR}(.*)|([\w.]*(?:Error|Exception)\b.*))", said, re.MULTILINE)
    last = said.rpartition("\n")[2] or f"it ended with status {status}"
    return "".join(found[-1]) if found else last
