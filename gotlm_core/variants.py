"""Variants scored like their wild type, and each change split by the evidence behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from gotlm_core.features import differences
from gotlm_core.features.closeness import LOST_START
from gotlm_core.features.motifs import Motif
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.variants import Variant
from gotlm_core.learning.low_rank import LowRankMultiKernel, from_homologs
from gotlm_core.options import Options
from gotlm_core.parallel import ordered_map
from gotlm_core.pipeline import Predictor
from gotlm_core.progress import Progress, silent
from gotlm_core.report.rows import DECIMALS, OK, Finding
from gotlm_core.report.table import probabilities_of, with_calls

SUBSTITUTION_CAVEAT = (
    "A single substitution rarely moves a prediction: the homologs stay the same, and the model "
    "is not trained on point mutants. No change is not evidence that the mutant is localized "
    "normally."
)
WITHOUT_LANGUAGE_MODEL = (
    "No language model was used, so only a lost start or different homologs can change a "
    "probability. A substitution or a changed C-terminus goes almost unseen: go by the motifs."
)
CHANGE, FROM_HOMOLOGS, FROM_SEQUENCE = "change_", "from_homologs_", "from_sequence_"
NOTABLE = 0.05


@dataclass(frozen=True, eq=False)
class Comparison:
    """Row 0 of everything is the wild type."""

    predictor: Predictor
    options: Options
    variants: Sequence[Variant]
    scores: pd.DataFrame
    from_homologs: np.ndarray
    """(variants, locations): that part of each change. NaN if the model's scores are not sums."""
    lost_start: np.ndarray
    """(variants,): whether it lacks a start that the wild type has."""
    used_language_model: bool

    def changes(self, row: int) -> pd.DataFrame:
        """By location: wild_type, variant, change, and its parts `homologs` and `sequence`."""
        before, after = probabilities_of(self.scores.iloc[[0, row]], self.predictor.model)
        change, homologs = after - before, self.from_homologs[row].round(DECIMALS)
        columns = {"wild_type": before, "variant": after, "change": change, "homologs": homologs}
        table = pd.DataFrame(columns, self.predictor.model.locations)
        return table.assign(sequence=change - homologs).round(DECIMALS) + 0  # no negative zero

    def motif_changes(self, row: int) -> tuple[list[Motif], list[Motif]]:
        """Gained and lost."""
        record, origins = self.variants[row]
        if record.problem:
            return [], []
        return differences.motif_changes(self.variants[0].record.sequence, record.sequence, origins)

    def notes(self, row: int) -> list[str]:
        wild, (record, origins) = self.variants[0].record.sequence, self.variants[row]
        if row == 0 or record.problem:
            return list(filter(None, [self.scores["notes"][row]]))
        notes = []
        if record.sequence == wild:
            notes.append("the sequence is the same as the wild type's")
        if self.lost_start[row]:
            notes.append(
                "it lacks the protein's start, where targeting signals sit; its homologs then "
                "count differently, which is shown as sequence evidence"
            )
        if differences.is_single_substitution(wild, record.sequence):
            notes.append("a single substitution can show little")
        if self.used_language_model:
            notes.append(differences.unread_note(wild, record.sequence, origins))
        return list(filter(None, notes))

    def caveats(self) -> list[str]:
        """What holds for the comparison as a whole."""
        wild, *others = (variant.record.sequence for variant in self.variants)
        is_single = any(differences.is_single_substitution(wild, other) for other in others)
        applies = {
            WITHOUT_LANGUAGE_MODEL: not self.used_language_model,
            SUBSTITUTION_CAVEAT: is_single,
        }
        return [caveat for caveat, holds in applies.items() if holds]

    def sentence(self, row: int, *, with_cause: bool = True) -> str:
        """The largest fall and rise, and their cause, in plain text."""
        changes = self.changes(row)
        if changes["change"].isna().all():
            status = self.scores["status"][row]
            return (
                "The wild type has no prediction." if status == OK else f"No prediction: {status}."
            )
        change = changes["change"]
        moved = [
            name for name in (change.idxmin(), change.idxmax()) if abs(change[name]) >= NOTABLE
        ]
        if not moved:
            return f"No probability moves by as much as {NOTABLE}."
        moves = " and ".join(
            f"{name} {'rises' if part['change'] > 0 else 'falls'} "
            f"from {part['wild_type']:.2f} to {part['variant']:.2f}"
            for name, part in changes.loc[list(dict.fromkeys(moved))].iterrows()
        )
        parts = changes.loc[moved, ["homologs", "sequence"]].abs().sum()
        if changes["homologs"].isna().all() or not with_cause:
            return f"{moves}."
        cause = "the sequence itself" if parts["sequence"] >= parts["homologs"] else "its homologs"
        return f"{moves}, mostly because of {cause}."

    def table(self, threshold: float | None = None) -> pd.DataFrame:
        """The usual result columns, then motifs, and each location's change with its two parts."""
        rows = []
        for row in range(len(self.variants)):
            gained, lost = self.motif_changes(row)
            facts: dict[str, object] = {
                "motifs_gained": describe_motifs(gained),
                "motifs_lost": describe_motifs(lost),
                "variant_notes": "; ".join(self.notes(row)),
            }
            for name, part in self.changes(row).iterrows():
                facts[f"{CHANGE}{name}"] = part["change"]
                facts[f"{FROM_HOMOLOGS}{name}"] = part["homologs"]
                facts[f"{FROM_SEQUENCE}{name}"] = part["sequence"]
            rows.append(facts)
        return with_calls(self.scores, self.predictor.model, threshold).join(pd.DataFrame(rows))


