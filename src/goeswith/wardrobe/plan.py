"""A look for each of some days, with no needless repeats."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np

from goeswith.attributes import roles
from goeswith.language.day import Day
from goeswith.looks.outfits import complete
from goeswith.looks.score import faults
from goeswith.query.occasion import TOLERABLE
from goeswith.query.request import Request, Rotation
from goeswith.ranking.ranker import Ranker
from goeswith.userdata.diary import Diary, Entry
from goeswith.userdata.kinds import Json
from goeswith.wardrobe.rotation import rotation

MOST_PASSED = 8  # Looks that were passed over for a day, before the first may come back.


def planned(
    ranker: Ranker, diary: Diary, days: Mapping[int, tuple[str, Request]], again: bool
) -> dict[int, Entry | None]:
    """For each day that needs a new look. Every other day's stays, and is not repeated."""
    keys, nothing = ranker.encoded.catalog.keys, ranker.maker.of_rows([])
    wanted = [day for day in days if again or not _stands(ranker, diary, day, *days[day])]
    plans = {d: e for d, e in diary.planned.items() if d not in wanted}
    found: dict[int, Entry | None] = {}
    for day in sorted(wanted, key=lambda day: _choice(ranker, days[day][1])):
        (text, request), before = days[day], diary.planned.get(day)
        passed = [*before.record["passed"], before.record["items"]] if again and before else []
        passed = passed[-MOST_PASSED:]
        own = rotation(ranker.maker, diary, day, request.occasion, plans) or Rotation.of_nothing(
            diary.size
        )
        refused = list(map(ranker.encoded.catalog.rows_of_look, passed))
        looks = complete(
            ranker, nothing, replace(request, rotation=replace(own, passed=refused)), 1
        )
        if passed and (not looks or _is_worse(ranker, request, looks[0].pieces.rows, refused[-1])):
            passed, own = passed[-1:], replace(own, recent=[*own.recent, refused[-1]])
            looks = complete(ranker, nothing, replace(request, rotation=own), 1)
        found[day] = None
        for rows in (look.pieces.rows for look in looks):
            record = record_of(day, text, request, [keys[row] for row in rows], passed)
            found[day] = plans[day] = Entry(day, rows, record)
    return found


def record_of(
    day: int, text: str, request: Request, keys: list[str], passed: list[list[str]]
) -> Json:
    when = {"date": date.fromordinal(day).isoformat(), "day": _day(request).kind}
    return when | {"text": text, "items": keys, "passed": passed}


def _day(request: Request) -> Day:
    return request.occasion.day if request.occasion else Day()


def _stands(ranker: Ranker, diary: Diary, day: int, text: str, request: Request) -> bool:
    """Its look was chosen for these words and this weather, and can still be worn."""
    if not (entry := diary.planned.get(day)) or entry.record["text"] != text:
        return False
    decided, own = ranker.decided, _day(request)
    refused = decided.disliked.union(look for kind, look in decided.not_on if own.is_of(kind))
    return (
        own.is_of(entry.record["day"])
        and len(entry.rows) == len(entry.record["items"])
        and bool(ranker.eligibility.on_offer(request.where)[entry.rows].all())
        and diary.in_wash.isdisjoint(entry.rows)
        and frozenset(entry.rows) not in refused
        and not faults(ranker.maker.of_rows(entry.rows), decided)
    )


def _is_worse(ranker: Ranker, request: Request, rows: list[int], earlier: list[int]) -> bool:
    """For the day. It is better to go round again than on to what does not suit it."""
    if not request.occasion:
        return False
    costs = [request.occasion.costs(ranker.encoded.wear[own]).sum() for own in (rows, earlier)]
    return bool(costs[0] > costs[1] + 2 * TOLERABLE)


def _choice(ranker: Ranker, request: Request) -> int:
    """How many tops and dresses suit it. The day with the fewest chooses first."""
    wear = ranker.encoded.wear
    wear = wear[np.isin(wear["role"], (*roles.BASES, roles.DRESS))]
    return int((request.occasion.costs(wear) < TOLERABLE).sum()) if request.occasion else len(wear)
