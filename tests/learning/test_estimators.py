from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from gotlm_core.api import read_training_table
from gotlm_core.errors import InputError
from gotlm_core.learning import combiner, nystrom, svm
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.training import TrainingSet
from tests import tiny


def prepared(reference, settings):
    return TrainingSet(read_training_table(tiny.labelled_text(), reference), reference, settings)


@pytest.mark.parametrize(
    "settings", [Settings(language_model=False), Settings("mlmk-tlm"), Settings("go-tlm")]
)
def test_estimators_work_in_scikit_learn(tiny_lab, settings):
    data = prepared(tiny_lab, settings)
    folds = [
        (np.flatnonzero(data.families % 3 != f), np.flatnonzero(data.families % 3 == f))
        for f in range(3)
    ]
    scores = cross_val_score(clone(settings.estimator()), data.X, data.labelled.labels, cv=folds)
    assert scores.min() > 0.9


def test_weights_are_se_times_mcc_and_never_negative():
    perfect, fair, wrong = (
        [[10, 0, 0], [0, 10, 0]],
        [[8, 2, 0], [2, 8, 0]],
        [[1, 9, 0], [9, 1, 0]],
    )
    weights = svm.se_mcc_weights(map(np.array, (perfect, fair, wrong)))
    np.testing.assert_allclose(weights, np.array([1, 0.8 * 0.6, 0]) / 1.48)


def test_the_summed_kernel_gives_libsvm_s_own_votes(tiny_lab):
    data = prepared(tiny_lab, Settings("go-tlm"))
    labels = np.random.default_rng(0).integers(3, size=len(data.X))
    folds, kernels, weights = (
        np.arange(len(labels)) % 3,
        data.settings.kernels(),
        [0.1, 0.2, 0.1, 0.3, 0.3],
    )
    inner = svm.InnerFolds(data.X, np.eye(3, dtype=bool)[labels], folds, 1)
    kernel = sum(
        w * rbf_kernel(data.X.block(k.block), gamma=0.5)
        for k, w in zip(kernels, weights, strict=True)
    )
    kernels = [k._replace(query_block=k.block) for k in kernels]
    train = folds != 1
    plain = SVC(kernel="precomputed", C=8).fit(kernel[train][:, train], labels[train])
    votes = inner.votes(kernels, weights, 0.5, [8])[~train, 0]
    np.testing.assert_array_equal(votes, plain.predict(kernel[~train][:, train]))


def test_the_cases_differ_in_whose_own_terms_are_seen(tiny_lab):
    # A protein whose own entry is nuclear, and whose homologs are all mitochondrial.
    data = prepared(tiny_lab, Settings("mlmk-tlm"))
    data.views[0].hits[0] = data.views[0].hits[2 * 24]

    def components(key):
        return [tiny_lab.ontology.ids[term] for term in data.X[:1].block(key).indices]

    seen = {}
    for case in ("optimistic", "moderate", "pessimistic"):
        target = replace(data.settings, case=case).kernels()[0]
        seen[case] = components(target.block) + components(target.query_block)
    own, homolog = tiny.NUCLEUS, tiny.MITOCHONDRION
    assert seen == {
        "optimistic": [own, own],
        "moderate": [own, homolog],
        "pessimistic": [homolog, homolog],
    }


def test_a_ceiling_hides_own_terms_even_in_the_optimistic_case(tiny_lab):
    data = prepared(tiny_lab, Settings("mlmk-tlm", "optimistic", max_identity=5))
    assert data.X.block(data.settings.kernels()[0].block).nnz == 0


def test_the_exact_svm_refuses_a_set_past_its_limit():
    with pytest.raises(InputError, match="12,000"):
        svm.check_size(np.ones((6001, 2), bool))


def test_with_every_protein_a_landmark_the_low_rank_kernel_is_kernel_ridge():
    rng = np.random.default_rng(0)
    X, y, folds = rng.normal(size=(60, 5)), rng.normal(size=(60, 2)), np.arange(60) % 3
    fitted, _ = nystrom.fit_kernel([X], y, folds, np.arange(60), nystrom.Recipe(5, 60, 2, 0.5))
    points = fitted.project(X)
    exact = KernelRidge(kernel="rbf", gamma=1, alpha=0.5).fit(points, y).predict(points)
    np.testing.assert_allclose(fitted.similarity(points) @ fitted.duals[-1], exact, atol=0.01)


def test_a_fold_s_own_labels_do_not_reach_its_scores():
    rng = np.random.default_rng(0)
    X, y, folds = rng.normal(size=(60, 5)), rng.normal(size=(60, 2)), np.arange(60) % 3
    recipe = nystrom.Recipe(5, 30, 1, 1)
    before, after = (
        nystrom.fit_kernel([X], targets, folds, np.arange(60), recipe)[1][0]
        for targets in (y, y + 5 * (folds == 0)[:, None])
    )
    np.testing.assert_allclose(before[folds == 0], after[folds == 0], atol=1e-4)
    assert not np.allclose(before[folds == 1], after[folds == 1], atol=0.1)


def test_the_logistic_fit_matches_scikit_learn_s():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 4))
    y = rng.logistic(size=500) < X @ [2, -1, 0, 0.5]
    ours = combiner._Logistic(X, y, 0.0).fit(
        np.zeros(4), np.eye(4), np.zeros(4), np.ones(500, bool)
    )
    np.testing.assert_allclose(
        ours, LogisticRegression(fit_intercept=False).fit(X, y).coef_[0], atol=0.02
    )


def test_the_combiner_trusts_each_kernel_where_it_is_right():
    rng = np.random.default_rng(0)
    truth, close = rng.random((2000, 3)) < 0.3, rng.random(2000) < 0.5
    useful = np.column_stack([close, ~close])[:, :, None]
    scores = np.where(useful, truth[:, None] - 0.3, 0) + rng.normal(0, 0.3, (2000, 2, 3))
    gates = np.column_stack([close, ~close, np.zeros(2000)])
    fitted = combiner.fit_combiner(scores, gates, truth, np.arange(2000) % 2, 2)
    when_close, when_not = (fitted.slopes(gate, -1, 0) for gate in np.eye(3)[:2])
    assert when_close[0] > 5 > abs(when_close[1])
    assert when_not[1] > 5 > abs(when_not[0])
