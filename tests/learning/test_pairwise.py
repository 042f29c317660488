import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from gotlm_core.learning.pairwise import class_pairs, couple, fit_pairs, fit_sigmoids, vote


def overlapping(present):
    rng = np.random.default_rng(0)
    labels = rng.choice(present, 150)
    return rbf_kernel(1.5 * np.eye(5)[labels] + rng.normal(size=(150, 5)), gamma=0.2), labels


def decide(kernel, labels, classes):
    coefficients, intercepts = fit_pairs(kernel[:100, :100], labels[:100], classes, C=4)
    return kernel[100:, :100] @ coefficients + intercepts


def test_decisions_are_scikit_learns():
    kernel, labels = overlapping(range(4))
    svm = SVC(kernel="precomputed", C=4, decision_function_shape="ovo")
    expected = svm.fit(kernel[:100, :100], labels[:100]).decision_function(kernel[100:, :100])
    np.testing.assert_allclose(decide(kernel, labels, 4), expected, atol=1e-4)


@pytest.mark.parametrize("present", [[0, 1, 2, 3, 4], [0, 2, 4], [1, 3]])
def test_votes_are_scikit_learns_even_if_a_fold_lacks_some_locations(present):
    kernel, labels = overlapping(present)
    svm = SVC(kernel="precomputed", C=4).fit(kernel[:100, :100], labels[:100])
    assert (vote(decide(kernel, labels, 5), 5) == svm.predict(kernel[100:, :100])).all()


def test_a_fold_with_one_location_predicts_it():
    assert set(vote(decide(*overlapping([2]), 5), 5)) == {2}


def test_a_sigmoid_is_recovered_from_its_own_outcomes():
    rng = np.random.default_rng(0)
    decisions = rng.normal(size=(5000, 1))
    labels = (rng.random(5000) > expit(2 * decisions[:, 0] - 0.5)).astype(int)
    assert fit_sigmoids(decisions, labels, 2)[:, 0] == pytest.approx([2, -0.5], abs=0.15)


def test_three_perfect_examples_a_side_give_platts_four_in_five():
    decisions, labels = np.repeat([[1.0], [-1.0]], 3, axis=0), np.repeat([0, 1], 3)
    probabilities = couple(decisions, fit_sigmoids(decisions, labels, 2), 2)
    assert probabilities[0] == pytest.approx([0.8, 0.2], abs=0.005)


def test_consistent_pairwise_odds_give_back_their_probabilities():
    expected = np.random.default_rng(0).dirichlet(np.ones(5), 20)
    first, second = class_pairs(5)
    odds = np.log(expected[:, first] / expected[:, second])
    np.testing.assert_allclose(couple(odds, np.array([1, 0]), 5), expected, atol=1e-8)


def test_contradictory_certainties_still_sum_to_one():
    decisions = np.random.default_rng(0).choice([-1e3, 0, 1e3], (200, 10))
    np.testing.assert_allclose(couple(decisions, np.array([1, 0]), 5).sum(axis=1), 1, atol=1e-6)
