"""Write docs/python.md from the docstrings. A test fails while it is out of date."""

import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints

import goeswith
from goeswith import Catalog, Outfits, Stylist, add, backup, index, remove, teach, train
from goeswith.api.adviser import Adviser
from goeswith.api.editor import Editor

INTRODUCTION = """# Python reference

Import every name from `goeswith`. Bad input, a wrong type included, raises `InputError`, which
is a `ValueError`. A DataFrame may be pandas', Polars' or Arrow's; none of them is required. For
progress, set the `goeswith` logger to `INFO`. [Commands](commands.md) has an example, and
explains results and filters.

This page is written from the docstrings by `scripts/build_reference.py`."""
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
    "Worth",
    "Coverage",
    "Change",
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
    name = function.__qualname__.replace("Adviser", "Stylist").replace("Editor", "Stylist")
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
    names = dict.fromkeys(["load", "save", *vars(Adviser), *vars(Editor), *vars(Stylist)])
    methods = [getattr(Stylist, name) for name in names if not name.startswith("_")]
    documented = [each for each in methods if callable(each) and each.__doc__]
    entries = map(
        entry, [Catalog.read, Outfits.read, train, index, teach, add, remove, backup, *documented]
    )
    results = [
        "| type | keys (? may be absent) | notes |",
        "| --- | --- | --- |",
        *map(result, RESULTS),
    ]
    ending = ["## Results", "They are plain dictionaries, typed as TypedDicts.", "\n".join(results)]
    return "\n\n".join([INTRODUCTION, *entries, *ending]) + "\n"


if __name__ == "__main__":
    (Path(__file__).parent.parent / "docs" / "python.md").write_text(reference(), encoding="utf-8")
