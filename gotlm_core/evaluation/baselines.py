"""What a method has to beat. Both give scores: above zero is called, and the highest is the top."""

from collections.abc import Sequence

import numpy as np

from gotlm_core.reference.locations import Location, term_locations
from gotlm_core.reference.store import Reference

MOST_COMMON, COPY_HOMOLOG = "most common location", "copy the best homolog"


def entry_locations(
    entries: np.ndarray, locations: Sequence[Location], reference: Reference
) -> np.ndarray:
    """(entries, locations), true where the reference puts the entry."""
    return reference.term_matrix(entries) @ term_locations(locations, reference.ontology)


def best_homolog_locations(
    hits: Sequence[np.ndarray], locations: Sequence[Location], reference: Reference
) -> np.ndarray:
    """(proteins, locations): those of each protein's best homolog that has any of them."""
    owners = np.repeat(np.arange(len(hits)), list(map(len, hits)))
    placed = entry_locations(np.concatenate(hits)["entry"], locations, reference)
    usable = np.flatnonzero(placed.any(axis=1))
    proteins, firsts = np.unique(owners[usable], return_index=True)
    copied = np.zeros((len(hits), len(locations)), bool)
    copied[proteins] = placed[usable[firsts]]
    return copied


def baseline_scores(training_labels: np.ndarray, copied: np.ndarray) -> dict[str, np.ndarray]:
    """Of a homolog's several locations, the one commonest in training is its top."""
    counts = training_labels.sum(axis=0)
    commonest = np.broadcast_to(np.arange(len(counts)) == counts.argmax(), copied.shape)
    ranks = np.argsort(np.argsort(counts, kind="stable")).astype(np.int16) + 1
    return {MOST_COMMON: commonest.astype(np.int16), COPY_HOMOLOG: copied * ranks}
