"""`goeswith rules ...`"""

import logging
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import goeswith
from goeswith.cli import options
from goeswith.cli.output import print_json, print_table, printable, shortened
from goeswith.errors import InputError

log = logging.getLogger(__name__)
app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Mine, check and apply styling rules."
)
RulesPath = Annotated[Path, typer.Argument(metavar="RULES.toml")]


class Ranking(StrEnum):
    lift = "lift"
    frequency = "frequency"


@app.command()
def mine(
    path: options.CatalogPath,
    outfits: options.OutfitsPath,
    out: options.OutFile,
    by: Annotated[
        Ranking, typer.Option(help="frequency is the paper's most and least frequent pairs.")
    ] = Ranking.lift,
    limit: Annotated[
        int, typer.Option(min=1, max=1000, help="The most rules to keep by lift.")
    ] = 60,
    slots: Annotated[
        str, typer.Option(help="Slots to pair, as in top>bottom,dress>shoes.")
    ] = "all",
    force: Annotated[
        bool, typer.Option("--force", help="Replace a rule file that was edited.")
    ] = False,
    columns: options.Columns = (),
    encoding: options.Encoding = None,
) -> None:
    """Find candidate rules in the training outfits."""
    from goeswith.catalog.directions import directions_to_learn, in_directions
    from goeswith.catalog.problems import report
    from goeswith.files import write_atomically
    from goeswith.rules import miner

    if out.exists() and not force and not miner.is_as_mined(out.read_text(errors="replace")):
        raise InputError(
            f"{out}: it holds rules that were written or edited; give another name, or --force"
        )
    catalog = goeswith.Catalog.read(path, options.assignments(columns, "--column"), None, encoding)
    outfit_rows, problems = goeswith.Outfits.read(outfits, encoding=encoding).match(catalog)
    report(catalog.problems + problems, catalog.notes)
    if not len(pairs := outfit_rows.pairs("train")):
        raise InputError(f"{outfits}: no training outfit has two items of the catalogue")
    pairs = pairs[in_directions(pairs, catalog, directions_to_learn(slots, catalog, outfit_rows))]
    rules = miner.mine(catalog, pairs, by_frequency=by is Ranking.frequency, limit=limit)
    write_atomically(out, rules.text)
    hint = "" if rules.rules else "; nothing in these outfits stands out from chance"
    log.info("Wrote %d rules to %s%s", len(rules.rules), out, hint)


@app.command()
def check(
    path: options.CatalogPath,
    rules_path: Annotated[
        Path, typer.Option("--rules", metavar="FILE", help="The rules to check.")
    ],
    outfits: options.MaybeOutfits = None,
    columns: options.Columns = (),
    encoding: options.Encoding = None,
    as_json: options.AsJson = False,
) -> None:
    """Show how often each rule fires, and how often the training outfits agree with it."""
    from goeswith.attributes.guesses import guessed_from_words
    from goeswith.catalog.problems import report
    from goeswith.rules.checks import check_rules
    from goeswith.rules.rule_file import Rules

    rules = Rules.read(rules_path)
    catalog = goeswith.Catalog.read(path, options.assignments(columns, "--column"), None, encoding)
    given = goeswith.Outfits.read(outfits, encoding=encoding) if outfits else goeswith.Outfits()
    outfit_rows, problems = given.match(catalog)
    report(catalog.problems + problems)
    checked = check_rules(rules, guessed_from_words(catalog), outfit_rows.pairs("train"))
    if as_json:
        print_json({"rules": checked})
        return
    rows = [
        (
            r["line"],
            r["kind"],
            shortened(r["rule"], 70),
            " x ".join(map(str, r["items"])),
            r["fires"],
            "-" if r["agreement"] is None else f"{r['agreement']:.0%}",
        )
        for r in checked
    ]
    print_table(("line", "kind", "rule", "items", "styled pairs", "agreement"), rows)
    for rule in checked:
        if rule["warning"]:
            print(printable(f"{rules_path}, line {rule['line']}: the rule {rule['warning']}"))


@app.command()
def apply(folder: options.Folder, rules_path: RulesPath) -> None:
    """Change a model's `never`, `pin` and `boost` rules, with no training."""
    stylist = goeswith.Stylist.load(folder, rules=rules_path)
    stylist.set_rules(rules_path)
    rules = stylist.rules
    kinds = Counter(rule.kind for rule in (rules.hard if rules else ()))
    log.info("`never` rules now in force: %d", kinds["never"])
    if kinds["pin"] or kinds["boost"]:
        log.info("Pins: %d. Boosts: %d.", kinds["pin"], kinds["boost"])
    for warning in stylist.ranker.rules.idle_rules(stylist.ranker.eligibility.on_offer(())):
        log.warning("%s, %s", rules_path, printable(warning))
    if rules and rules.soft and rules.soft != stylist.trained.soft_rules.soft:
        log.warning("Its prefer and avoid rules take effect only by `goeswith train --rules`.")
