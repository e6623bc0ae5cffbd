import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from goeswith.models import metrics

SCORES = arrays(float, (5, 6), elements=st.integers(-3, 3))


def test_choice_metrics_by_hand():
    scores = np.array([[2, 3, 2, 1, 0], [5, 5, 1, np.nan, np.nan]])
    found = metrics.choice_metrics(scores)
    assert found["auc"].tolist() == [2.5 / 4, 1.5 / 2]
    assert found["mrr"].tolist() == [1 / 2.5, 1 / 1.5]
    assert found["accuracy"].tolist() == [0, 0.5]
    assert metrics.choice_metrics(scores, auc_negatives=3)["auc"][0] == 0.5


def test_whole_slot_metrics_by_hand():
    found = metrics.whole_slot_metrics(ahead=np.array([0, 2, 10, 9]), tied=np.array([0, 0, 0, 3]))
    assert found["recall_at_10"].tolist() == [1, 1, 0, 0.25]
    assert found["ndcg_at_10"] == pytest.approx([1, 0.5, 0, 0.25 / np.log2(11)])


def test_outfit_auc_by_hand():
    assert (
        metrics.outfit_auc(np.array([3, 1, 1, 0]), np.array([True, True, False, False])) == 3.5 / 4
    )


@given(SCORES)
def test_metrics_see_only_the_order(scores):
    found = metrics.choice_metrics(scores)
    again = metrics.choice_metrics(np.exp(scores)[:, [0, 5, 3, 1, 4, 2]])
    assert all((found[name] == again[name]).all() for name in found)
    assert found["auc"] + metrics.choice_metrics(-scores)["auc"] == pytest.approx(1)


def test_the_interval_matches_the_standard_error_in_any_order():
    values, outfits = np.tile([0.0, 1.0], 200), np.arange(400)
    assert metrics.interval(values, outfits) == pytest.approx([0.451, 0.549], abs=0.008)
    assert metrics.interval(values, outfits) == metrics.interval(np.sort(values), outfits)


@given(st.lists(st.integers(0, 4), min_size=10, max_size=30), st.integers(2, 5))
def test_more_questions_about_the_same_outfits_do_not_narrow_the_interval(values, copies):
    values, outfits = np.array(values) / 4, np.arange(len(values))
    repeated = metrics.interval(np.repeat(values, copies), np.repeat(outfits, copies))
    assert repeated == pytest.approx(metrics.interval(values, outfits))


def test_a_handful_of_outfits_gives_no_interval():
    figures = metrics.summary({"auc": np.tile([0.0, 1.0], 90)}, np.arange(180) % 9)
    assert (figures["auc_interval"], metrics.shown(figures, "auc")) == (None, "0.500")
