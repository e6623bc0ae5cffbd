"""What stays the same of an item when its file, handle or colour gets a new name.

Each item and each product has a key, under which the user's work is stored. A key is the name that
it had when its model folder first saw it, so only what has changed since is listed here.
"""

from dataclasses import dataclass, field
from functools import cached_property

from goeswith.cache import digest


@dataclass(frozen=True)
class Identity:
    keys: dict[str, str] = field(default_factory=dict)  # By id.
    product_keys: dict[str, str] = field(default_factory=dict)  # By handle.
    # The key of an item that was split or merged, and the key of the item that carries it on.
    successors: dict[str, str] = field(default_factory=dict)
    # The key of a product that was split or merged, and the ids of the items that it had.
    former_products: dict[str, list[str]] = field(default_factory=dict)
    # Earlier ids and handles, which rule files and outfit files may still use, and today's ids.
    former_names: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def stamp(self) -> str:
        return digest(ascii(sorted(self.keys.items())))
