"""A labelled set made ready for a method: searched once, then fitted on any of its rows."""

import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from gotlm_core.errors import InputError, LanguageModelMissing, ServiceError
from gotlm_core.evaluation.baselines import baseline_scores, best_homolog_locations
from gotlm_core.evaluation.folds import assign_folds
from gotlm_core.evaluation.validation import Validation
from gotlm_core.features import closeness
from gotlm_core.features.evidence import Evidence
from gotlm_core.features.language import shared_language_model, window
from gotlm_core.features.supplied import TermSource, supplied_matrix
from gotlm_core.features.surveys import families, novel_hits
from gotlm_core.features.truncation import truncated_copies
from gotlm_core.inputs.labelled import LabelledSet
from gotlm_core.inputs.records import Record
from gotlm_core.learning.base import MultiKernelClassifier
from gotlm_core.learning.grid import HOMOLOGS, GridSearch, Setting
from gotlm_core.learning.low_rank import Lessons, LowRankMultiKernel
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.svm import MultiKernelSVM, check_size
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.locations import match_locations
from gotlm_core.reference.store import Reference

LADDER = (100.0, 60.0, 30.0)
"""The identity ceilings whose features the default method learns from."""
MIN_FAMILIES = 10
MAX_CELLS = 1_000_000
"""Proteins × locations: the combiner holds about a hundred numbers for each."""


def check_set(labelled: LabelledSet, settings: Settings) -> None:
    if len(labelled.locations) < 2:
        raise InputError("Training needs proteins from at least two locations.")
    if len(labelled.records) < MIN_FAMILIES:
        raise InputError(f"Training needs at least {MIN_FAMILIES} proteins.")
    if labelled.labels.size > MAX_CELLS:
        raise InputError(
            f"The table has {labelled.labels.size:,} proteins × locations, and the limit is "
            f"{MAX_CELLS:,}. Merge or leave out the rarest locations."
        )
    if settings.method != "default":
        check_size(labelled.labels)


def _as_far_as_possible(settings: Settings, progress: Progress) -> Settings:
    if settings.reads_sequence:
        try:
            shared_language_model(progress)
        except ServiceError as error:
            message = f"{error} Training goes on with homologs alone."
            warnings.warn(message, LanguageModelMissing, stacklevel=2)
            return replace(settings, language_model=False, without=())
    return settings