def describe_motifs(motifs: Sequence[Motif]) -> str:
    return "; ".join(f"{kind} at {start + 1}-{end}" for kind, start, end in motifs)


def compare(
    predictor: Predictor,
    variants: Sequence[Variant],
    options: Options,
    *,
    threads: int | None = None,
    progress: Progress = silent,
) -> Comparison:
    """The language model reads every sequence, or a change could be just its switching on."""
    if options.language_model == "auto":
        options = replace(options, language_model="always")
    findings = _examine_alike(predictor, variants, options, threads, progress)
    scores = predictor.tabulate(findings, options)
    homologs = np.full((len(findings), len(predictor.model.locations)), np.nan)
    lost_start = np.zeros(len(findings), bool)
    estimator = predictor.model.estimator
    if isinstance(estimator, LowRankMultiKernel):
        rows = [row for row, finding in enumerate(findings) if not finding.record.problem]
        homologs[rows], lost_start[rows] = _homolog_part(
            predictor, estimator, [findings[row] for row in rows]
        )
        homologs *= [options.organism not in each.never_in for each in predictor.model.meanings]
        probabilities = probabilities_of(scores, predictor.model)
        homologs[np.isnan(probabilities - probabilities[0])] = np.nan
    was_read = findings[0].embedding is not None
    return Comparison(predictor, options, variants, scores, homologs, lost_start, was_read)


def _examine_alike(
    predictor: Predictor,
    variants: Sequence[Variant],
    options: Options,
    threads: int | None,
    progress: Progress,
) -> list[Finding]:
    """Otherwise a novel protein's mutant would find the wild type's hidden entry as a homolog."""
    reference, reader = predictor.reference, predictor.reader_for(options, progress)
    records = [variant.record for variant in variants]
    own = reference.own_entries(records[0].id, records[0].sequence)
    shared_id = reference.accession(own[0]) if own else ""

    def examine(record: Record) -> Finding:
        searched = record if record is records[0] else replace(record, id=shared_id)
        return replace(predictor.examine(searched, options, reader), record=record)

    findings = []
    for finding in ordered_map(examine, records, threads):
        findings.append(finding)
        progress("Predicting", len(findings), len(records))
    if options.hides_own_entry:
        hidden = [entry for r in records for entry in reference.own_entries(r.id, r.sequence)]
        for finding in findings:
            keep = ~np.isin(finding.hits["entry"], hidden)
            if options.max_identity is not None:  # an edit must not bring a homolog under it
                keep &= np.isin(finding.hits["entry"], findings[0].hits["entry"])
            finding.hits, finding.fold = finding.hits[keep], findings[0].fold
    return findings


def _homolog_part(
    predictor: Predictor, estimator: LowRankMultiKernel, findings: Sequence[Finding]
) -> tuple[np.ndarray, np.ndarray]:
    """The homologs' part of each change in probability, and which variants lost their start.

    That part is what the homolog kernels and the baseline move while the lost-start gate is held
    at the wild type's: the gate reweighs them, but its cause is the sequence.
    """
    evidence, folds = predictor.evidence(findings), np.array([each.fold for each in findings])
    odds = estimator.contributions(evidence.features, folds).sum(axis=1)
    gate = evidence.block("gates")[:, LOST_START]
    lost_start = gate > gate[0] + 0.1
    gate[:] = gate[0]  # in place, in evidence that is used for nothing else
    of_homologs = [*map(from_homologs, estimator.kernels), True]
    held = estimator.contributions(evidence.features, folds)[:, of_homologs].sum(axis=1)
    return share_of_change(odds[0], odds, held - held[0]), lost_start


def share_of_change(before: np.ndarray, after: np.ndarray, part: np.ndarray) -> np.ndarray:
    """What `part` of a change in log-odds does to the probability.

    It is the mean of applying it first and last (its Shapley value), so two parts add up exactly.
    """
    return (expit(before + part) - expit(before) + expit(after) - expit(after - part)) / 2
