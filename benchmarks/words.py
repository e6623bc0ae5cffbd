"""The reader, on phrases that were written apart from those that it learned.

    python benchmarks/words.py valid|test [--letters] [--show]

A phrase is right if all that was read of it is acceptable. It is reversed if a piece, the sky or
the temperature is the opposite of what was said. `--letters` reads with no encoder.
"""

import json
import sys
from pathlib import Path

import numpy as np
from common import report, timed

from goeswith.language.reading import Reading, read
from goeswith.language.tagger import plain

MILD = 16  # The opposite of a temperature lies well on the other side of it.
path = Path(__file__).with_name("phrases") / f"{sys.argv[1]}.jsonl"
cases = list(map(json.loads, path.read_text("utf-8").splitlines()))


def faults(case: dict, found: Reading) -> tuple[list[str], bool]:
    """What is wrong, and whether that is the opposite of what was said."""
    if case.get("nothing"):
        return ["it says nothing"] * bool(found), False
    day, wrong, is_reversed = found.day, [], False
    wrong += ["dress code"] * ((day.dress_code or None) not in case["dress_code"])
    wrong += ["style"] * (day.style not in case.get("style", [day.style]))
    for name in ("low", "high"):
        own, span = getattr(day, name), case[name]
        if span is None or own is None:
            wrong += [name] * (span not in (own, "any"))
        elif span != "any" and not span[0] <= own <= span[1]:
            wrong.append(name)
            is_across = (own - MILD) * (np.mean(span) - MILD) < 0
            is_reversed |= bool(is_across and abs(own - np.mean(span)) > 10)
    if case["wet"] not in (day.is_wet, "any"):
        wrong.append("wet")
        is_reversed |= bool(day.sky)
    said = {"wanted": " ".join(sum(found.wanted, ())), "refused": " ".join(found.refused)}
    for ours, other in (("wanted", "refused"), ("refused", "wanted")):
        lacking = [word for word in map(plain, case[ours]) if word not in said[ours]]
        wrong += [ours] * bool(lacking or (said[ours] and not case[ours]))
        is_reversed |= any(word in said[other] for word in lacking)
    return wrong, is_reversed


results, seconds = [], []
for case in cases:
    asked = case["text"], case["option"] == "like", "--letters" not in sys.argv
    seconds.append(timed(lambda asked=asked: read(*asked)))
    wrong, is_reversed = faults(case, found := read(*asked))
    results.append((not wrong, is_reversed, not found and not case.get("nothing"), case["hard"]))
    if wrong and "--show" in sys.argv:
        print(f"{case['text']!r} {wrong} {'REVERSED' * is_reversed}", *found.day.words, *found[1:])
right, reversed_, refused, is_hard = np.array(results).T
report(
    phrases=len(cases),
    right=float(right.mean()),
    right_of_hard=float(right[is_hard].mean()),
    reversed=float(reversed_.mean()),
    wrongly_refused=float(refused.mean()),
    median_ms=1000 * float(np.median(seconds)),
)
