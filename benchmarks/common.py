"""What the benchmarks share: timing, reports, and running the command or a server."""

import http.client
import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def report(**figures: object) -> None:
    rounded = {
        name: float(f"{v:.4g}") if isinstance(v, float) else v for name, v in figures.items()
    }
    print(json.dumps(rounded), flush=True)


def report_hardware() -> None:
    import torch

    from goeswith import hardware

    device = hardware.device()
    report(
        machine=platform.machine(),
        threads=torch.get_num_threads(),
        device=device.type,
        bfloat16=hardware.has_bfloat16(device),
    )


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "goeswith", *map(str, arguments)]


def run(*arguments: object) -> tuple[float, float]:
    """Seconds and peak gigabytes of one command in a new process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command(*arguments), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: goeswith {' '.join(map(str, arguments))}")
    return time.perf_counter() - started, usage.ru_maxrss / (
        1e9 if sys.platform == "darwin" else 1e6
    )


class Server(NamedTuple):
    pid: int
    port: int

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port)

    def megabytes(self) -> int:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) // 1000


@contextmanager
def serving(*arguments: object) -> Iterator[Server]:
    """A server of our own on loopback, once its encoders have loaded."""
    process = subprocess.Popen(
        command("serve", *arguments, "--port", 0), stderr=subprocess.PIPE, text=True
    )
    try:
        port = re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1]
        server = Server(process.pid, int(port))
        ask(server.connect(), "/api/recommend?text=shirt")
        yield server
    finally:
        process.terminate()


def ask(
    connection: http.client.HTTPConnection, path: str, body: bytes | None = None
) -> tuple[float, int]:
    started = time.perf_counter()
    connection.request("POST" if body else "GET", path, body)
    response = connection.getresponse()
    response.read()
    return time.perf_counter() - started, response.status


def load(server: Server, paths: Iterator[str], clients: int, seconds: int) -> dict[str, object]:
    """Until the time or the paths run out."""

    def client(_: int) -> list[tuple[float, int]]:
        connection, answers = server.connect(), []
        while time.monotonic() < started + seconds and (path := next(paths, None)):
            answers.append(ask(connection, path))
        return answers

    before, started = server.megabytes(), time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        took, statuses = np.concatenate(list(pool.map(client, range(clients)))).T
    return {
        "clients": clients,
        "per_second": len(took) / (time.monotonic() - started),
        "p95_ms": 1000 * float(np.percentile(took, 95)),
        "errors": int((statuses != 200).sum()),
        "megabytes": [before, server.megabytes()],
    }
