"""The one path from sequences to probabilities, for the app, the command and the API."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from threading import Lock

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from gotlm_core.errors import LanguageModelMissing, ServiceError
from gotlm_core.features import closeness
from gotlm_core.features.evidence import Evidence
from gotlm_core.features.language import LanguageModel, shared_language_model
from gotlm_core.features.supplied import SuppliedTerm, TermSource, supplied_matrix
from gotlm_core.homology.alignment import HIT_TYPE
from gotlm_core.homology.search import Searcher
from gotlm_core.inputs.records import Record
from gotlm_core.installed import default_model_path, open_reference
from gotlm_core.learning.base import ALL_FOLDS
from gotlm_core.learning.model import Model
from gotlm_core.learning.model_file import load_model
from gotlm_core.options import Options, check_threads
from gotlm_core.parallel import ordered_map
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.locations import term_locations
from gotlm_core.report.details import detail_columns
from gotlm_core.report.rows import Finding, score_table

BATCH = 250
MODELS_KEPT = 4
DEFAULT_OPTIONS = Options()


class Predictor:
    """A model with its reference and index. Safe to share between threads and users."""

    def __init__(self, model: Model, progress: Progress = silent) -> None:
        self.model = model
        self.reference = open_reference(self.model.reference_id, progress)
        self.searcher = Searcher(self.reference, progress)
        self.places = term_locations(self.model.meanings, self.reference.ontology)
        """(terms, locations)"""
        self.language_problem = ""
        """Why the language model could not be loaded, after a try."""
        self._blas = ThreadpoolController()

    def language_model(self, progress: Progress = silent) -> LanguageModel | None:
        """None if the model has no use for it, or its weights cannot be had."""
        if not self.model.uses_language_model or self.language_problem:
            return None
        try:
            return shared_language_model(progress)
        except ServiceError as error:
            self.language_problem = f"{error} Until then, predictions come from homologs alone."
            warnings.warn(self.language_problem, LanguageModelMissing, stacklevel=2)
            return None

    def examine(self, record: Record, options: Options, reader: LanguageModel | None) -> Finding:
        """All the slow work on one record: its search and its embedding."""
        if record.problem:
            return Finding(record, np.empty(0, HIT_TYPE))
        novel, ceiling = options.hides_own_entry, options.max_identity or 100
        hits = self.searcher.search(record.id, record.sequence, novel=novel, ceiling=ceiling)
        own = self.reference.own_entries(record.id, record.sequence)
        own = [entry for entry in own if entry in hits["entry"]]
        share, embedding = 0.0, None
        if reader is not None:
            always = options.language_model == "always"
            share = 1 if always else closeness.language_share(record.sequence, hits, self.reference)
            embedding = reader.embed(record.sequence) if share else None
        fold = self.model.fold_without(record) if novel else ALL_FOLDS
        return Finding(record, hits, own[0] if own else None, share, embedding, fold)

    def evidence(
        self, findings: Sequence[Finding], supplied: Sequence[Sequence[SuppliedTerm]] = ()
    ) -> Evidence:
        read, embeddings = [f.embedding for f in findings if f.embedding is not None], None
        if read:
            embeddings = np.zeros((len(findings), *read[0].shape), np.float16)
            embeddings[[finding.embedding is not None for finding in findings]] = read
        return Evidence(
            self.reference,
            [finding.record.sequence for finding in findings],
            [finding.hits for finding in findings],
            self.reference.terms_of([finding.own_entry for finding in findings]),
            supplied_matrix(supplied, self.reference.ontology) if supplied else None,
            embeddings,
            np.array([finding.language_share for finding in findings]),
        )

    def tabulate(
        self, findings: Sequence[Finding], options: Options, annotations: TermSource | None = None
    ) -> pd.DataFrame:
        model = self.model
        probabilities = np.full((len(findings), len(model.locations)), np.nan)
        rows = [row for row, finding in enumerate(findings) if not finding.record.problem]
        if usable := [findings[row] for row in rows]:
            if annotations is not None:
                found = annotations([finding.record for finding in usable])
                for finding, terms in zip(usable, found, strict=True):
                    finding.supplied = terms
            evidence = self.evidence(usable, [finding.supplied for finding in usable])
            folds = np.array([finding.fold for finding in usable])
            # The searches have the cores, and the library's idle threads would spin against them.
            with self._blas.limit(limits=1, user_api="blas"):
                probabilities[rows] = model.estimator.predict_proba(evidence.features, folds)
        probabilities *= [options.organism not in meaning.never_in for meaning in model.meanings]
        return score_table(findings, probabilities, model, self.reference, self.places)

    def reader_for(self, options: Options, progress: Progress = silent) -> LanguageModel | None:
        return None if options.language_model == "never" else self.language_model(progress)

    def score(
        self,
        records: Iterable[Record],
        options: Options = DEFAULT_OPTIONS,
        *,
        annotations: TermSource | None = None,
        threads: int | None = None,
        progress: Progress = silent,
        details: bool = False,
    ) -> Iterator[pd.DataFrame]:
        """Tables of up to BATCH rows, one row per record, in order, with no threshold applied yet.

        `report.table.with_calls` makes the final table of them. `details` adds the columns that
        `report.details.Scored.split` takes off again.
        """
        check_threads(threads)
        reader = self.reader_for(options, progress)
        total = len(records) if isinstance(records, Sequence) else 0

        def findings() -> Iterator[Finding]:
            each = ordered_map(lambda r: self.examine(r, options, reader), records, threads)
            for done, finding in enumerate(each, 1):
                progress("Predicting", done, total)
                yield finding

        stream = findings()
        while batch := list(islice(stream, BATCH)):
            table = self.tabulate(batch, options, annotations)
            more = detail_columns(batch, self.model, self.reference) if details else {}
            yield table.assign(**more)


_loading = Lock()
_kept: dict[tuple[Path, int], Predictor] = {}


def open_predictor(
    model: str | Path | Model | None = None, progress: Progress = silent
) -> Predictor:
    """The predictor of a model, of a model file, or by default of the reference in use.

    One made from a file is kept for the next call, for as long as the file stays the same.
    """
    if isinstance(model, Model):
        return Predictor(model, progress)
    path = Path(model or default_model_path())
    key = path.absolute(), path.stat().st_mtime_ns if path.exists() else 0
    with _loading:
        _kept[key] = _kept.pop(key) if key in _kept else Predictor(load_model(path), progress)
        if len(_kept) > MODELS_KEPT:
            del _kept[next(iter(_kept))]
        return _kept[key]
