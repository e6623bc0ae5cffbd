"""What the readers of research releases return, and what they share."""

from dataclasses import dataclass, field
from pathlib import Path

from goeswith.errors import InputError


@dataclass
class Release:
    items: dict[str, dict[str, str]] = field(default_factory=dict)
    outfits: list[tuple[list[str], str]] = field(default_factory=list)  # Items and split.
    # By file name. Each is a query's items, then the answer and the negatives.
    questions: dict[str, list[tuple[list[str], list[str]]]] = field(default_factory=dict)
    compatibility: dict[str, list[tuple[str, list[str]]]] = field(default_factory=dict)

    def note(self, item_id: str, slot: str, photo: Path) -> None:
        """Add an item that a pair names, with its photo if that is there."""
        item = self.items.setdefault(item_id, {})
        item.setdefault("slot", slot)
        if "image" not in item:
            item["image"] = str(photo) if photo.is_file() else ""


def find(folder: Path, name: str) -> Path:
    """A release's file, allowing for the folders that archives wrap around it."""
    for depth in range(4):
        if found := sorted(folder.glob("*/" * depth + name)):
            return found[0]
    raise InputError(f"{folder}: there is no {name} in it; give the folder of the unpacked release")
