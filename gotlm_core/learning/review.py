"""What a user should know about a labelled set before the long work of training on it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gotlm_core.errors import InputError
from gotlm_core.inputs.labelled import LabelledSet
from gotlm_core.learning.build import KNOWN_SAMPLE, PAPERS_SAMPLE
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.training import check_set
from gotlm_core.parallel import all_cores
from gotlm_core.reference.locations import match_locations
from gotlm_core.reference.ontology import Ontology

# Measured seconds of one core, per protein.
_SEARCH, _DEFAULT_SEARCH, _LANGUAGE, _FAMILIES, _DEFAULT_FIT = 0.017, 0.035, 0.07, 0.012, 0.003
_SVM = 15 / 3700**2
"""Per locative protein squared."""
_STARTUP = 15
_USEFUL_CORES = 4


@dataclass(frozen=True)
class Concern:
    """Training can go on despite it."""

    title: str
    advice: str
    cases: list[str]

    def __str__(self) -> str:
        more = f" and {len(self.cases) - 5:,} more" if len(self.cases) > 5 else ""
        return f"{self.title}: {'; '.join(self.cases[:5])}{more}. {self.advice}"


@dataclass(frozen=True, eq=False)
class Review:
    classes: pd.DataFrame
    """By location: proteins, shared (those also elsewhere) and meaning (empty if unknown)."""
    concerns: list[Concern]
    obstacle: str
    """Why training cannot start, if it cannot."""
    seconds: float
    gigabytes: float


def expected_cost(labels: np.ndarray, settings: Settings, cores: int) -> tuple[float, float]:
    """Rough seconds on the clock, and peak gigabytes."""
    proteins, locative = len(labels), int(labels.sum())
    work = _FAMILIES * proteins + _SEARCH * min(proteins, KNOWN_SAMPLE)
    if settings.method == "default":
        work += proteins * (_DEFAULT_SEARCH + _DEFAULT_FIT + _LANGUAGE * settings.reads_sequence)
        work += _SVM * min(locative, PAPERS_SAMPLE) ** 2  # its rival, MLMK-TLM
        memory = 1.5e9 + 0.15e6 * proteins
    else:
        fits = (15 if settings.grid else 1) + (settings.homologs != 0)  # and the sweep over H
        slowness = 4 if settings.method == "go-tlm" else 1
        work += _SEARCH * proteins + _SVM * locative**2 * fits * slowness
        memory = 1.2e9 + 40 * locative**2
    return _STARTUP + work / min(cores, _USEFUL_CORES), memory / 1e9


def _repeats(values: Sequence[str]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, value in enumerate(values):
        rows[value].append(row)
    return [group for group in rows.values() if len(group) > 1]


def _row_concerns(labelled: LabelledSet) -> Iterator[Concern]:
    ids, y = [record.id for record in labelled.records], labelled.labels
    names = np.array(labelled.locations, object)
    duplicates, conflicts = [], []
    for rows in _repeats([record.sequence for record in labelled.records]):
        if (y[rows] == y[rows[0]]).all():
            duplicates.append(" = ".join(ids[row] for row in rows))
        else:
            conflicts.append(" but ".join(f"{ids[r]} ({', '.join(names[y[r]])})" for r in rows))
    yield Concern(
        "Rows left out",
        "The other rows are used.",
        [f"{name}: {reason}" for name, reason in labelled.skipped],
    )
    yield Concern(
        "Rows that repeat an id and its sequence",
        "Each protein counts once, with the labels of all its rows.",
        labelled.merged,
    )
    yield Concern(
        "Duplicate sequences", "Each copy counts, so these proteins weigh more.", duplicates
    )
    yield Concern(
        "Conflicting labels for one sequence",
        "No model can get both right. If the protein is in both places, give it one row with "
        "the labels joined by ';'.",
        conflicts,
    )
    yield Concern(
        "One id for different sequences",
        "They count as separate proteins.",
        [ids[rows[0]] for rows in _repeats(ids)],
    )


def review_set(
    labelled: LabelledSet,
    ontology: Ontology,
    settings: Settings,
    location_map: Mapping[str, str] | None = None,
    threads: int | None = None,
) -> Review:
    """Quick, since it searches nothing: how the proteins fall into families shows only later."""
    y, folds = labelled.labels, settings.estimator().inner_folds
    meanings = match_locations(labelled.locations, ontology, location_map)
    classes = pd.DataFrame(
        {
            "proteins": y.sum(axis=0),
            "shared": y[y.sum(axis=1) > 1].sum(axis=0),
            "meaning": [each.name if each.go or each.go_exact else "" for each in meanings],
        },
        pd.Index(labelled.locations, name="location"),
    ).sort_values("proteins", ascending=False, kind="stable")
    concerns = [
        *_row_concerns(labelled),
        Concern(
            f"Too few proteins for {folds} folds",
            "These locations will be learnt and judged poorly. Add proteins, or merge locations.",
            [f"{name} ({size})" for name, size in classes["proteins"].items() if size < folds],
        ),
        Concern(
            "Labels that match no known location",
            "They are learnt like any other, but the baseline that copies the best homolog can "
            "never call them. Map them to a location or GO term for a fair comparison.",
            classes.index[classes["meaning"] == ""].tolist(),
        ),
    ]
    if labelled.folds is not None and labelled.folds.max() >= 3:
        concerns.append(
            Concern(
                "The table's own folds stand in for families",
                "If homologs lie in different folds, the figures will be too good. Remove the "
                "fold column to have families found.",
                [f"{labelled.folds.max() + 1} folds"],
            )
        )
    try:
        check_set(labelled, settings)
        obstacle = ""
    except InputError as error:
        obstacle = str(error)
    cost = expected_cost(y, settings, max(threads or all_cores(), 1))
    return Review(classes, [each for each in concerns if each.cases], obstacle, *cost)
