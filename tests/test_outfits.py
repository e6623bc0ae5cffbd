from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from goeswith import Catalog, InputError, Outfits
from goeswith.data.questions import make_questions
from goeswith.data.splits import SPLITS, Styled, split_outfits
from goeswith.models.settings import Settings
from goeswith.training.sampling import Sampler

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


@pytest.mark.parametrize(
    "text",
    [
        "outfit,item,split\n1,i0,train\n2,i3,Validation\n1,i1,train\n2,i4,valid\n",
        "Look;SKU;Split\n1;i0;train\n;i1;\n2;i3;val\n;i4;\n",
        "My looks\n\nTops,Bottom ID,shoes,split\ni0,i1,,\ni3,i4,n/a,dev\n",
    ],
)
def test_long_and_wide_tables_agree(write, text):
    styled, problems = Outfits.read(write("outfits.csv", text)).match(CATALOG)
    assert (styled.looks, styled.splits, problems) == ([[0, 1], [3, 4]], ["train", "valid"], [])


@pytest.mark.parametrize("split", ["holdout", "test"])
def test_an_unclear_split_is_refused(write, split):
    with pytest.raises(InputError, match="row 3"):
        Outfits.read(write("outfits.csv", f"outfit,item,split\n1,i0,train\n1,i1,{split}\n"))


@given(LOOKS)
def test_a_made_split_shares_no_pair_and_ignores_row_order(looks):
    styled = Styled(looks, split_outfits(looks, CATALOG), SIZE)
    assert split_outfits(looks[::-1], CATALOG) == styled.splits[::-1]
    for a, b in combinations(SPLITS, 2):
        assert not set(map(tuple, styled.pairs(a))) & set(map(tuple, styled.pairs(b)))
        garments = [
            {row for look in styled.of(s) for row in [tuple(r for r in look if r % 3 < 2)]}
            for s in (a, b)
        ]
        assert not garments[0] & garments[1]


def test_a_made_split_is_eighty_ten_ten():
    splits = split_outfits([[3 * (n % 30), 3 * (n // 30) + 1] for n in range(100)], CATALOG)
    assert [splits.count(split) for split in SPLITS] == [80, 10, 10]


@given(LOOKS, st.booleans())
def test_negatives_share_slot_and_cohort_and_are_no_partners(looks, uniform):
    styled = Styled(looks, ["train"] * len(looks), SIZE)
    settings = Settings(uniform_negatives=uniform, unstyled_negatives=1)
    sampler = Sampler(CATALOG, styled, [[0, 1], [1, 2]], np.ones(SIZE, bool), settings)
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
    styled = Styled(looks, split_outfits(looks, CATALOG), SIZE)
    assume(len(pairs := styled.pairs("test")))
    questions = make_questions(pairs, CATALOG, styled, "test")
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
