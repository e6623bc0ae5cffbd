import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import write_rows
from hypothesis import given
from hypothesis import strategies as st

from goeswith import Catalog, InputError
from goeswith.catalog.lookup import Columns
from goeswith.rules.miner import Candidate, fisher_p_values, mine
from goeswith.rules.rule_file import Rules
from goeswith.rules.sides import RuleSides

TOPS = [
    "STRIPED shirt",
    "pinstriped shirt",
    "Рубашка в ПОЛОСКУ",
    "红色条纹衬衫",
    "Große T-Shirt",
    "कमीज़",
]
CATALOG = Catalog(
    {
        "id": list("abcdefxyz"),
        "slot": ["top"] * 6 + ["bottom"] * 3,
        "title": [*TOPS, "jeans", "skirt", "shorts"],
        "brand": ["Acme", "Bolt", "", "", "", "", "ACME", "Bolt", ""],
        "material": ["leather", "faux leather", *[""] * 7],
        "price": ["10", "90", *[""] * 7],
    }
)


def fired(body):
    """The top and bottom pairs that trigger a rule, which must not depend on who asks."""
    matches = RuleSides.of(Rules.parse(f"[[never]]\n{body}").rules, Columns(CATALOG.columns))
    table = matches.fires(np.arange(9)[:, None], matches, np.arange(9)[None])[..., 0]
    assert (table == table.T).all()
    return " ".join(CATALOG.ids[a] + CATALOG.ids[b] for a, b in np.argwhere(np.triu(table)))


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ('{ title = ["stripe", "striped"] }', "ax"),
        ('"полоску"', "cx"),
        ('"条纹"', "dx"),
        ('"grosse t shirt"', "ex"),
        ('"कमी"', ""),
        ('{ material = "leather" }', "ax bx"),
        ('{ material = { is = "Leather" } }', "ax"),
        ('{ material = "leather", Brand = { not = "acme" } }', "bx"),
        ("{ price = { above = 50 } }", "bx"),
    ],
)
def test_conditions(top, expected):
    assert fired(f'top = {top}\nBottoms.title = "jeans"') == expected


def test_same_and_different_need_both_values():
    assert fired('slots = ["top", "bottom"]\nsame = "brand"') == "ax by"
    assert fired('top = {}\nbottom = "any"\ndifferent = "brand"') == "ay bx"


def test_a_slot_can_be_paired_with_itself():
    assert fired('bottom = [{ title = "jeans" }, { title = "skirt" }]') == "xy"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[never]]\ntop = red\n", "line 2.*straight quotes"),
        ("\n[never]\ntop = {}\n", "line 2.*double brackets"),
        ("[[ban]]\ntop = {}\n", r"line 1.*\[\[never\]\]"),
        (
            "[[avoid]]\ntop = {}\nbottom = {}\n[[avoid]]\ntop = {}\nbotom = {}\n",
            r"line 6.*bottom\?",
        ),
        ("[[avoid]]\ntop = {}\njeans = {}\n", 'line 3.*bottom = { title = "jeans" }'),
        ("# note\n[[prefer]]\ntop = {}\n", "line 2.*two slots"),
        ('[[prefer]]\ntop = {}\nbottom = { price = "<80" }\n', "line 3.*below = 80"),
        ("[[prefer]]\ntop = { color = [] }\nbottom = {}\n", "line 2.*list of words"),
        ("[[never]]\ntop = {}\nbottom = {}\n" * 1001, "over 1000 rules"),
        ("#" * 1_000_001, "limit of 1 MB"),
        ("a = " + "[" * 5000, "line 1"),
    ],
    ids=range(11),
)
def test_errors_give_the_line_and_the_cure(write, text, message):
    with pytest.raises(InputError, match=message):
        Rules.read(write("rules.toml", text))


def test_a_misspelt_column_is_an_error():
    with pytest.raises(InputError, match="line 1: the catalogue has no column 'colr'"):
        Rules.parse('[[never]]\ntop.colr = "red"\nbottom = {}').check_columns(CATALOG.columns)


@given(
    st.lists(
        st.sampled_from(
            [
                "[[never]]",
                "[[prefer]]",
                "top = {}",
                "bottom = 3",
                "shoes = [[]]",
                "same = {}",
                "slots = 1",
                "any.a.b = 1",
                "never = [1]",
                "bag.price.above = 'x'",
            ]
        ),
        max_size=5,
    )
)
def test_any_toml_gives_rules_or_a_line(lines):
    try:
        outcome = len(Rules.parse("\n".join(lines)).rules)
    except InputError as error:
        outcome = re.match(r"rules, line \d+: ", str(error))
    assert outcome is not None


