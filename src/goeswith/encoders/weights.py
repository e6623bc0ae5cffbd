"""An encoder's weights, mapped from their file. The safetensors library would copy each one."""

import json
from pathlib import Path

import numpy as np

from goeswith.errors import InputError

FILE = "model.safetensors"
_TYPES = {"F32": np.float32, "F16": np.float16}


class Weights:
    """Those whose names start with `prefix`, which is then left out."""

    def __init__(self, folder: Path, prefix: str = "") -> None:
        self.prefix, path = prefix, folder / FILE
        try:
            content = np.asarray(np.memmap(path, mode="r"))
            start = 8 + int.from_bytes(content[:8].tobytes(), "little")
            self.arrays = {
                name: content[start:][slice(*about["data_offsets"])]
                .view(_TYPES[about["dtype"]])
                .reshape(about["shape"])
                for name, about in json.loads(content[8:start].tobytes()).items()
                if about.get("dtype") in _TYPES
            }
        except ValueError as error:
            raise InputError(f"{path}: it is damaged; fetch or save the encoder again") from error

    def __contains__(self, name: str) -> bool:
        return self.prefix + name in self.arrays

    def __getitem__(self, name: str) -> np.ndarray:
        return self.arrays[self.prefix + name].astype(np.float32, copy=False)

    def rows(self, name: str, rows: np.ndarray) -> np.ndarray:
        return self.arrays[self.prefix + name][rows].astype(np.float32, copy=False)


def holds(folder: Path, name: str) -> bool:
    """Whether this weight is in the folder's one file, in a form that NumPy reads."""
    return (folder / FILE).exists() and name in Weights(folder)
