import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gotlm_core.evaluation.folds import assign_folds


def test_a_rare_location_reaches_every_fold():
    labels = np.eye(3, dtype=bool)[np.repeat([0, 1, 2], [200, 50, 5])]
    folds = assign_folds(labels, None, 5)
    assert [labels[folds == fold].sum(axis=0).tolist() for fold in range(5)] == [[40, 10, 1]] * 5


def test_families_of_uneven_size_still_give_even_and_repeatable_folds():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(400), rng.geometric(0.25, 400))
    labels = (rng.random((400, 4)) < [0.5, 0.3, 0.2, 0.1])[groups]
    folds = assign_folds(labels, groups, 5)
    shares = np.eye(5)[folds].T @ labels / labels.sum(axis=0)
    np.testing.assert_allclose(shares, 0.2, atol=0.03)
    np.testing.assert_allclose(np.bincount(folds) / len(folds), 0.2, atol=0.02)
    assert (folds == assign_folds(labels, groups, 5)).all()


@settings(deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(-5, 5), st.integers(0, 2)), min_size=1), st.integers(2, 5))
def test_no_family_is_split_and_no_fold_is_needlessly_empty(proteins, count):
    groups, locations = np.array(proteins).T
    folds = assign_folds(np.eye(3, dtype=bool)[locations], groups, count)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert set(folds) == set(range(min(count, len(set(groups)))))
