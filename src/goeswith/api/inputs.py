"""What a model is given: a catalogue, and outfits."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from goeswith.api.arguments import as_mapping, as_source, as_text
from goeswith.catalog.items import ItemTable
from goeswith.catalog.outfits import OutfitList


class DataFrame(Protocol):
    """Of pandas, Polars or Arrow. None of them is imported."""

    @property
    def columns(self) -> Any: ...


Tabular: TypeAlias = str | Path | DataFrame | Iterable[Mapping[str, Any]]


class Catalog(ItemTable):
    """Items, one a row. `ids`, `columns` and `problems` hold what was read."""

    @classmethod
    def read(cls, path: Tabular, columns: Mapping[str, str] | None = None) -> "Catalog":
        """Read a catalogue. No photo is opened or fetched yet.

        Args:
            path: A table, a shop's export or a folder of photos; or a DataFrame or a list of
                dicts, whose photo paths are relative to the working directory.
            columns: Our column names to yours, as in `{"id": "sku"}`.
        """
        from goeswith.readers.catalogs import read_catalog

        given = as_mapping("columns", columns).items()
        mapping = {ours: as_text("each value of columns", theirs) for ours, theirs in given}
        return cls(**vars(read_catalog(as_source("the catalogue", path), mapping)))


class Outfits(OutfitList):
    """Styled outfits, whose items are named by id, SKU or handle."""

    @classmethod
    def read(cls, *paths: Tabular) -> "Outfits":
        """Read outfits, and join them if there are several sources.

        Args:
            paths: Outfit tables, Shopify orders or WooCommerce exports with cross-sells; each a
                path, a DataFrame or a list of dicts.
        """
        from goeswith.readers.outfits import read_outfits

        sources = [as_source("the outfits", path) for path in paths]
        outfits = [outfit for source in sources for outfit in read_outfits(source)]
        return cls(outfits, ", ".join(map(str, sources)))
