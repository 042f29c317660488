import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import f1_score

from gotlm_core.learning.thresholds import CUTS, call_locations, choose_cuts

RNG = np.random.default_rng(0)
PROBABILITIES = RNG.beta([1, 1, 0.3], [1, 1.5, 4], (1500, 3))
TRUTH = RNG.random(PROBABILITIES.shape) < PROBABILITIES


def quality(cuts):
    calls = call_locations(PROBABILITIES, cuts)
    return np.mean([f1_score(TRUTH, calls, average=average) for average in ("micro", "macro")])


def test_what_passes_is_called_or_else_the_best_and_nothing_without_evidence():
    probabilities = np.array([[0.5, 0.2], [0.3, 0.1], [0.4, 0.25], [np.nan, np.nan]])
    calls = call_locations(probabilities, np.array([0.5, 0.2]))
    assert calls.tolist() == [[True, True], [True, False], [False, True], [False, False]]


def test_a_ruled_out_location_is_never_the_fallback():
    assert call_locations(np.array([[np.nan, 0.0]]), 0.5).tolist() == [[False, True]]


@settings(deadline=None, derandomize=True)
@given(arrays(float, (4, 3), elements=st.floats(0, 1)), st.floats(0, 1), st.floats(0, 1))
def test_raising_the_threshold_only_removes_calls_and_leaves_one(probabilities, a, b):
    low, high = (call_locations(probabilities, cut) for cut in sorted([a, b]))
    assert (high <= low).all()
    assert high.any(axis=1).all()


def test_the_recommended_threshold_is_the_best_on_the_grid():
    threshold, factors = choose_cuts(TRUTH, PROBABILITIES, per_location=False)
    assert factors.tolist() == [1, 1, 1]
    assert quality(threshold) == pytest.approx(max(map(quality, CUTS)))


def test_a_rare_location_gets_a_lower_cut_which_helps():
    threshold, factors = choose_cuts(TRUTH, PROBABILITIES, per_location=True)
    assert factors.max() == 1
    assert factors.argmin() == 2
    single, _ = choose_cuts(TRUTH, PROBABILITIES, per_location=False)
    assert quality(threshold * factors) > quality(single)
