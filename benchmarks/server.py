"""Load on a server of our own, over loopback. The clients share its cores.

python benchmarks/server.py MODEL_DIR PHOTO_DIR
"""

import http.client
import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import numpy as np
from common import command, report

from goeswith import Stylist

encoded = Stylist.load(sys.argv[1]).encoded
tops = [quote(encoded.catalog.ids[row]) for row in encoded.rows_of[0]]
server = subprocess.Popen(
    command("serve", sys.argv[1], "--port", 0), stderr=subprocess.PIPE, text=True
)


def ask(
    connection: http.client.HTTPConnection, path: str, body: bytes | None = None
) -> tuple[float, int]:
    started = time.perf_counter()
    connection.request("POST" if body else "GET", path, body)
    response = connection.getresponse()
    response.read()
    return time.perf_counter() - started, response.status


def megabytes() -> int:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])) // 1000


def load(clients: int, seconds: int, options: str) -> None:
    def client(_: int) -> list[tuple[float, int]]:
        connection, answers = http.client.HTTPConnection("127.0.0.1", port), []
        while time.monotonic() < deadline:
            answers.append(ask(connection, f"/api/recommend?item={random.choice(tops)}{options}"))
        return answers

    before, deadline = megabytes(), time.monotonic() + seconds
    with ThreadPoolExecutor(clients) as pool:
        took, statuses = np.concatenate(list(pool.map(client, range(clients)))).T
    report(
        options=options,
        clients=clients,
        seconds=seconds,
        per_second=len(took) / seconds,
        p95_ms=1000 * float(np.percentile(took, 95)),
        errors=int((statuses != 200).sum()),
        megabytes=[before, megabytes()],
    )


try:
    port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
    own = http.client.HTTPConnection("127.0.0.1", port)
    # The extra bytes keep a photo that was once indexed from being found in the cache.
    uploads = [
        ask(own, "/api/recommend/photo", path.read_bytes() + random.randbytes(8))
        for path in sorted(Path(sys.argv[2]).iterdir())[:12]
    ][2:]
    report(
        job="photo",
        median_seconds=float(np.median([took for took, _ in uploads])),
        slowest=max(uploads)[0],
        statuses=sorted({s for _, s in uploads}),
    )
    load(4, 10, "&slot=bottom")
    load(4, 10, "")
    load(32, 60, "&slot=bottom")
finally:
    server.terminate()
