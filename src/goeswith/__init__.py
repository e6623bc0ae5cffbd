"""What goes with this? Sketches, ranks and explains partners for clothes."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from goeswith.api.additions import add, remove, replace_photo
    from goeswith.api.backup import backup
    from goeswith.api.download import download
    from goeswith.api.indexer import index
    from goeswith.api.inputs import Catalog, Outfits
    from goeswith.api.results import *
    from goeswith.api.stylist import Stylist
    from goeswith.api.syncer import sync
    from goeswith.api.teacher import teach
    from goeswith.api.trainer import train
    from goeswith.errors import InputError

# These libraries report to their makers unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# A thread that spins while it waits takes the core that the thread it waits for needs.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

__all__ = [
    "Capsule",
    "Catalog",
    "Change",
    "Coverage",
    "Description",
    "Earnings",
    "Evaluation",
    "Idea",
    "InputError",
    "Item",
    "ItemEmbeddings",
    "Look",
    "Match",
    "Noted",
    "Opinion",
    "Outfits",
    "PieceUse",
    "Place",
    "Plan",
    "PlannedDay",
    "Report",
    "SavedChange",
    "SavedLook",
    "Score",
    "SeenPiece",
    "Stats",
    "Stylist",
    "Synced",
    "Trip",
    "Understood",
    "Verdict",
    "WornLook",
    "Worth",
    "add",
    "backup",
    "download",
    "index",
    "remove",
    "replace_photo",
    "sync",
    "teach",
    "train",
]
__version__ = "0.3.0"

_HOMES = {  # All other names are in `api.results`.
    "Catalog": "api.inputs",
    "InputError": "errors",
    "Outfits": "api.inputs",
    "Stylist": "api.stylist",
    "add": "api.additions",
    "backup": "api.backup",
    "download": "api.download",
    "index": "api.indexer",
    "remove": "api.additions",
    "replace_photo": "api.additions",
    "sync": "api.syncer",
    "teach": "api.teacher",
    "train": "api.trainer",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and queries by id never wait for PyTorch."""
    if name not in __all__:
        raise AttributeError(f"module 'goeswith' has no attribute {name!r}")
    return getattr(import_module(f"goeswith.{_HOMES.get(name, 'api.results')}"), name)
