"""The Python interface: the command's three verbs, with its options."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from gotlm_core.errors import InputError, RowsSkipped
from gotlm_core.evaluation import protocols
from gotlm_core.features.term_sources import Annotations, check_match, check_method, term_source
from gotlm_core.inputs.labelled import LabelledSet, read_labelled
from gotlm_core.inputs.sequences import read_sequences
from gotlm_core.inputs.sources import Source
from gotlm_core.installed import open_reference
from gotlm_core.learning.build import build_model
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.model import Model
from gotlm_core.learning.model_file import load_model, save_model
from gotlm_core.learning.training import TrainingSet
from gotlm_core.options import PROTOCOLS, Options, check_choice, check_threads, check_threshold
from gotlm_core.pipeline import open_predictor
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.locations import match_labels
from gotlm_core.reference.store import Reference
from gotlm_core.report.table import with_calls

__all__ = [
    "evaluate",
    "load_model",
    "predict",
    "read_training_table",
    "save_model",
    "term_source",
    "train",
]


def predict(
    source: Any,
    *,
    model: str | Path | Model | None = None,
    threshold: float | None = None,
    organism: str = "other",
    novel: bool = False,
    max_identity: float | None = None,
    annotations: Annotations | None = None,
    language_model: str = "auto",
    translate: bool = False,
    threads: int | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Where in the cell each protein lives: one row per record, in input order.

    `source` is a path, text, a DataFrame or Biopython records. `novel` hides a protein's own
    entry in the reference, and `max_identity` also every homolog above that percentage.
    `annotations` is InterProScan, GAF or eggNOG-mapper output (a path, text or bytes), or comes
    from `term_source`.
    """
    options = Options(organism, novel, max_identity, language_model)
    check_threshold(threshold)
    records = list(read_sequences(source, translate=translate))
    terms = term_source(annotations)
    check_match(terms, records)
    predictor = open_predictor(model, progress)
    batches = predictor.score(
        records, options, annotations=terms, threads=threads, progress=progress
    )
    return with_calls(pd.concat(batches, ignore_index=True), predictor.model, threshold)


def read_training_table(source: Source | LabelledSet, reference: Reference) -> LabelledSet:
    """A labelled table, in which an accession may stand for a sequence of the reference."""
    if isinstance(source, LabelledSet):
        return source
    labelled = read_labelled(source, lookup=reference.sequence_for)
    if skipped := labelled.skipped:
        listed = "; ".join(f"{name}: {reason}" for name, reason in skipped[:5])
        more = "; ..." if len(skipped) > 5 else ""
        warnings.warn(f"Left out {len(skipped)} rows. {listed}{more}", RowsSkipped, stacklevel=3)
    if merged := labelled.merged:
        message = f"Joined {len(merged)} rows to earlier ones of the same id and sequence"
        warnings.warn(f"{message}, such as {merged[0]}.", RowsSkipped, stacklevel=3)
    return labelled


def _training_set(
    labelled: LabelledSet,
    reference: Reference,
    settings: Settings,
    annotations: Annotations | None,
    location_map: Mapping[str, str] | None,
    threads: int | None,
    progress: Progress,
) -> TrainingSet:
    if (terms := term_source(annotations)) is not None:
        check_method(settings.method)
        check_match(terms, labelled.records)
    elif settings.homologs == 0 and settings.case != "optimistic":
        message = "With no homologs and no supplied terms, a held-out protein has no GO terms."
        warnings.warn(f"{message} Allow a homolog, or give annotations.", stacklevel=3)
    return TrainingSet(
        labelled,
        reference,
        settings,
        annotations=terms,
        location_map=location_map,
        threads=threads,
        progress=progress,
    )


def train(
    labelled: Source | LabelledSet,
    *,
    title: str = "Own model",
    annotations: Annotations | None = None,
    location_map: Mapping[str, str] | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Model:
    """Train on a table of `id`, `labels` and `sequence`.

    `settings` are the fields of `Settings`: method, case, max_identity, homologs, grid and so on.
    """
    check_threads(threads)
    chosen, reference = Settings(**settings), open_reference(progress=progress)
    whole = read_training_table(labelled, reference)
    data = _training_set(whole, reference, chosen, annotations, location_map, threads, progress)
    return build_model(data, title)


def evaluate(
    labelled: Source | LabelledSet,
    *,
    test: Source | LabelledSet | None = None,
    protocol: str = "grouped",
    multi_labelling: bool = False,
    locations: Sequence[str] = (),
    annotations: Annotations | None = None,
    location_map: Mapping[str, str] | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> protocols.Evaluation:
    """Judge a method by nested cross-validation, or on a `test` table.

    `locations` scores only those named. The other options are those of `train`.
    """
    check_choice("protocol", protocol, PROTOCOLS)
    check_threads(threads)
    locations = [locations] if isinstance(locations, str) else locations
    if test is not None and (multi_labelling or protocol == "paper"):
        raise InputError("The paper's protocol and multi-labelling test take no separate test set.")
    chosen, reference = Settings(**settings), open_reference(progress=progress)
    whole = training = read_training_table(labelled, reference)
    if test is not None:
        held_out = read_training_table(test, reference)
        same = match_labels(held_out.locations, whole.locations, reference.ontology, location_map)
        whole = protocols.join_sets(training, held_out, same)
    scored = match_labels(locations, whole.locations, reference.ontology, location_map)
    if unknown := [name for name in scored if name not in whole.locations]:
        raise InputError(
            f"No location is named {unknown[0]!r}. There are: {', '.join(whole.locations)}."
        )
    data = _training_set(whole, reference, chosen, annotations, location_map, threads, progress)
    if test is not None:
        result = protocols.score_test_set(data, len(training.records))
    elif multi_labelling:
        result = protocols.multi_labelling_test(data, protocol)
    else:
        result = protocols.cross_validate(data, protocol)
    return result.restricted(scored) if scored else result
