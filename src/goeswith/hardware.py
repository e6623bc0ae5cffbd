"""The device, its number format, and this process's place among several."""

import os
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import torch

T = TypeVar("T")
_GPU_DEVICES = ("/dev/nvidiactl", "/dev/nvmap", "/dev/kfd", "/dev/dxg")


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


def cpu_only() -> bool:
    # Linux has a device file for each maker's GPU, which is quicker to ask than PyTorch.
    if sys.platform == "linux" and not any(map(os.path.exists, _GPU_DEVICES)):
        return True
    import torch

    has_mps = torch.backends.mps.is_available() and processes()[1] == 1
    return not (torch.cuda.is_available() or has_mps)


def device() -> "torch.device":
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
