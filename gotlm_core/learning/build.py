"""From a training set to a model that carries its own validation."""

from dataclasses import replace

import numpy as np

from gotlm_core.evaluation.protocols import homolog_sweep
from gotlm_core.evaluation.validation import Validation, calls_to_scores
from gotlm_core.features.closeness import GRADES, KNOWN
from gotlm_core.features.evidence import Evidence, Features
from gotlm_core.homology.search import Searcher
from gotlm_core.learning import svm
from gotlm_core.learning.base import MultiKernelClassifier
from gotlm_core.learning.low_rank import LowRankMultiKernel
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.model import Model
from gotlm_core.learning.thresholds import call_locations, choose_cuts
from gotlm_core.learning.training import TrainingSet
from gotlm_core.parallel import ordered_map
from gotlm_core.progress import within
from gotlm_core.reference.store import digest_of

HOMOLOGS_ONLY, PAPERS_METHOD = "without the language model", "MLMK-TLM"
PAPERS_SAMPLE = 6000
"""Locative proteins that MLMK-TLM trains on, as a default model's rival."""
KNOWN_SAMPLE = 1000


def _calls(estimator: MultiKernelClassifier, probabilities: np.ndarray) -> np.ndarray:
    return call_locations(probabilities, estimator.threshold_ * estimator.factors_)


def _without_language(X: Features) -> Features:
    evidence = X.evidence
    return Features(Evidence(evidence.reference, evidence.sequences, evidence.hits), X.rows)


def _papers_scores(data: TrainingSet, folds: np.ndarray) -> np.ndarray:
    """MLMK-TLM on the same folds, from homologs alone."""
    y, whole = data.labelled.labels, data.views[0]
    shuffled = np.random.default_rng(0).permutation(len(y))
    rows = np.sort(shuffled[y[shuffled].sum(axis=1).cumsum() <= PAPERS_SAMPLE])
    sample = Evidence(
        whole.reference, [whole.sequences[r] for r in rows], [whole.hits[r] for r in rows]
    )
    rival = Settings("mlmk-tlm", "pessimistic")
    estimator = rival.estimator(data.threads)
    estimator.fit(sample.features, y[rows], folds[rows], within(PAPERS_METHOD, data.progress))
    batches = np.array_split(np.arange(len(y)), len(y) // 2000 + 1)
    probabilities = np.concatenate([estimator.predict_proba(data.X[b], folds[b]) for b in batches])
    cut, _ = choose_cuts(y, probabilities, per_location=False)
    return calls_to_scores(call_locations(probabilities, cut), probabilities)


def _known_validation(
    data: TrainingSet, estimator: MultiKernelClassifier, held_out: Validation
) -> Validation | None:
    reference, records = data.reference, data.labelled.records
    entries = [reference.find_sequence(record.sequence) for record in records]
    known = [row for row, e in enumerate(entries) if e is not None and reference.has_component[e]]
    if not known:
        return None
    rows = np.sort(np.random.default_rng(0).permutation(known)[:KNOWN_SAMPLE])
    searcher, sequences = Searcher(reference), [records[row].sequence for row in rows]
    hits = list(
        ordered_map(lambda sequence: searcher.search("", sequence), sequences, data.threads)
    )
    own_terms = reference.terms_of([entries[row] for row in rows])
    probabilities = estimator.predict_proba(
        Evidence(reference, sequences, hits, own_terms).features
    )
    return replace(
        held_out.rows(rows),
        probabilities=probabilities.astype(np.float16),
        calls=_calls(estimator, probabilities),
        grades=np.full(len(rows), GRADES.index(KNOWN), np.int8),
        rivals={},
    )


def build_model(data: TrainingSet, title: str) -> Model:
    y, rows = data.labelled.labels, np.arange(len(data.X))
    estimator, settings, folds = data.fit(rows, y, data.groups)
    held_out = estimator.oof_probabilities_
    validation = data.validation(rows, y, folds, held_out, _calls(estimator, held_out))
    estimator.oof_probabilities_ = validation.probabilities  # one array, stored once
    sweep = []
    if isinstance(estimator, LowRankMultiKernel):
        if estimator.reads_sequence:
            alone = estimator.predict_proba(_without_language(data.X), folds)
            validation.rivals[HOMOLOGS_ONLY] = calls_to_scores(_calls(estimator, alone), alone)
        if y.shape[1] <= svm.MAX_LOCATIONS:
            validation.rivals[PAPERS_METHOD] = _papers_scores(data, folds)
    elif settings.homologs != 0:
        sweep = list(homolog_sweep(data).values())
    data.progress("Checking known proteins", 0, 1)
    return Model(
        title,
        settings,
        data.labelled.locations,
        data.locations,
        data.reference.id,
        data.reference.manifest.title,
        estimator,
        validation,
        np.array([digest_of(record.sequence.encode()) for record in data.labelled.records]),
        _known_validation(data, estimator, validation),
        sweep,
    )
