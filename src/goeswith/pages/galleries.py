"""Pages of queries, sketches, matches and looks."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from goeswith.api.results import Evaluation, Item, Look, Match, Noted
from goeswith.api.stylist import Stylist
from goeswith.catalog.slots import SLOTS, TOP
from goeswith.files import write_atomically
from goeswith.pages.html import data_url, render
from goeswith.query.pieces import Pieces
from goeswith.query.results import summary
from goeswith.query.understanding import in_words
from goeswith.readers.photos import encode

DEMO_QUERIES = 12
MATCHES_TITLE, LOOKS_TITLE = "What goes with this", "Looks"
Card = dict[str, Any]


def is_gallery(path: Path) -> bool:
    """Whether `--html` wrote this file."""
    with path.open("rb") as file:
        start = file.read(500).decode(errors="replace")
    return any(
        f"<title>{title} · goeswith</title>" in start for title in (MATCHES_TITLE, LOOKS_TITLE)
    )


def pictured(stylist: Stylist, cards: Sequence[Item], query: Pieces | None = None) -> list[Card]:
    own = {new.item["id"]: new.thumbnail for new in query.new_items} if query else {}
    encoded = stylist.encoded

    def photo(item_id: str) -> bytes:
        return own[item_id] if item_id in own else encoded.thumbnails[encoded.catalog.row(item_id)]

    return [{**card, "picture": data_url(photo(card["id"]))} for card in cards]


def sketch_card(stylist: Stylist, query: Pieces, slot: str, **steering: Any) -> list[Card]:
    if slot not in stylist.sketchable(query):
        return []
    drawn = encode(stylist.sketch(query, slot=slot, **steering), "JPEG")
    return [{"title": "Sketch", "picture": data_url(drawn), "mark": "sketch"}]


def _matches(
    stylist: Stylist, query: Pieces, results: list[Match], slot: str, **steering: Any
) -> list[Card]:
    given = [card | {"mark": "query"} for card in pictured(stylist, query.items(), query)]
    found = pictured(stylist, [result for result in results if result["slot"] == slot])
    return [*given, *sketch_card(stylist, query, slot, **steering), *found]


def _write(
    path: Path, stylist: Stylist, title: str, note: str, rows: list[tuple[str, list[Card]]]
) -> None:
    synthetic = stylist.encoded.catalog.is_synthetic
    page = render("gallery.html", title=title, note=note, rows=rows, synthetic=synthetic)
    write_atomically(path, page)


def _understood(answer: Noted[Any]) -> str:
    said = [f"Understood: {in_words(answer.understood)}."] if answer.understood else []
    return "".join(f"{each} " for each in (*said, *answer.notes))


def write_matches(
    path: Path, stylist: Stylist, query: Pieces, results: Noted[Match], **steering: Any
) -> None:
    slots = [slot for slot in SLOTS if any(result["slot"] == slot for result in results)]
    rows = [
        (slot.capitalize(), _matches(stylist, query, results, slot, **steering)) for slot in slots
    ]
    note = (
        _understood(results)
        + "The number is the share of the slot that an item beats for this query."
    )
    _write(path, stylist, MATCHES_TITLE, note, rows)


def write_looks(path: Path, stylist: Stylist, query: Pieces, looks: Noted[Look]) -> None:
    rows = [
        (f"Look {number}: {summary(look)}", pictured(stylist, look["items"], query))
        for number, look in enumerate(looks, 1)
    ]
    note = (
        _understood(looks)
        + "The number is the share of the slot that a piece beats, given the rest of its look."
    )
    _write(path, stylist, LOOKS_TITLE, note, rows)


def write_demo(path: Path, stylist: Stylist, figures: Evaluation) -> None:
    catalog = stylist.encoded.catalog
    unseen = stylist.encoded.outfit_rows.of("test")
    tops = [row for look in unseen for row in look if catalog.slots[row] == TOP]
    rows = []
    for row in random.Random(0).sample(tops, DEMO_QUERIES):
        query = stylist.query(catalog.ids[row])
        results = stylist.recommend(query, slot="bottom", k=4)
        rows.append(("", _matches(stylist, query, results, "bottom")))
    note = (
        "AT-GCM never saw these tops. For each it sketches a bottom, then ranks the real ones. "
        f"On {figures['questions']} questions about unseen garments: AUC {figures['auc']:.3f}, "
        f"MRR {figures['mrr']:.3f}; popularity: AUC {figures['popularity']['auc']:.3f}."
    )
    _write(path, stylist, "Query, sketch, matches", note, rows)
