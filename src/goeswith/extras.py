"""What a plain install leaves out, and the message that says how to get it."""

from functools import cache
from importlib.util import find_spec

from goeswith.errors import InputError

# Each extra of pyproject.toml, with the modules that it brings.
EXTRAS = {
    "train": ("torch", "transformers", "accelerate", "matplotlib"),
    "parquet": ("pyarrow",),
    "large": ("faiss",),
}


@cache
def has(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def require(extra: str, what: str) -> None:
    if not has(extra):
        raise InputError(
            f"{what} needs libraries that a plain install leaves out; "
            f'in goeswith\'s folder, run: pip install ".[{extra}]"'
        )
