"""What the benchmarks share: timing, the hardware line and running the command."""

import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable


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
