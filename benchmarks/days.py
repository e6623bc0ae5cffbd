"""First looks for named days, on photos that were kept from training, for a blind rater.

    python benchmarks/days.py DATA OUT OTHER_CHECKOUT    # Draws the sheets into OUT
    python benchmarks/days.py DATA OUT                   # Reads the ratings from OUT/*.txt

`OUT/questions.md` asks about each numbered look, and the rater writes `NUMBER 1` for a yes and
`NUMBER 0` for a no. The photos' own labels, which no model has learned, say which dress codes a
wardrobe can meet and which of its coats keep off rain.
"""

import json
import os
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import report

SCRIPTS = Path(__file__).parent.parent / "scripts"
sys.path.append(str(SCRIPTS))
from labels import looks, tables  # noqa: E402

OCCASIONS = {
    "home": "a lazy day at home", "sport": "the gym", "outdoors": "a hike", "beach": "the beach",
    "everyday": "a casual weekend", "office": "the office", "party": "a party",
    "wedding": "a wedding", "formal": "a black tie gala", "funeral": "a funeral",
}  # fmt: skip
WEATHERS = ("", ", 14°C", ", 25°C")
RAINS = ("rain", "rain, 8°C", "showers, 18°C", "the office, rain", "a hike in the rain, 12°C")
KEEPS_OFF_RAIN = 6
OFFER = """
import json, sys, goeswith
def first(stylist, day):
    try:
        return [piece for look in stylist.outfit(occasion=day, k=1) for piece in look["items"]]
    except goeswith.InputError:
        return []
found = []
for rows, days in json.load(sys.stdin):
    stylist = goeswith.index(rows)
    found.append({day: first(stylist, day) for day in days})
print(json.dumps(found))
"""
data, out = Path(sys.argv[1]), Path(sys.argv[2])
answers = out.with_name(f"{out.name}-answers.json")  # Where the rater does not look.
labels = {row["key"]: row for row in tables.read("items") if row["split"] == "test"}


def can_meet(items: list, code: str) -> bool:
    slots = {item.slot for item in items if labels[item.key][code] != "0"}
    return ("dress" in slots or {"top", "bottom"} <= slots) and ("shoes" in slots or code == "home")


def draw_sheets(other: Path) -> None:
    wardrobes, found = list(looks.wardrobes(data, "test", 6, 1)), []
    blocks = (Path(__file__).with_name("phrases") / "days.txt").read_text("utf-8").split("\n\n")
    weeks = [block.splitlines() for block in blocks] + [[]] * 3
    days = [text + weather for text in OCCASIONS.values() for weather in WEATHERS] + list(RAINS)
    asked = [(looks.rows_of(data, w), days + own) for w, own in zip(wardrobes, weeks, strict=True)]
    for maker, checkout in (("ours", SCRIPTS.parent), ("other", other)):
        paths, command = {"PYTHONPATH": str(checkout / "src")}, [sys.executable, "-c", OFFER]
        printed = subprocess.check_output(
            command, input=json.dumps(asked).encode(), env=os.environ | paths
        )
        has_coat, is_bare = [], []
        for at, (items, made) in enumerate(zip(wardrobes, json.loads(printed), strict=True)):
            keys = {day: looks.in_order(pieces) for day, pieces in made.items()}
            for code, text in OCCASIONS.items():
                own = WEATHERS * can_meet(items, code)
                found += [(code, maker, text + each, keys[text + each]) for each in own]
            found += [(f"weeks {at + 1}", maker, day, keys[day]) for day in weeks[at]]
            coats = {
                i.key
                for i in items
                if i.slot == "outerwear" and int(labels[i.key]["rain"]) >= KEEPS_OFF_RAIN
            }
            has_coat += [not coats.isdisjoint(keys[day]) for day in RAINS if coats]
            layers = ({labels[key]["layer"] for key in look} for look in keys.values() if look)
            is_bare += [own.isdisjoint(("base", "jumper")) for own in layers]
        report(by=maker, rainy_looks=len(has_coat), with_a_rain_coat=float(np.mean(has_coat)))
        report(by=maker, looks=len(is_bare), with_only_a_middle_layer=sum(is_bare))
    random.Random(0).shuffle(found)
    found.sort(
        key=lambda each: not each[3]
    )  # A day with no look is not shown, and counts as wrong.
    shown = [each for each in found if each[3]]
    out.mkdir(parents=True, exist_ok=True)
    answers.write_text(json.dumps(found))
    for number, sheet in enumerate(looks.sheets(data, [each[3] for each in shown]), 1):
        sheet.save(out / f"{number}.png", compress_level=1)
    questions = (
        f"{number}. Is it right for this day, in occasion and weather: {day}?"
        if group.startswith("weeks")
        else f"{number}. Is it free of any piece that is out of place for: {day}?"
        for number, (group, _, day, _) in enumerate(shown, 1)
    )
    (out / "questions.md").write_text("\n".join(questions), encoding="utf-8")


def read_ratings() -> None:
    rated, groups = looks.ratings_in(out), defaultdict(list)
    for at, (group, maker, _, look) in enumerate(json.loads(answers.read_text())):
        for name in (group, *["every dress code"] * (group in OCCASIONS)):
            groups[name, maker].append(rated[at] if look else 0)
    for (group, maker), own in sorted(groups.items()):
        report(group=group, by=maker, looks=len(own), right=sum(own), share=float(np.mean(own)))


if sys.argv[3:]:
    draw_sheets(Path(sys.argv[3]))
else:
    read_ratings()
