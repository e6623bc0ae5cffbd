"""What a model is given: a catalogue, and outfits."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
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


def _named(encoding: str | None) -> str | None:
    return None if encoding is None else as_text("encoding", encoding)


class Catalog(ItemTable):
    """Items, one a row. `ids`, `columns`, `problems` and `notes` hold what was read."""

    @classmethod
    def read(
        cls,
        path: Tabular,
        columns: Mapping[str, str] | None = None,
        inventory: Tabular | None = None,
        encoding: str | None = None,
    ) -> "Catalog":
        """Read a catalogue. No photo is opened or fetched yet.

        Args:
            path: A table, a shop's export or a folder of photos; or a DataFrame or a list of
                dicts, whose photo paths are relative to the working directory.
            columns: Our column names to yours, as in `{"id": "sku"}`.
            inventory: Shopify's inventory export, for a shop with several locations.
            encoding: For a file that is not Unicode, such as `windows-1250`. Without it, one is
                guessed and `problems` says which.
        """
        from goeswith.attributes.stated import settled
        from goeswith.readers.catalogs import read_catalog

        given = as_mapping("columns", columns).items()
        mapping = {ours: as_text("each value of columns", theirs) for ours, theirs in given}
        stock = None if inventory is None else as_source("the inventory", inventory)
        source = as_source("the catalogue", path)
        table = settled(read_catalog(source, mapping, stock, _named(encoding)))
        return cls(**{each.name: getattr(table, each.name) for each in fields(table)})


class Outfits(OutfitList):
    """Styled outfits, whose items are named by id, SKU or handle."""

    @classmethod
    def read(cls, *paths: Tabular, encoding: str | None = None) -> "Outfits":
        """Read outfits, and join them if there are several sources.

        Args:
            paths: Outfit tables, Shopify orders or product exports with ready-made pairs; each
                a path, a DataFrame or a list of dicts. Or folders with a photo of each worn outfit.
            encoding: As in `Catalog.read`.
        """
        from goeswith.readers.outfits import read_outfits

        lists = [read_outfits(as_source("the outfits", path), _named(encoding)) for path in paths]
        return cls(
            [outfit for each in lists for outfit in each.outfits],
            ", ".join(each.file for each in lists),
            [problem for each in lists for problem in each.problems],
            [note for each in lists for note in each.notes],
            [path for each in lists for path in each.photos],
        )
