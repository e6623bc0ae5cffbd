"""Write docs/python.md from the docstrings. A test fails while it is out of date."""

import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints

import goeswith
from goeswith import (
    Catalog,
    Outfits,
    Stylist,
    add,
    backup,
    download,
    index,
    remove,
    replace_photo,
    sync,
    teach,
    train,
)

INTRODUCTION = """# Python reference

Import every name from `goeswith`. Bad input, a wrong type included, raises `InputError`, which
is a `ValueError`. A DataFrame may be pandas', Polars' or Arrow's; none of them is required. For
progress, set the `goeswith` logger to `INFO`. [Commands](commands.md) has an example, and
explains results and filters. [Architecture](architecture.md#threads-and-processes) says what is
safe across threads.

This page is written from the docstrings by `scripts/build_reference.py`."""
ABOUT_RESULTS = """They are plain dictionaries, typed as TypedDicts. `notes` are warnings about
an answer, such as that nothing on offer is quite what was wished for. They are logged too.
`recommend` and `outfit` return a `Noted`, which is a list that has them in its attribute `notes`.
"""
RESULTS = (
    "Item",
    "Description",
    "Match",
    "Idea",
    "SeenPiece",
    "Look",
    "Verdict",
    "Score",
    "Capsule",
    "Trip",
    "Worth",
    "Understood",
    "WornLook",
    "Plan",
    "PlannedDay",
    "Place",
    "Stats",
    "PieceUse",
    "Coverage",
    "Synced",
    "Report",
    "Earnings",
    "Change",
    "SavedChange",
    "SavedLook",
    "Opinion",
    "Evaluation",
    "ItemEmbeddings",
)


def entry(function: Callable[..., Any]) -> str:
    signature = inspect.signature(function)
    parameters = [p for p in signature.parameters.values() if p.name != "self"]
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    summary, _, arguments = inspect.getdoc(function).partition("\n\nArgs:")
    meanings = dict(re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", arguments, re.MULTILINE))
    rows = [f"| `{each.name}` | {' '.join(meanings[each.name].split())} |" for each in parameters]
    name = function.__qualname__
    name = f"Stylist.{name}" if function.__module__.startswith("goeswith.api.stylist.") else name
    call = f"{name}{bare} -> {type_name(signature.return_annotation)}"
    table = ["\n".join(["| parameter | meaning |", "| --- | --- |", *rows])] if rows else []
    return "\n\n".join([f"## `{name}`", f"```python\n{call}\n```", summary, *table])


def type_name(kind: Any) -> str:
    written = kind if isinstance(kind, str) else inspect.formatannotation(kind)
    return re.sub(r"(\w+\.)+", "", written)


def result(name: str) -> str:
    kind = getattr(goeswith, name)
    keys = [f"`{key}`" + "?" * (key in kind.__optional_keys__) for key in get_type_hints(kind)]
    return f"| `{name}` | {', '.join(keys)} | {' '.join(kind.__doc__.split())} |"


def reference() -> str:
    methods = [getattr(Stylist, name) for name in vars(Stylist) if not name.startswith("_")]
    documented = [each for each in methods if callable(each) and each.__doc__]
    entries = map(
        entry,
        [
            Catalog.read,
            Outfits.read,
            train,
            index,
            teach,
            sync,
            add,
            remove,
            replace_photo,
            backup,
            download,
            *documented,
        ],
    )
    results = [
        "| type | keys (? may be absent) | notes |",
        "| --- | --- | --- |",
        *map(result, RESULTS),
    ]
    ending = ["## Results", ABOUT_RESULTS.strip(), "\n".join(results)]
    return "\n\n".join([INTRODUCTION, *entries, *ending]) + "\n"


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs" / "python.md").write_text(reference(), encoding="utf-8")
