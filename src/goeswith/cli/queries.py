"""Commands that ask a model folder for matches."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import goeswith
from goeswith.cli import options
from goeswith.cli.output import print_json, print_table, printable, shortened

if TYPE_CHECKING:
    from goeswith.query.pieces import Pieces

log = logging.getLogger(__name__)


def asked(
    folder: Path,
    ids: options.Many,
    images: list[Path] | None,
    texts: options.Many,
    slot: str | None,
    may_be_empty: bool = False,
) -> "tuple[goeswith.Stylist, Pieces]":
    stylist = goeswith.Stylist.load(folder)
    if may_be_empty and not (ids or images or texts):
        return stylist, stylist.ranker.maker.of_rows([])
    query = stylist.query(ids, images or [], texts, slot)
    if worn := [new.item["title"] for new in query.new_items if new.is_of_outfit]:
        log.info("Taking the photo for an outfit: %s; --query-slot picks one.", ", ".join(worn))
    for item in (new.item for new in query.new_items if not new.is_of_outfit):
        log.info("Taking the %s's slot as %s; --query-slot changes that.", item["id"], item["slot"])
    return stylist, query


def print_understood(found: "goeswith.Understood | None", is_beside: bool = False) -> None:
    """Beside a table it is a message, so that a pipe still gets a row a line."""
    from goeswith.query.understanding import in_words

    if found:
        (log.info if is_beside else print)(printable(f"Understood: {in_words(found)}."))
        print_credit(found)


def print_credit(*days: "goeswith.Understood | None") -> None:
    for source in [each["forecast"] for each in days if each and "forecast" in each][:1]:
        print(printable(f"Forecast for {source['place']}. {source['credit']}: {source['url']}"))


def _print_answer(name: str, results: "goeswith.Noted[Any]") -> None:
    from goeswith.api.notes import keys_of

    print_json({name: results, **keys_of(results)})


def _check_page(path: Path | None) -> None:
    if path:
        from goeswith.files import check_replaceable
        from goeswith.pages.galleries import is_gallery

        check_replaceable(path, "a page that --html wrote", is_gallery)


def recommend(
    folder: options.Folder,
    ids: options.Ids = (),
    images: options.Images = None,
    texts: options.Texts = (),
    slot: options.Slot = None,
    k: Annotated[
        int | None, Option("-k", help="Results a slot. Default: 10, or 3 without --slot.")
    ] = None,
    where: options.Where = (),
    occasion: options.Occasion = None,
    like: options.Like = None,
    size: options.Size = (),
    query_slot: options.QuerySlot = None,
    as_json: options.AsJson = False,
    html: options.Html = None,
) -> None:
    """Rank what goes with one or more garments, and say why."""
    _check_page(html)
    stylist, query = asked(folder, ids, images, texts, query_slot)
    steering: dict[str, Any] = {"where": where, "occasion": occasion, "like": like, "size": size}
    results = stylist.recommend(query, slot=slot, k=k, **steering)
    if html:
        from goeswith.pages import galleries

        galleries.write_matches(html, stylist, query, results, **steering)
    if as_json:
        _print_answer("results", results)
        return
    print_understood(results.understood, is_beside=True)
    if results:
        slots = list(dict.fromkeys(result["slot"] for result in results))
        rows = [
            (
                r["slot"],
                r["id"],
                shortened(r["title"]),
                f"{r['percentile']:.1f}",
                "; ".join(r["reasons"]),
            )
            for r in sorted(results, key=lambda result: slots.index(result["slot"]))
        ]
        print_table(("slot", "id", "title", "percentile", "why"), rows)


def print_look(heading: str, look: "goeswith.Look") -> None:
    from goeswith.query.results import summary

    print(printable(f"{heading}: {summary(look)}"))
    is_priced = any("price" in item for item in look["items"])
    rows = [
        (
            i["slot"],
            i["id"],
            shortened(i["title"]),
            *[f"{i['price']:,.2f}" if "price" in i else ""] * is_priced,
            f"{i['percentile']:.1f}",
            "weakest" * (i["id"] == look["weakest"]),
        )
        for i in look["items"]
    ]
    print_table(("slot", "id", "title", *["price"] * is_priced, "percentile", ""), rows)
    print()


def outfit(
    folder: options.Folder,
    ids: options.Ids = (),
    images: options.Images = None,
    texts: options.Texts = (),
    k: Annotated[int, Option("-k", help="How many looks.")] = 3,
    where: options.Where = (),
    without: Annotated[options.Many, Option(metavar="SLOT", help="A slot to leave out.")] = (),
    budget: options.Budget = None,
    occasion: options.Occasion = None,
    like: options.Like = None,
    date: options.Date = None,
    forecast: Annotated[bool, Option(help="Use the forecast, if a place is set.")] = True,
    size: options.Size = (),
    query_slot: options.QuerySlot = None,
    as_json: options.AsJson = False,
    html: options.Html = None,
) -> None:
    """Complete garments into whole looks. With none, say what to wear."""
    _check_page(html)
    stylist, query = asked(folder, ids, images, texts, query_slot, may_be_empty=True)
    steering: dict[str, Any] = {"where": where, "occasion": occasion, "like": like, "size": size}
    steering |= {"date": date, "forecast": forecast}
    looks = stylist.outfit(query, k=k, without=without, budget=budget, **steering)
    if html:
        from goeswith.pages import galleries

        galleries.write_looks(html, stylist, query, looks)
    if as_json:
        _print_answer("outfits", looks)
    else:
        print_understood(looks.understood)
        for number, look in enumerate(looks, 1):
            print_look(f"Look {number}", look)


def judge(
    folder: options.Folder,
    ids: options.Ids = (),
    images: options.Images = None,
    texts: options.Texts = (),
    where: options.Where = (),
    size: options.Size = (),
    query_slot: options.QuerySlot = None,
    as_json: options.AsJson = False,
) -> None:
    """Score a given outfit, and name its weakest item and the best swap."""
    stylist, query = asked(folder, ids, images, texts, query_slot)
    verdict = stylist.judge(query, where=where, size=size)
    if as_json:
        print_json(verdict)
        return
    print_look("This outfit", verdict)
    for fault in verdict["faults"]:
        print(printable(f"Not wearable: {fault}."))
    if swap := verdict["swap"]:
        change = f"Swap {verdict['weakest']} for {swap['id']} ({swap['title']})"
        print(printable(f"{change}: {swap['outfit_score']:.0f} out of 100."))
    else:
        print("No swap beats its weakest item.")


def sketch(
    folder: options.Folder,
    out: options.OutFile,
    ids: options.Ids = (),
    images: options.Images = None,
    texts: options.Texts = (),
    slot: options.Slot = None,
    k: Annotated[int, Option("-k", help="How many distinct ideas, side by side.")] = 1,
    where: options.Where = (),
    occasion: options.Occasion = None,
    like: options.Like = None,
    size: options.Size = (),
    seed: Annotated[int, Option(help="Any but 0 draws a variation.")] = 0,
    query_slot: options.QuerySlot = None,
) -> None:
    """Draw the ideal partner."""
    from goeswith.pages.picture_files import SKETCH

    SKETCH.check(out, images or [])
    stylist, query = asked(folder, ids, images, texts, query_slot)
    picture = stylist.sketch(
        query, slot=slot, k=k, where=where, occasion=occasion, like=like, size=size, seed=seed
    )
    SKETCH.write(out, picture)
    print_understood(stylist.understood(occasion, like), is_beside=True)
    log.info("Wrote %s", out)


def pieces(
    folder: options.Folder,
    photo: Annotated[Path, Argument(metavar="PHOTO", help="Of somebody, or of one garment.")],
    k: Annotated[int, Option("-k", help="The most items for each piece.")] = 5,
    where: options.Where = (),
    size: options.Size = (),
    as_json: options.AsJson = False,
) -> None:
    """Find the pieces that someone wears, and the likest items in the catalogue."""
    found = goeswith.Stylist.load(folder).pieces(photo, k=k, where=where, size=size)
    if as_json:
        print_json({"pieces": found})
    elif found:
        rows = (
            (p["slot"], p["color"], " ".join(map(str, p["box"])), ", ".join(p["alike"]))
            for p in found
        )
        print_table(("slot", "colour", "box", "likest"), rows)
    if not found:
        log.warning("No clothes were found in this photo.")


def score(
    folder: options.Folder,
    pairs: Annotated[Path, Argument(metavar="PAIRS.csv", help="Columns query and candidate.")],
    out: options.OutFile,
) -> None:
    """Add a score and a percentile to each row of a table of pairs."""
    from goeswith.api.pairs import score_file

    count = score_file(goeswith.Stylist.load(folder).ranker, pairs, out)
    log.info("Wrote %d rows to %s", count, out)
