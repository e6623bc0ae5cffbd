"""The demo and an export, alone and beside four busy processes.

python benchmarks/neighbours.py MODEL_DIR
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from common import report, run

BUSY = 4

with tempfile.TemporaryDirectory() as scratch:
    for job in (["demo"], ["export", sys.argv[1], "--format", "looks"]):
        alone = run(*job, "--out", Path(scratch, f"{job[0]}-alone.csv"))[0]
        busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(BUSY)]
        try:
            beside = run(*job, "--out", Path(scratch, f"{job[0]}-beside.csv"))[0]
        finally:
            for process in busy:
                process.kill()
        report(job=job[0], alone=alone, beside=beside, times=beside / alone)
