"""A trained model: an estimator, and all that is needed to use it and to judge it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from gotlm_core.evaluation.validation import Validation
from gotlm_core.features.closeness import KNOWN
from gotlm_core.inputs.records import Record
from gotlm_core.learning.base import ALL_FOLDS, MultiKernelClassifier
from gotlm_core.learning.methods import Settings, describe_kernel
from gotlm_core.reference.locations import Location
from gotlm_core.reference.store import base_accession, digest_of


@dataclass(eq=False)
class Model:
    title: str
    settings: Settings
    locations: list[str]
    meanings: list[Location]
    """What each location matched. One that matched nothing has no GO terms."""
    reference_id: str
    reference_title: str
    estimator: MultiKernelClassifier
    validation: Validation
    """The training proteins, on grouped folds, with their own entries hidden as homologs."""
    sequence_digests: np.ndarray
    known_validation: Validation | None = None
    """A sample of them with their own entries in sight: agreement, not prediction."""
    homolog_sweep: list[float] = field(default_factory=list)
    """For the papers' methods, locative accuracy with 1, 2, ... homologs."""

    @property
    def threshold(self) -> float:
        """The recommended one."""
        return self.estimator.threshold_

    @property
    def factors(self) -> np.ndarray:
        return self.estimator.factors_

    def cuts(self, threshold: float | None = None) -> np.ndarray:
        return (self.threshold if threshold is None else threshold) * self.factors

    @property
    def uses_language_model(self) -> bool:
        return self.settings.reads_sequence

    @property
    def uses_supplied_terms(self) -> bool:
        return self.settings.takes_supplied_terms

    @property
    def unmatched_locations(self) -> list[str]:
        pairs = zip(self.locations, self.meanings, strict=True)
        return [name for name, meaning in pairs if not (meaning.go or meaning.go_exact)]

    def deeploc_groups(self) -> dict[str, list[str]]:
        """Each of DeepLoc's classes that this model has, with its locations there."""
        groups: dict[str, list[str]] = {}
        for name, meaning in zip(self.locations, self.meanings, strict=True):
            if meaning.deeploc:
                groups.setdefault(meaning.deeploc, []).append(name)
        return groups

    def kernel_weights(self) -> pd.DataFrame:
        """Columns source, aspect, weight, and the lowest and highest over folds."""
        names, weights = [k.name for k in self.estimator.kernels], self.estimator.fold_weights_
        table = pd.DataFrame(map(describe_kernel, names), names, ["source", "aspect"])
        return table.assign(weight=weights[-1], lowest=weights.min(0), highest=weights.max(0))

    def grade_precision(self, threshold: float | None = None) -> pd.DataFrame:
        """Proteins, precision, recall and F1 for each reliability grade, at a threshold."""
        table = self.validation.at(self.cuts(threshold)).per_grade()
        if self.known_validation is None:
            return table
        known = self.known_validation.at(self.cuts(threshold)).per_grade()
        return pd.concat([known.loc[[KNOWN]], table])

    @cached_property
    def _folds(self) -> dict[int | str, int]:
        folds = self.validation.folds.tolist()
        accessions = map(base_accession, self.validation.ids)
        by_sequence = zip(self.sequence_digests.tolist(), folds, strict=True)
        return dict(zip(accessions, folds, strict=True)) | dict(by_sequence)

    def fold_without(self, record: Record) -> int:
        """The fold whose model never saw this protein; ALL_FOLDS if no model did."""
        by_accession = self._folds.get(base_accession(record.id), ALL_FOLDS)
        return self._folds.get(digest_of(record.sequence.encode()), by_accession)
