import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import metrics

from gotlm_core.evaluation import measures
from gotlm_core.evaluation.measures import NO_CALL

TRUTH = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]], bool)
CALLS = np.array([[1, 0, 0], [0, 1, 1], [0, 1, 1], [0, 0, 0]], bool)


def test_a_protein_without_probabilities_has_no_top_location():
    probabilities = np.array([[0.1, 0.9], [np.nan, np.nan], [np.nan, 0]])
    assert measures.top_location(probabilities).tolist() == [1, NO_CALL, 1]


def test_a_protein_counts_once_per_location_and_no_call_is_a_miss():
    matrix = measures.locative_confusion(TRUTH, np.array([0, 1, 0, NO_CALL]))
    assert matrix.tolist() == [[2, 0, 0, 0], [1, 1, 0, 0], [1, 0, 0, 1]]
    # Summed over locations: 3 true positives, 10 true negatives, 2 false positives, 3 misses.
    assert measures.accuracy_and_mcc(matrix) == pytest.approx((0.5, 24 / (5 * 6 * 12 * 13) ** 0.5))


def test_with_one_location_each_the_papers_measures_are_scikit_learns():
    rng = np.random.default_rng(0)
    true = rng.integers(4, size=200)
    top = np.where(rng.random(200) < 0.6, true, rng.integers(4, size=200))
    ours = measures.location_measures(measures.locative_confusion(np.eye(4, dtype=bool)[true], top))
    assert ours["sp"] == pytest.approx(metrics.precision_score(true, top, average=None))
    assert ours["se"] == pytest.approx(metrics.recall_score(true, top, average=None))
    mcc = [metrics.matthews_corrcoef(true == n, top == n) for n in range(4)]
    assert ours["mcc"] == pytest.approx(mcc)


@settings(deadline=None, derandomize=True, max_examples=30)
@given(arrays(bool, (2, 6, 3), fill=st.nothing()).filter(lambda both: both[0].any()))
def test_measures_of_any_calls_are_scikit_learns(both):
    truth, calls = both
    precision, recall, f1, size = metrics.precision_recall_fscore_support(*both, zero_division=0)
    assert measures.set_measures(truth, calls) == pytest.approx(
        {
            "exact_match": metrics.accuracy_score(truth, calls),
            "jaccard": metrics.jaccard_score(truth, calls, average="samples", zero_division=1),
            "micro_f1": metrics.f1_score(truth, calls, average="micro"),
            "macro_f1": f1[size > 0].mean(),
        }
    )
    ours = measures.call_measures(truth, calls)
    np.testing.assert_allclose(
        [ours["precision"], ours["recall"], ours["f1"]], [precision, recall, f1]
    )


def test_hit_rates_worked_by_hand():
    rates = measures.hit_rates(TRUTH, CALLS)
    assert rates["lhr"].tolist() == [0.25, 0.5, 0.25, 0]
    assert rates["nt_lhr"].tolist() == [0.75, 0.25, 0, 0]
    assert rates["plmr"] == 0.5


def test_an_empty_selection_scores_zero():
    assert set(measures.set_measures(TRUTH[:0], CALLS[:0]).values()) == {0}
    assert measures.hit_rates(TRUTH[:0], CALLS[:0])["plmr"] == 0


def test_the_interval_of_a_share_is_the_binomial_one():
    intervals = measures.set_intervals(np.tile(TRUTH, (100, 1)), np.tile(CALLS, (100, 1)))
    assert intervals["exact_match"] == pytest.approx([0.5 - 0.049, 0.5 + 0.049], abs=0.01)


def test_calibration_error_worked_by_hand():
    truth = np.array([[1, 0], [0, 0], [1, 1]], bool)
    probabilities = np.array([[1.0, 0.25], [0.9, 0.25], [np.nan, np.nan]])
    assert measures.calibration_error(truth, probabilities) == pytest.approx((0.9 + 0.5) / 4)
