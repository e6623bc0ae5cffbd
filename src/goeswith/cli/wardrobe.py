"""Commands for a person's own clothes."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import goeswith
from goeswith.cli import options
from goeswith.cli.output import print_json, print_table, printable, shortened
from goeswith.cli.queries import asked, print_credit, print_look, print_understood
from goeswith.errors import InputError

log = logging.getLogger(__name__)


def capsule(
    folder: options.Folder,
    pieces: Annotated[int, Option(metavar="N", help="How many pieces.")],
    ids: Annotated[options.Many, Option("--item", metavar="ID", help="One that must come.")] = (),
    occasion: options.Occasion = None,
    k: Annotated[int, Option("-k", help="How many of its looks to list.")] = 12,
    where: options.Where = (),
    size: options.Size = (),
    as_json: options.AsJson = False,
) -> None:
    """Choose the few pieces that give the most good looks."""
    stylist = goeswith.Stylist.load(folder)
    found = stylist.capsule(pieces, ids, k=k, where=where, occasion=occasion, size=size)
    if as_json:
        print_json(found)
        return
    print_understood(found.get("understood"))
    print(f"Pieces: {len(found['pieces'])}. Good looks: {found['count']:,}.")
    print_items(found["pieces"])
    if found["looks"]:
        print()
        looks = (
            (f"{look['score']:.0f}", ", ".join(i["id"] for i in look["items"]))
            for look in found["looks"]
        )
        print_table(("score", "look"), looks)
    if found["loners"]:
        print("\nThese go well with nothing here:")
        print_items(found["loners"])


def pack(
    folder: options.Folder,
    days: Annotated[
        list[str],
        Option("--day", metavar="TEXT", help='A day, as in "office, 12°C". Repeat for each.'),
    ],
    ids: Annotated[options.Many, Option("--item", metavar="ID", help="One that must come.")] = (),
    date: Annotated[
        str | None, Option(metavar="DAY", help="The first day, as in 2027-03-01, for the forecast.")
    ] = None,
    place: Annotated[
        str | None, Option(metavar="TOWN", help="Where it goes. The name is sent to Open-Meteo.")
    ] = None,
    where: options.Where = (),
    size: options.Size = (),
    as_json: options.AsJson = False,
) -> None:
    """Choose the fewest pieces that dress each day of a trip well."""
    from goeswith.query.understanding import in_words

    found = goeswith.Stylist.load(folder).pack(
        days, ids, where=where, size=size, date=date, place=place
    )
    if as_json:
        print_json(found)
        return
    for number, day in enumerate(found["days"], 1):
        if day["look"]:
            print_look(f"Day {number} ({in_words(day['understood'])})", day["look"])
    print(f"Pieces to pack: {len(found['pieces'])}.")
    rows = (
        ("[ ]", p["slot"], p["id"], shortened(p["title"]), " ".join(map(str, p["days"])))
        for p in found["pieces"]
    )
    print_table(("", "slot", "id", "title", "days"), rows)
    print_credit(*(day.get("understood") for day in found["days"]))


def print_items(items: Iterable["goeswith.Item"]) -> None:
    print_table(
        ("slot", "id", "title"), ((i["slot"], i["id"], shortened(i["title"])) for i in items)
    )


def worth(
    folder: options.Folder,
    ids: options.Ids = (),
    images: options.Images = None,
    texts: options.Texts = (),
    where: options.Where = (),
    size: options.Size = (),
    query_slot: options.QuerySlot = None,
    as_json: options.AsJson = False,
) -> None:
    """Tell how many new good looks a garment would add, and the likest thing that you own."""
    stylist, query = asked(folder, ids, images, texts, query_slot)
    found = stylist.worth(query, where=where, size=size)
    if as_json:
        print_json(found)
        return
    print(f"Good looks with it: {found['fits']:,}. New among them: {found['count']:,}.")
    if alike := found["alike"]:
        print(printable(f"Likest: {alike['id']} ({alike['title']}), with {alike['count']:,}."))
        if alike["is_twin"]:
            print("That is its twin.")
    print()
    for number, look in enumerate(found["looks"], 1):
        print_look(f"Look {number}", look)


def add(
    folder: options.Folder,
    photos: Annotated[
        list[Path], Argument(metavar="PHOTO...", help="Of a garment, or of a worn outfit.")
    ],
    slot: options.Slot = None,
    replace: Annotated[
        str | None, Option(metavar="ID", help="Make it this piece's photo, and add nothing.")
    ] = None,
) -> None:
    """Add garments from their photos. They outlive every index and training."""
    if replace is not None and (slot or photos[1:]):
        raise InputError("--replace takes one photo, and no --slot")
    if replace is not None:
        log.info("%s.", printable(goeswith.replace_photo(folder, replace, photos[0])["label"]))
    ids = goeswith.add(folder, photos, slot) if replace is None else [replace]
    print_items(map(goeswith.Stylist.load(folder).item, ids))


def remove(
    folder: options.Folder,
    ids: Annotated[
        list[str], Option("--item", metavar="ID", help="An added garment. Repeat for several.")
    ],
) -> None:
    """Delete an added garment and its photo, for good."""
    goeswith.remove(folder, ids)
    log.info("Removed.")


def teach(folder: options.Folder) -> None:
    """Learn from the looks that were saved, liked, approved and rejected in the app."""
    log.info("%s", goeswith.teach(folder).last_lesson)
