from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from goeswith import Catalog, InputError, Outfits
from goeswith.catalog.questions import make_gaps, make_questions, outfits_behind
from goeswith.catalog.splits import SPLITS, OutfitRows, split_outfits
from goeswith.models.settings import Settings
from goeswith.training.sampler import Sampler

SIZE = 90
CATALOG = Catalog(
    {
        "id": [f"i{n}" for n in range(SIZE)],
        "slot": ["top", "bottom", "shoes"] * (SIZE // 3),
        "cohort": ["a", "b"] * (SIZE // 2),
    }
)
LOOKS = st.lists(
    st.tuples(*(st.integers(0, 7).map(lambda n, slot=slot: 3 * n + slot) for slot in range(3))).map(
        sorted
    ),
    min_size=10,
    max_size=60,
)


def split(looks):
    return split_outfits(looks, range(len(looks)), CATALOG)


@pytest.mark.parametrize(
    "text",
    [
        "outfit,item,split\n1,i0,train\n2,i3,Validation\n1,i1,train\n2,i4,valid\n",
        "outfit,item,split\n１,i0,train\n1,i1,\n2,i3,valid\n2.0,i4,\n",
        "Look;SKU;Split\n1;i0;train\n;i1;\n2;i3;val\n;i4;\n",
        "My looks\n\nTops,Bottom ID,shoes,split\ni0,i1,,\ni3,i4,n/a,dev\n",
    ],
)
def test_long_and_wide_tables_agree(write, text):
    outfit_rows, problems = Outfits.read(write("outfits.csv", text)).match(CATALOG)
    assert (outfit_rows.looks, outfit_rows.splits, problems) == (
        [[0, 1], [3, 4]],
        ["train", "valid"],
        [],
    )


@pytest.mark.parametrize("split", ["holdout", "test"])
def test_an_unclear_split_is_refused(write, split):
    with pytest.raises(InputError, match="row 3"):
        Outfits.read(write("outfits.csv", f"outfit,item,split\n1,i0,train\n1,i1,{split}\n"))


@given(LOOKS)
def test_a_made_split_shares_no_pair_and_ignores_row_order(looks):
    outfit_rows = OutfitRows(looks, split(looks), SIZE)
    assert split(looks[::-1]) == outfit_rows.splits[::-1]
    for a, b in combinations(SPLITS, 2):
        assert not set(map(tuple, outfit_rows.pairs(a))) & set(map(tuple, outfit_rows.pairs(b)))
        garments = [
            {row for look in outfit_rows.of(s) for row in [tuple(r for r in look if r % 3 < 2)]}
            for s in (a, b)
        ]
        assert not garments[0] & garments[1]


def test_a_made_split_is_eighty_ten_ten():
    splits = split([[3 * (n % 30), 3 * (n // 30) + 1] for n in range(100)])
    assert [splits.count(name) for name in SPLITS] == [80, 10, 10]


@given(LOOKS, st.booleans())
def test_negatives_share_slot_and_cohort_and_are_no_partners(looks, uniform):
    outfit_rows = OutfitRows(looks, ["train"] * len(looks), SIZE)
    settings = Settings(uniform_negatives=uniform, unstyled_negatives=1)
    sampler = Sampler(CATALOG, outfit_rows, [[0, 1], [1, 2]], np.ones(SIZE, bool), settings)
    partners = {(a, b) for look in looks for a in look for b in look}
    cohorts_crossed = False
    for draw in sampler.epoch(0, 1):
        assert draw.usable.any(1).all()
        for query, (partner, *negatives), usable in zip(
            draw.query, draw.choices, draw.usable, strict=True
        ):
            assert (query, partner) in partners
            for negative in np.array(negatives)[usable]:
                assert (query, negative) not in partners
                assert negative % 3 == partner % 3
                cohorts_crossed |= negative % 2 != partner % 2
    assert cohorts_crossed == uniform


@given(LOOKS)
def test_made_questions_have_one_right_answer(looks):
    outfit_rows = OutfitRows(looks, split(looks), SIZE)
    assume(len(pairs := outfit_rows.pairs("test")))
    questions = make_questions(pairs, CATALOG, outfit_rows, "test")
    assert len(questions) == len(pairs)
    for [query], [answer, *wrong] in zip(questions.queries, questions.choices, strict=True):
        assert len(set(wrong)) == len(wrong) == 9
        assert all(row % 6 == answer % 6 for row in wrong)
        assert not any(query in look and row in look for look in looks for row in wrong)


def test_ids_that_a_data_frame_made_floats_still_match(write):
    catalog = Catalog({"id": ["12", "13"], "slot": ["top", "bottom"]})
    assert Outfits.read(write("outfits.csv", "top,bottom\n12.0,13.0\n")).match(catalog)[
        0
    ].looks == [[0, 1]]


def test_the_colours_of_a_cross_sell_share_its_split_and_count_as_one_outfit():
    catalog = Catalog.read(
        {"id": f"{slot}{n}:{color}", "handle": f"{slot}{n}", "slot": slot, "color": color}
        for slot in ("top", "shoes")
        for n in range(30)
        for color in ("red", "blue", "black")
    )
    one_way = [{"outfit": n, "item": f"{slot}{n}"} for n in range(30) for slot in ("top", "shoes")]
    outfit_rows = Outfits.read(one_way, one_way[::-1]).match(catalog)[0]
    products = [{catalog.products[look[0]] for look in outfit_rows.of(name)} for name in SPLITS]
    assert list(map(len, products)) == [24, 3, 3]
    questions = make_questions(outfit_rows.pairs("test"), catalog, outfit_rows, "test")
    assert (len(questions), len(set(outfits_behind(questions, catalog, outfit_rows)))) == (54, 3)


@given(LOOKS)
def test_no_gap_can_be_filled_from_memory(looks):
    looks, splits = [*looks, [87, 88, 89]], ["train", "valid"] * 31
    outfit_rows = OutfitRows(looks, [*splits[: len(looks) - 1], "valid"], SIZE)
    gaps = make_gaps(CATALOG, outfit_rows, 100, 9)
    assert gaps.choices
    for rest, choices in zip(gaps.queries, gaps.choices, strict=True):
        assert sorted([*rest, choices[0]]) in outfit_rows.of("valid")
        assert not outfit_rows.together(np.array(rest)[:, None], np.array(choices)).any()