class TrainingSet:
    def __init__(
        self,
        labelled: LabelledSet,
        reference: Reference,
        settings: Settings,
        *,
        annotations: TermSource | None = None,
        location_map: Mapping[str, str] | None = None,
        threads: int | None = None,
        progress: Progress = silent,
    ) -> None:
        check_set(labelled, settings)
        self.labelled, self.reference = labelled, reference
        self.settings = settings = _as_far_as_possible(settings, progress)
        self.annotations, self.threads, self.progress = annotations, threads, progress
        self.locations = match_locations(labelled.locations, reference.ontology, location_map)
        self.views = self._survey(labelled.records, lower_ceilings=settings.method == "default")
        """The evidence under the settings' ceiling, then under any lower ones."""
        self.X = self.views[0].features
        self.teaches_truncation = True
        self.memory: str | None = None
        """Where the default method may cache each kernel's fit, for runs that share kernels."""

    def _survey(self, records: Sequence[Record], *, lower_ceilings: bool) -> list[Evidence]:
        reference, ceiling = self.reference, self.settings.max_identity
        ceilings = sorted({ceiling, *(LADDER if lower_ceilings else ())}, reverse=True)
        found = novel_hits(
            reference, records, ceilings, threads=self.threads, progress=self.progress
        )
        sequences = [record.sequence for record in records]
        views = [Evidence(reference, sequences, hits) for hits in found[ceilings.index(ceiling) :]]
        first = views[0]
        if self.settings.method != "default":
            if self.annotations:
                first.given_terms = supplied_matrix(self.annotations(records), reference.ontology)
            if ceiling == 100:
                own = [reference.own_entries(record.id, record.sequence) for record in records]
                first.own_terms = reference.terms_of([each[0] if each else None for each in own])

        elif self.settings.reads_sequence:
            model = shared_language_model(self.progress)
            windows = list(map(window, sequences))
            first.embeddings = model.embed_for_training(windows, self.threads, self.progress)
            for view in views:
                pairs = zip(sequences, view.hits, strict=True)
                view.embeddings = first.embeddings
                view.language_shares = np.array(
                    [closeness.language_share(*p, reference) for p in pairs]
                )
        return views

    def under(self, ceiling: float) -> "TrainingSet":
        """The default method's set for a lower ceiling of LADDER, with no further search."""
        lower = copy(self)
        lower.settings = replace(self.settings, max_identity=ceiling)
        lower.views = self.views[-sum(step <= ceiling for step in LADDER) :]
        lower.X = lower.views[0].features
        for name in ("_lessons", "_copied"):
            vars(lower).pop(name, None)
        return lower

    @cached_property
    def families(self) -> np.ndarray:
        groups = families(self.labelled.records, threads=self.threads, progress=self.progress)
        if (count := len(np.unique(groups))) < MIN_FAMILIES:
            raise InputError(
                f"These proteins form {count} families of homologs, and folds that keep families "
                f"apart need at least {MIN_FAMILIES}. Add unrelated proteins."
            )
        return groups

    @property
    def groups(self) -> np.ndarray:
        """What inner folds keep together: the table's folds if it has enough, or else families."""
        given = self.labelled.folds
        return given if given is not None and given.max() >= 3 else self.families

    @cached_property
    def _lessons(self) -> Lessons | None:
        copies, labels, origins = truncated_copies(
            self.labelled.records, self.labelled.labels, self.locations
        )
        if not copies:
            return None
        return Lessons(self._survey(copies, lower_ceilings=False)[0].features, labels, origins)

    def _lessons_from(self, rows: np.ndarray) -> Lessons | None:
        if not self.teaches_truncation or self._lessons is None:
            return None
        place = np.full(len(self.X), -1)
        place[rows] = np.arange(len(rows))
        X, y, origins = self._lessons
        kept = place[origins] >= 0
        return Lessons(X[kept], y[kept], place[origins[kept]])

    def _tuned(self, rows: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> Settings:
        start = self.settings.estimator()
        search = GridSearch(
            self.X[rows],
            y,
            groups,
            lambda h: replace(self.settings, homologs=h).kernels(),
            self.threads,
        )
        fixed = self.settings.homologs
        best = search.best(
            Setting(1, start.gamma, start.C, start.inner_folds),
            HOMOLOGS if fixed is None else [fixed],
            self.progress,
        )
        return replace(self.settings, **best._asdict())

    def fit(
        self, rows: np.ndarray, y: np.ndarray, groups: np.ndarray | None
    ) -> tuple[MultiKernelClassifier, Settings, np.ndarray]:
        """The estimator, the settings that it ended with, and the rows' inner folds.

        `groups` stay within one inner fold.
        """
        settings = self._tuned(rows, y, groups) if self.settings.grid else self.settings
        estimator = settings.estimator(self.threads)
        folds = assign_folds(y, groups, estimator.inner_folds)
        if isinstance(estimator, LowRankMultiKernel):
            views = [view.features[rows] for view in self.views[1:]]
            lessons = self._lessons_from(rows)
            estimator.set_params(memory=self.memory)
            estimator.fit(self.X[rows], y, folds, self.progress, views=views, lessons=lessons)
        elif isinstance(estimator, MultiKernelSVM):
            estimator.fit(self.X[rows], y, folds, self.progress)
        return estimator, settings, folds

    @cached_property
    def _copied(self) -> np.ndarray:
        return best_homolog_locations(self.views[0].hits, self.locations, self.reference)

    def validation(
        self,
        rows: np.ndarray,
        stands_for: np.ndarray,
        folds: np.ndarray,
        probabilities: np.ndarray,
        calls: np.ndarray,
        training_labels: np.ndarray | None = None,
    ) -> Validation:
        """Held-out predictions of `rows` beside the baselines, which learn from the other folds."""
        rivals: dict[str, np.ndarray] = {}
        for fold in np.unique(folds):
            held = folds == fold
            seen = stands_for[~held] if training_labels is None else training_labels
            for name, scores in baseline_scores(seen, self._copied[rows[held]]).items():
                rivals.setdefault(name, np.zeros(calls.shape, np.int16))[held] = scores
        hits = [self.views[0].hits[row] for row in rows]
        best = [closeness.best_hit(each, self.reference) for each in hits]
        return Validation(
            self.labelled.locations,
            [self.labelled.records[row].id for row in rows],
            folds.astype(np.int16),
            self.labelled.labels[rows],
            stands_for,
            probabilities.astype(np.float16),
            calls,
            np.array([0 if hit is None else hit["identity"] for hit in best], np.float16),
            np.array(
                [closeness.GRADES.index(closeness.grade(h, self.reference)) for h in hits], "i1"
            ),
            rivals,
        )
