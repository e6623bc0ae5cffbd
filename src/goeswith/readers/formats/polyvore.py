"""Polyvore Outfits (Vasileva et al. 2018)."""

from pathlib import Path
from typing import Any

from goeswith.catalog.slots import slot_named
from goeswith.catalog.splits import SPLITS
from goeswith.errors import InputError
from goeswith.readers.formats.release import Release, find
from goeswith.readers.text import read_json, read_text

METADATA = "polyvore_item_metadata.json"
VARIANTS = ("nondisjoint", "disjoint")


def read(folder: Path) -> Release:
    """`folder` is the release, or one of its two variants."""
    root = find(folder.parent if folder.name in VARIANTS else folder, METADATA).parent
    variants = [folder] if folder.name in VARIANTS else [root / name for name in VARIANTS]
    variant = next((path for path in variants if path.is_dir()), None)
    if variant is None:
        raise InputError(
            f"{root}: it has neither nondisjoint/ nor disjoint/; unpack the whole release"
        )
    try:
        return _read(root, variant)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{variant}: its files do not fit Polyvore's layout ({error!r}); unpack it again"
        ) from error


def _read(root: Path, variant: Path) -> Release:
    metadata, release = read_json(root / METADATA), Release()
    for split in SPLITS:
        if split != "train" and not (variant / f"{split}.json").exists():
            continue
        id_of = {}
        for outfit in read_json(variant / f"{split}.json"):
            ids = {
                f"{outfit['set_id']}_{item['index']}": str(item["item_id"])
                for item in outfit["items"]
            }
            id_of.update(ids)
            release.outfits.append((list(ids.values()), split))
        for item_id in id_of.values():
            about = metadata.get(item_id, {})
            kind = about.get("semantic_category") or ""
            title = about.get("title") or about.get("url_name") or ""
            text = {"title": title, "category": kind, "description": about.get("description") or ""}
            release.items.setdefault(item_id, text)
            slot = "dress" if kind == "all-body" else slot_named(kind) or "other"
            release.note(item_id, slot, root / "images" / f"{item_id}.jpg")
        if split != "train" and (path := variant / f"fill_in_blank_{split}.json").exists():
            asked = [_question(each, id_of) for each in read_json(path)]
            release.questions[f"{split}_fill_in_the_blank"] = asked
        if split != "train" and (path := variant / f"compatibility_{split}.txt").exists():
            lines = filter(None, map(str.split, read_text(path).splitlines()))
            release.compatibility[f"{split}_compatibility"] = [
                (label, [id_of[key] for key in keys]) for label, *keys in lines
            ]
    return release


def _question(question: dict[str, Any], id_of: dict[str, str]) -> tuple[list[str], list[str]]:
    own_set = question["question"][0].rpartition("_")[0]
    blank = f"{own_set}_{question.get('blank_position')}"
    answers = sorted(
        question["answers"], key=lambda key: (key.rpartition("_")[0] != own_set, key != blank)
    )
    return [id_of[key] for key in question["question"]], [id_of[key] for key in answers]
