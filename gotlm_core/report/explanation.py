"""Why one protein got its locations: homologs, GO terms, kernels and training proteins."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd

from gotlm_core.features.motifs import Motif, find_motifs
from gotlm_core.features.supplied import TermSource
from gotlm_core.homology.alignment import Hit, format_alignment
from gotlm_core.inputs.records import Record
from gotlm_core.learning.low_rank import LowRankMultiKernel
from gotlm_core.learning.methods import describe_kernel
from gotlm_core.options import Options
from gotlm_core.pipeline import DEFAULT_OPTIONS, Predictor
from gotlm_core.reference.ontology import ASPECTS
from gotlm_core.reference.proteins import evidence_kind
from gotlm_core.report.details import transfers_evenly
from gotlm_core.report.influence import protein_table, pulls, term_table
from gotlm_core.report.rows import OK, PREFIX, known_locations

BASELINE = "Baseline"
CONVERGENT, PARTLY, DIVERGENT, UNANNOTATED = "convergent", "partly", "divergent", "unannotated"


class Explanation:
    """Searches again for one record, and gives the same row as `Predictor.score` did."""

    def __init__(
        self,
        predictor: Predictor,
        record: Record,
        options: Options = DEFAULT_OPTIONS,
        annotations: TermSource | None = None,
    ) -> None:
        self.model, self.reference, self.record = predictor.model, predictor.reference, record
        self._places = predictor.places
        self._finding = predictor.examine(record, options, predictor.reader_for(options))
        self.scores = predictor.tabulate([self._finding], options, annotations)
        """The one-row table, without a threshold."""
        self.row = self.scores.iloc[0]
        self._X = predictor.evidence([self._finding], [self._finding.supplied]).features
        self._hits = self._finding.hits

    @property
    def motifs(self) -> list[Motif]:
        return find_motifs(self.record.sequence)

    @cached_property
    def _weights(self) -> np.ndarray:
        """Each hit's share in the transfer."""
        usable = np.flatnonzero(self.reference.has_component[self._hits["entry"]])
        weights = np.zeros(len(self._hits))
        weights[usable] = self.model.settings.homolog_shares(self._hits[usable])
        return weights

    def _known(self, entries: list[int]) -> list[dict[str, tuple[str, str]]]:
        return known_locations(entries, self.model.locations, self.reference, self._places)

    def annotated_locations(self) -> pd.DataFrame:
        """Of a known protein: columns location, evidence and source (with its date)."""
        own = self._finding.own_entry
        known = {} if own is None else self._known([own])[0]
        rows = [(name, *facts) for name, facts in known.items()]
        return pd.DataFrame(rows, columns=["location", "evidence", "source"])

    def homologs(self, calls: Collection[str]) -> pd.DataFrame:
        """A row per hit, best first. `agreement`: the Jaccard index of its locations and calls."""
        entries = self._hits["entry"].tolist()
        known, called = self._known(entries), set(calls)
        agreement = np.array(
            [len(called & set(k)) / len(called | set(k)) if k else np.nan for k in known]
        )
        has_all = np.array([bool(called) and called <= set(each) for each in known], bool)
        verdicts = [np.isnan(agreement), has_all | (agreement >= 0.5), agreement > 0]
        return self.reference.describe(entries).assign(
            **{name: self._hits[name] for name in ("identity", "coverage", "evalue", "bits")},
            aliases=self.reference.other_accessions(entries),
            weight=self._weights,
            own_entry=self._hits["entry"] == self._finding.own_entry,
            locations=["; ".join(each) for each in known],
            experimental=[
                "; ".join(n for n, (k, _) in each.items() if k == "experimental") for each in known
            ],
            agreement=agreement,
            verdict=np.select(verdicts, [UNANNOTATED, CONVERGENT, PARTLY], DIVERGENT),
        )

    def alignment(self, number: int) -> str:
        """With the homolog in that row of `homologs`."""
        hit = Hit(*self._hits[number].tolist())
        return format_alignment(self.record.sequence, self.reference.sequence(hit.entry), hit)

    def terms(self) -> pd.DataFrame:
        """The GO terms transferred or supplied, best supported first.

        Columns: aspect, go_id, name, support (0 to 1), homologs, experimental_in (the homologs
        that have it by experiment), evidence and source.
        """
        ontology, used = self.reference.ontology, np.flatnonzero(self._weights)
        accessions = np.array(
            [self.reference.accession(e) for e in self._hits["entry"][used]], object
        )
        found = self.reference.annotations_of(
            self._hits["entry"][used], even=transfers_evenly(self.model)
        )
        facts: dict[int, list[tuple[int, str, str]]] = {}
        for term, place, code, source in found[["term", "place", "evidence", "source"]].to_numpy():
            facts.setdefault(term, []).append((place, evidence_kind(code), source))
        for go_id, source, code in self._finding.supplied:
            for term in ontology.resolve(go_id):
                facts.setdefault(term, []).append((-1, evidence_kind(code), source))
        rows = []
        for term, statements in facts.items():
            places = sorted({place for place, _, _ in statements if place >= 0})
            proven = sorted({p for p, kind, _ in statements if p >= 0 and kind == "experimental"})
            kinds = {kind for _, kind, _ in statements}
            rows.append(
                (
                    ASPECTS[ontology.aspects[term]],
                    ontology.ids[term],
                    ontology.names[term],
                    self._weights[used[places]].sum() if places else np.nan,
                    ", ".join(accessions[places]),
                    ", ".join(accessions[proven]),
                    ", ".join(sorted(kinds - {"not recorded"} or kinds)),
                    "; ".join(dict.fromkeys(source for _, _, source in statements)),
                )
            )
        columns = [
            "aspect",
            "go_id",
            "name",
            "support",
            "homologs",
            "experimental_in",
            "evidence",
            "source",
        ]
        return pd.DataFrame(rows, columns=columns).sort_values(
            ["support", "go_id"], ascending=[False, True], na_position="first", ignore_index=True
        )

    @cached_property
    def contributions(self) -> pd.DataFrame | None:
        """Log-odds by (source, aspect) and location; a column's sum gives its probability.

        None without a prediction, and for the papers' SVMs, whose probabilities are not sums.
        """
        estimator = self.model.estimator
        if self.row["status"] != OK or not isinstance(estimator, LowRankMultiKernel):
            return None
        parts = estimator.contributions(self._X, np.array([self._finding.fold]))[0]
        names = [*(describe_kernel(kernel.name) for kernel in estimator.kernels), (BASELINE, "")]
        index = pd.MultiIndex.from_tuples(names, names=["source", "aspect"])
        return pd.DataFrame(parts, index, self.model.locations)

    def influences(self, location: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The GO terms, and the training proteins, that raise a location's log-odds most.

        Both tables are empty where `contributions` is None.
        """
        estimator, fold = self.model.estimator, self._finding.fold
        column, held_out = self.model.locations.index(location), self.model.validation
        terms, proteins = np.zeros(len(self.reference.ontology)), np.zeros(len(held_out.ids))
        if self.contributions is not None and isinstance(estimator, LowRankMultiKernel):
            terms, proteins = pulls(estimator, self._X, fold, column, len(terms), len(proteins))
        proteins *= held_out.truth[:, column] & (held_out.folds != fold)
        return term_table(terms, self.reference.ontology), protein_table(proteins, self.model)

    def sentence(self, location: str) -> str:
        """The reason for a location's probability, in plain text."""
        if self.row["status"] != OK:
            return f"No prediction: {self.row['status']}."
        table = self.homologs([location])
        voters = table[table["weight"] > 0]
        there = sum(location in places.split("; ") for places in voters["locations"])
        best = f"{self.row['best_homolog']}, at {self.row['identity']:.0f}% identity"
        if voters.empty:
            homologs = "it has no annotated homolog"
        elif location in self.model.unmatched_locations:
            homologs = f"its best homolog is {best}"
        else:
            homologs = f"{there} of {len(voters)} homologs are annotated there; the best is {best}"
        start = f"{location} has a probability of {self.row[PREFIX + location]:.2f}: {homologs}"
        if self.contributions is None or not self._finding.language_share:
            return f"{start}."
        parts = self.contributions[location]
        read = parts[~parts.index.isin(["Homologs", BASELINE], level="source")]
        total = read.sum()
        if abs(total) < 0.5:
            return f"{start}. The sequence itself adds little."
        _, aspect = read.idxmax() if total > 0 else read.idxmin()
        part = aspect if aspect.endswith("terminus") else "overall make-up"
        side = "speaks for it" if total > 0 else "speaks against it"
        return f"{start}. The sequence itself {side}, most of all by its {part}."
