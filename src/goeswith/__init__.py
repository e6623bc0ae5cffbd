"""What goes with this? Sketches, ranks and explains partners for clothes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from goeswith.data.catalog import Catalog
    from goeswith.data.outfits import Outfits
    from goeswith.errors import InputError
    from goeswith.stylist.indexing import index
    from goeswith.stylist.stylist import Stylist
    from goeswith.training.train import train

__all__ = ["Catalog", "InputError", "Outfits", "Stylist", "index", "train"]
__version__ = "0.1.0"

_HOMES = {
    "Catalog": "data.catalog",
    "InputError": "errors",
    "Outfits": "data.outfits",
    "Stylist": "stylist.stylist",
    "index": "stylist.indexing",
    "train": "training.train",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and queries by id never wait for PyTorch."""
    if name not in _HOMES:
        raise AttributeError(f"module 'goeswith' has no attribute {name!r}")
    return getattr(import_module(f"goeswith.{_HOMES[name]}"), name)
