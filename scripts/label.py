"""Adding to `labels/`, and checking it. `python scripts/label.py --help` lists the steps."""

import json
import random
from pathlib import Path

import numpy as np
import typer
from labels.answers import SCALES, Answer
from labels.sources import Item

from labels import boards, looks, sources, tables

AGAIN = 1000  # Board 1200 is board 200, labelled once more.
app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command()
def show(data: Path, board: int, out: Path) -> None:
    """Draw a board that is already labelled."""
    known = {item.key: item for item in (*sources.photos(data), *sources.titles(data))}
    rows = (row for row in tables.read("items") if int(row["board"]) == board)
    own = {r["place"]: known.get(r["key"]) or Item(r["key"], "", "", r["text"]) for r in rows}
    boards.write(own, data, out)


@app.command()
def deal(data: Path, source: str, rows: str, count: int, out: Path, titles: bool = False) -> None:
    """Draw new boards of one source's training items, with rows such as TBSOG."""
    every = sources.titles(data) if titles else sources.photos(data)
    pool = [item for item in every if (item.source, item.split) == (source, "train")]
    first = max(n for row in tables.read("items") if (n := int(row["board"])) < AGAIN) + 1
    out.mkdir(parents=True, exist_ok=True)
    for number, board in enumerate(boards.deal(pool, [rows], count, first), first):
        boards.write(board, data, out / str(number))
        (out / f"{number}.json").write_text(json.dumps(board))
    grids, composed = boards.asked(rows)
    print(f"Each needs the grids {' '.join(grids)}, and looks for the rows {composed or 'none'}.")


@app.command()
def add(out: Path) -> None:
    """Take in each NUMBER.answer beside the boards that `deal` drew."""
    done = {row["board"] for row in tables.read("items")}
    for path in sorted(path for path in out.glob("*.answer") if path.stem not in done):
        places = json.loads(path.with_suffix(".json").read_text())
        answer = Answer.read(path.read_text(encoding="utf-8"))
        if faults := answer.faults + [f"{p} is lacking" for p in places if p not in answer.items]:
            print(path, *faults, sep="\n  ")
        else:
            tables.add(int(path.stem), {p: Item(*item) for p, item in places.items()}, answer)


@app.command()
def offer(data: Path, seed: int, out: Path, wardrobes: int = 30, shops: int = 15) -> None:
    """Draw sheets of the first looks that goeswith gives, from training photos."""
    draw, found = random.Random(seed), []
    for make, count in ((looks.wardrobes, wardrobes), (looks.shops, shops)):
        for items in make(data, "train", count, seed):
            found += draw.sample(looks.offered(data, items), 20)
    draw.shuffle(found)
    out.mkdir(parents=True, exist_ok=True)
    (out / "looks.json").write_text(json.dumps(found))
    for number, sheet in enumerate(looks.sheets(data, found), 1):
        sheet.save(out / f"{number}.png")


@app.command()
def rate(out: Path) -> None:
    """Take in ratings.txt beside the sheets that `offer` drew, as a new round."""
    found, rated = json.loads((out / "looks.json").read_text()), looks.ratings_in(out)
    own = {
        "round": max(int(row["round"]) for row in tables.read("looks")) + 1,
        "made_by": "student",
    }
    tables.append(
        "looks", (own | {"keys": " ".join(found[at]), "rating": rated[at]} for at in rated)
    )


@app.command()
def agreement() -> None:
    """Between the two labellings of the boards that have two."""
    items = {(int(r["board"]), r["place"]): r for r in tables.read("items") if r["kind"] != "none"}
    twice = [(r, items[b + AGAIN, p]) for (b, p), r in items.items() if (b + AGAIN, p) in items]
    print(f"{len(twice)} items")
    for name in ("kind", "color", "pattern", "layer", "office", "wedding", "sport"):
        print(f"{name}: the same for {np.mean([a[name] == b[name] for a, b in twice]):.0%}")
    for name in SCALES:
        both = [[int(row[name]) for row in own] for own in twice]
        print(f"{name}: r {np.corrcoef(both, rowvar=False)[0, 1]:.2f}")
    pairs = {(board, *keys): rating for board, *keys, rating in tables.rated_pairs()}
    both = [(r, pairs[b + AGAIN, *k]) for (b, *k), r in pairs.items() if (b + AGAIN, *k) in pairs]
    print(f"{len(both)} pairs: r {np.corrcoef(both, rowvar=False)[0, 1]:.2f}")


if __name__ == "__main__":
    app()