def test_every_rule_example_in_the_docs_parses():
    root = Path(__file__).parents[2]
    pages = [(root / name).read_text() for name in ("README.md", "docs/rules.md")]
    examples = [
        block for page in pages for block in re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    ]
    assert len(examples) > 1
    assert all(Rules.parse(example).rules for example in examples)


def planted():
    """Red goes with red. Black is just common, and gold and pink are just rare."""
    counts = {
        "red red": 30,
        "black black": 60,
        "red black": 3,
        "black red": 3,
        "gold black": 1,
        "black pink": 1,
        "gold pink": 1,
    }
    colors = [color for pair, count in counts.items() for color in pair.split() * count]
    columns = {
        "id": list(map(str, range(len(colors)))),
        "slot": ["top", "bottom"] * (len(colors) // 2),
        "color": colors,
    }
    return Catalog(columns), np.arange(len(colors)).reshape(-1, 2)


def said(rules):
    return {
        (rule.kind, rule.first.conditions[0].values[0], rule.second.conditions[0].values[0])
        for rule in rules.rules
    }


def test_mining_by_lift_ignores_rare_with_rare():
    rules = mine(*planted())
    assert {("prefer", "red", "red"), ("avoid", "red", "black")} <= said(rules)
    assert ("avoid", "gold", "pink") not in said(rules)
    assert "together = 30, expected = 11.0, lift = 2.73" in rules.text


def test_mining_by_frequency_is_the_papers():
    colors = [f"c{n}" for n in range(25) for _ in range(2 * (n + 1))]
    catalog = Catalog(
        {"id": list(map(str, range(len(colors)))), "slot": ["top", "bottom"] * 325, "color": colors}
    )
    rules = mine(catalog, np.arange(650).reshape(-1, 2), by_frequency=True)
    assert said(rules) == {
        ("avoid" if n < 10 else "prefer", f"c{n}", f"c{n}") for n in [*range(10), *range(15, 25)]
    }


def test_the_p_value_is_fishers():
    tea_tasting = [
        Candidate("color", ("top", "bottom"), (), n, 4, 4, 8, expected=2) for n in (4, 0, 3)
    ]
    assert fisher_p_values(tea_tasting) == pytest.approx([2 / 70, 2 / 70, 34 / 70])


def test_mine_uses_training_outfits_only_and_check_counts(cli, tmp_path):
    catalog, pairs = planted()
    items = write_rows(tmp_path / "items.csv", [catalog.item(row) for row in range(len(catalog))])
    rows = [{"top": a, "bottom": b, "split": "train"} for a, b in pairs] + [
        {"top": 0, "bottom": 3, "split": "test"}
    ]
    outfits, out = write_rows(tmp_path / "outfits.csv", rows), tmp_path / "rules.toml"
    for _ in range(2):
        assert cli("rules", "mine", items, "--outfits", outfits, "--out", out)[0] == 0
    assert out.read_text() == mine(catalog, pairs).text
    out.write_text(out.read_text() + '[[never]]\ntop.color = "teal"\nbottom = {}\n')
    assert cli("rules", "mine", items, "--outfits", outfits, "--out", out)[0] == 2
    report = json.loads(
        cli("rules", "check", items, "--outfits", outfits, "--rules", out, "--json")[1]
    )["rules"]
    red = next(rule for rule in report if rule["rule"] == "top (color red) with bottom (color red)")
    assert (red["fires"], red["items"], red["warning"]) == (30, [33, 33], "")
    assert red["agreement"] > 0.85
    assert report[-1]["warning"] == "matches nothing: no item is top (color teal)"


def outfits_of(counts):
    """From how often each cohort paired a top's colour with a bottom's."""
    pairs = [key.split() for key, count in counts.items() for _ in range(count)]
    columns = {
        "id": list(map(str, range(2 * len(pairs)))),
        "slot": ["top", "bottom"] * len(pairs),
        "cohort": [cohort for cohort, *colors in pairs for _ in colors],
        "color": [color for _, *colors in pairs for color in colors],
    }
    return Catalog(columns), np.arange(2 * len(pairs)).reshape(-1, 2)


def test_mining_does_not_mistake_a_cohort_for_a_taste():
    counts = {"old red red": 40, "new blue blue": 40, "new tan tan": 40}
    found = said(mine(*outfits_of(counts)))
    assert ("prefer", "tan", "tan") in found
    assert not [rule for rule in found if "red" in rule]


def test_mining_puts_pairs_that_never_occur_last():
    counts = {"a red red": 60, "a blue blue": 60, "a blue red": 20}
    together = re.findall(r"together = (\d+)", mine(*outfits_of(counts)).text)
    assert (len(together), together.index("0")) == (4, 3)
