"""The device, its number format, and this process's place among several."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from goeswith import extras
from goeswith.errors import InputError, first_line

if TYPE_CHECKING:
    import torch

log = logging.getLogger(__name__)
T = TypeVar("T")
R = TypeVar("R")
DEVICE = "GOESWITH_DEVICE"
_GPU_DEVICES = ("/dev/nvidiactl", "/dev/nvmap", "/dev/kfd", "/dev/dxg")
PROBE_SECONDS, CROWDED = 0.06, 0.6
WORTH_A_FORK = 400  # Items of a millisecond or two each.
_gpu_has_failed = threading.Event()
_work: Callable[[Any], Any]


def processes() -> tuple[int, int]:
    """This process's rank and how many there are, as torchrun and accelerate launch set them."""
    return int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))


def is_main() -> bool:
    return processes()[0] == 0


def threads() -> int:
    """How many cores this process should use."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(asked), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def core_share() -> float:
    """How much of a core one thread gets just now."""
    started, worked = time.perf_counter(), time.thread_time()
    while (elapsed := time.perf_counter() - started) < PROBE_SECONDS:
        pass
    return (time.thread_time() - worked) / elapsed


@contextmanager
def as_a_neighbour() -> Iterator[None]:
    """With fewer of PyTorch's threads if every core is taken: each would wait for the others."""
    import torch

    usual = torch.get_num_threads()
    is_free = usual > 1 and "OMP_NUM_THREADS" not in os.environ
    if not is_free or (share := core_share()) > CROWDED:
        yield
        return
    torch.set_num_threads(max(int(usual * share), 1))
    try:
        yield
    finally:
        torch.set_num_threads(usual)


def on_every_core(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """In order. Meanwhile NumPy keeps to its caller's thread, or each would wait on the others."""
    if len(items) < 2 or threads() < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads()) as pool:
        yield from pool.map(work, items)


def in_processes(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """In order, for work that is mostly Python. The results must pickle, and the work need not.

    Only a process with one thread can safely be forked, and only on Linux.
    """
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import current_process, get_context

    is_safe = sys.platform == "linux" and threading.active_count() == 1
    if not is_safe or len(items) < WORTH_A_FORK or threads() < 2 or current_process().daemon:
        return map(work, items)
    first = work(items[0])  # What it prepares is then shared.
    pool = ProcessPoolExecutor(threads(), get_context("fork"), _take_on, (work,))
    rest = pool.map(_do, items[1:], chunksize=WORTH_A_FORK // 8)

    def results() -> Iterator[R]:
        try:
            yield first
            yield from rest
        finally:
            pool.shutdown(cancel_futures=True)

    return results()


def _take_on(work: Callable[[Any], Any]) -> None:
    """In a new process, which ends with its parent however that ends."""
    from multiprocessing import parent_process

    global _work
    _work = work
    _libraries().limit(limits=1, user_api="blas")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent: Any = parent_process()
    threading.Thread(target=lambda: (parent.join(), os._exit(1)), daemon=True).start()


def _do(item: Any) -> Any:
    return _work(item)


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def asked_device() -> str:
    if (asked := os.environ.get(DEVICE, "").strip().lower() or "auto") not in ("auto", "cpu"):
        raise InputError(f"{DEVICE}={os.environ[DEVICE]}: set it to cpu or auto")
    return asked


def cpu_only() -> bool:
    return asked_device() == "cpu" or not _working_gpu() or _gpu_has_failed.is_set()


def leave_gpu(error: Exception) -> None:
    """From now on, this process uses only the CPU."""
    _gpu_has_failed.set()
    log.warning(
        "The GPU cannot run (%s), so the CPU is used. Set %s=cpu to leave it alone.",
        *(first_line(error.__cause__ or error), DEVICE),
    )


def _gpu() -> str:
    """The kind of GPU that PyTorch finds, if any."""
    # Linux has a device file for each maker's GPU, which is quicker to ask than PyTorch.
    is_absent = sys.platform == "linux" and not any(map(os.path.exists, _GPU_DEVICES))
    if is_absent or not extras.has("train"):
        return ""
    import torch

    has_mps = torch.backends.mps.is_available() and processes()[1] == 1
    return "cuda" if torch.cuda.is_available() else "mps" * has_mps


@cache
def _working_gpu() -> str:
    """One that is too old for this PyTorch, or has no memory left, is found all the same."""
    if (kind := _gpu()) and processes()[1] == 1:  # Several processes must all choose alike.
        import torch

        try:
            ones = torch.ones(8, 8, device=kind)
            (ones @ ones).sum().item()
        except Exception as error:  # Each driver fails in its own way.
            leave_gpu(error)
    return kind


def device() -> "torch.device":
    import torch

    if processes()[1] == 1:
        return torch.device("cpu" if cpu_only() else _working_gpu())
    from accelerate import PartialState

    return PartialState(cpu=cpu_only()).device


def from_every_process(value: T) -> list[T]:
    if processes()[1] == 1:
        return [value]
    from accelerate.utils import gather_object

    device()  # Joins the process group.
    return gather_object([value])


def has_bfloat16(where: "torch.device") -> bool:
    """Only in hardware: emulated bfloat16 is slower than float32."""
    import torch

    if where.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return where.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def fast_precision(where: "torch.device", wanted: bool = True) -> Any:
    import torch

    if wanted and has_bfloat16(where):
        return torch.autocast(where.type, torch.bfloat16)
    return nullcontext()


def convolution_layout(where: "torch.device") -> "torch.memory_format":
    """Channels last is quicker, but batch norm's backward pass gets it wrong on Apple's MPS."""
    import torch

    return torch.contiguous_format if where.type == "mps" else torch.channels_last
