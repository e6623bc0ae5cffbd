"""Commands for living with a wardrobe: the wear log, the wash, plans, the forecast and figures."""

import logging
from datetime import date as Date
from typing import Annotated

from typer import Argument, Option

import goeswith
from goeswith.cli import options
from goeswith.cli.output import print_json, print_table, printable, shortened
from goeswith.cli.queries import print_credit, print_look
from goeswith.cli.wardrobe import print_items
from goeswith.errors import InputError

log = logging.getLogger(__name__)


def wear(
    folder: options.Folder,
    ids: options.Ids = (),
    date: options.Date = None,
    forget: Annotated[bool, Option("--forget", help="Take that day out of the log.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Note what was worn. With no --item, show the log."""
    from goeswith.api.arguments import as_date

    stylist, day = goeswith.Stylist.load(folder), as_date("date", date)
    if ids and day > Date.today():
        log.warning("%s is still to come. To keep a look for it, `plan` may be what you want.", day)
    if ids and forget:
        raise InputError("--forget takes a whole day out; run it without --item, and note it again")
    if ids or forget:
        change = stylist.wear(ids, date) if ids else stylist.forget_worn(date)
        log.info("%s.", change["label"] if change["action"] else "That was noted already")
        date = date or "today"
    looks = stylist.worn(date, date)
    if as_json:
        print_json({"looks": looks})
    elif not forget:
        titles = ([p["title"] for p in (*look["items"], *look["troubled"])] for look in looks)
        rows = zip((look["date"] for look in looks), map(", ".join, titles), strict=True)
        print_table(("date", "look"), rows)


def wash(
    folder: options.Folder,
    ids: options.Ids = (),
    done: Annotated[bool, Option("--done", help="Bring them back, or all with no --item.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Put pieces in the wash or bring them back, and show what is in it."""
    stylist = goeswith.Stylist.load(folder)
    if (ids or done) and (change := stylist.wash(ids, done=done))["action"]:
        log.info("%s.", printable(change["label"]))
    if as_json:
        print_json({"items": stylist.laundry()})
    elif laundry := stylist.laundry():
        print_items(laundry)
    else:
        log.info("Nothing is in the wash.")


def plan(
    folder: options.Folder,
    days: Annotated[
        options.Many,
        Option("--day", metavar="TEXT", help='A day, as in "office". Repeat for each.'),
    ] = (),
    date: Annotated[
        str | None, Option(metavar="DAY", help="The first day, as in 2027-03-01. Default: today.")
    ] = None,
    again: Annotated[bool, Option("--again", help="Choose other looks for those days.")] = False,
    forget: Annotated[bool, Option("--forget", help="Take that day out of the plan.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Choose and keep a look for each day. With no --day, show the week's plan."""
    from goeswith.query.understanding import in_words

    stylist = goeswith.Stylist.load(folder)
    if forget and (days or again):
        raise InputError("--forget cannot stand beside --day or --again; run one after the other")
    if forget:
        log.info("%s.", stylist.unplan(date)["label"])
        return
    if again and not days:
        [own] = stylist.planned(date, 1)
        if not (own["look"] or own["text"] or own["troubled"]):
            raise InputError(f"nothing is planned for {own['date']}; plan it with --day")
        days = [own["text"]]
    found = stylist.plan(days, date, again=again)["days"] if days else stylist.planned(date)
    if as_json:
        print_json({"days": found})
        return
    for day in found:
        words = f" ({in_words(day['understood'])})" if "understood" in day else ""
        heading = f"{Date.fromisoformat(day['date']):%a} {day['date']}{words}"
        items = day["look"]["items"] if day["look"] else []
        if day["look"] and not day["troubled"]:
            print_look(heading, day["look"])
        elif day["troubled"]:
            print(printable(f"{heading}: the look is no longer whole. Plan it again."))
            print_items(items)
        else:
            print(printable(f"{heading}: nothing is planned."))
        troubles = [(piece["title"], piece["trouble"]) for piece in day["troubled"]]
        for title, trouble in troubles + [
            (i["title"], _why_away(i)) for i in items if _why_away(i)
        ]:
            log.warning("%s", printable(f"{day['date']}: {title}: {trouble}"))
    print_credit(*(day.get("understood") for day in found))


def _why_away(item: "goeswith.Item") -> str:
    states = {
        "In the wash": item.get("in_wash"),
        "Retired": item.get("published") is False,
        "Sold out": item.get("in_stock") is False,
    }
    return next((name for name, holds in states.items() if holds), "")


def place(
    folder: options.Folder,
    name: Annotated[
        list[str] | None,
        Argument(metavar="[PLACE]", help='A town, as in "Paris, France", or "48.85, 2.35".'),
    ] = None,
    forget: Annotated[bool, Option("--forget", help="Use no forecast any more.")] = False,
) -> None:
    """Name the place whose forecast is used. Its name and coordinates are sent to Open-Meteo."""
    stylist = goeswith.Stylist.load(folder)
    if name and forget:
        raise InputError("give a place or --forget, but not both")
    found = stylist.find_places(" ".join(name)) if name else []
    if found or forget:
        stylist.set_place(found[0] if found else None)
    if not (own := stylist.place()):
        log.info("No place is set, so no forecast is asked for.")
        return
    print(printable(f"{own['name']} ({own['latitude']}, {own['longitude']})"))
    log.info("For each forecast, those two numbers are sent to Open-Meteo.com. Nothing else is.")
    if others := "; ".join(other["name"] for other in found[1:]):
        log.info(
            "If that is the wrong one, give more of the name. There is also %s.", printable(others)
        )


def stats(folder: options.Folder, as_json: options.AsJson = False) -> None:
    """Tell what is worn most and least, the cost per wear, the colours and what is worth adding."""
    found = goeswith.Stylist.load(folder).stats()
    if as_json:
        print_json(found)
        return
    worn = sum(piece["wears"] > 0 for piece in found["pieces"])
    print(f"Days in the log: {found['days']:,}. Pieces worn: {worn:,} of {len(found['pieces']):,}.")
    priced = (piece for piece in found["pieces"] if piece["cost_per_wear"])
    dearest = sorted(priced, key=lambda piece: -(piece["cost_per_wear"] or 0))[:6]
    lists = {"Most worn": found["most_worn"], "Least worn": found["least_worn"]}
    for heading, pieces in (lists | {"Highest cost per wear": dearest}).items():
        if pieces:
            print(f"\n{heading}:")
            print_table(
                ("id", "title", "wears", "last worn", "cost per wear"), map(_as_row, pieces)
            )
    print()
    print_table(("colour", "pieces", "wears"), (list(each.values()) for each in found["colors"]))
    if found["gaps"]:
        print()
        print_table(
            ("worth adding", "new good looks"), ((g["text"], g["count"]) for g in found["gaps"])
        )


def _as_row(piece: "goeswith.PieceUse") -> tuple[object, ...]:
    cost = "" if piece["cost_per_wear"] is None else f"{piece['cost_per_wear']:,.2f}"
    return (
        piece["id"],
        shortened(piece["title"]),
        piece["wears"],
        piece["last_worn"] or "never",
        cost,
    )
