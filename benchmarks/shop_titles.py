"""Slots, colours and lines from held-out titles: `python benchmarks/shop_titles.py DATA [valid]`.

The labels are those of `labels/titles`. The misses are written to stdout.
"""

import sys
from collections import Counter
from pathlib import Path

import goeswith

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from labelled_titles import of_real_shops, written
from made_up_titles import SLOT_OF

LINES = {"women": "women adult", "men": "men adult", "girls": "women child", "boys": "men child"}

data, split = Path(sys.argv[1]), [*sys.argv, "test"][2]
for name, titles in (("written", written(split)), ("real", of_real_shops(data, split))):
    examples = [each for each in titles if each.kinds[0] in SLOT_OF]
    items = goeswith.index([{"id": at, "title": e.text} for at, e in enumerate(examples)]).items()
    asked, right = Counter(), Counter()
    for example, item in zip(examples, items, strict=True):
        slot = SLOT_OF[example.kinds[0]]
        color, wearer = example.traits["color"], example.traits["wearer"]
        answers = {"slot": (slot, item["slot"])}
        if slot != "other":
            line = f"{item.get('gender', '')} {item['age']}"
            answers["colour" if color else "no colour"] = color, item.get("color", "")
            if wearer in LINES:
                answers["line"] = LINES[wearer], line
            else:
                answers["child" if wearer else "no child"] = wearer or "adult", item["age"]
        for question, (label, guess) in answers.items():
            asked[question] += 1
            right[question] += label == guess
            if label != guess:
                print(question, label, guess, example.text, sep="\t")
    shares = (f"{q} {right[q] / asked[q]:.1%} of {asked[q]:,}" for q in sorted(asked))
    print(f"{name}: {'; '.join(shares)}", file=sys.stderr)
