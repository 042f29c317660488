"""The GO terms and the training proteins that pull one protein towards a location."""

import numpy as np
import pandas as pd

from gotlm_core.features.evidence import Features
from gotlm_core.learning.low_rank import LowRankMultiKernel, from_homologs
from gotlm_core.learning.model import Model
from gotlm_core.reference.ontology import Ontology

MOST = 8


def pulls(
    estimator: LowRankMultiKernel, X: Features, fold: int, column: int, terms: int, proteins: int
) -> tuple[np.ndarray, np.ndarray]:
    """On the log-odds of location `column` for the one row of `X`: (terms,) and (proteins,).

    A term's pull is the slope of the log-odds times its value; a protein's is what it adds to the
    kernels' sums.
    """
    by_term, by_protein = np.zeros(terms), np.zeros(proteins)
    slopes = estimator.slopes(X, fold, column)
    for kernel, fitted, slope in zip(estimator.kernels, estimator.fitted_, slopes, strict=True):
        if slope == 0 or not X.has_any([kernel.block])[0]:
            continue
        block = X.block(kernel.block)
        point = fitted.project(block)
        added = slope * fitted.similarity(point)[0] * fitted.duals[fold, :, column]
        by_protein[fitted.proteins] += added
        if from_homologs(kernel):
            gradient = fitted.projection @ (2 * added @ (fitted.landmarks - point))
            values = block[:, fitted.columns].toarray()[0]
            by_term[fitted.columns] += gradient * fitted.scale * values
    return by_term, by_protein


def _strongest(effects: np.ndarray) -> list[int]:
    return [i for i in np.argsort(-effects)[:MOST].tolist() if effects[i] > 0]


def term_table(effects: np.ndarray, ontology: Ontology) -> pd.DataFrame:
    rows = [(ontology.ids[t], ontology.names[t], effects[t]) for t in _strongest(effects)]
    return pd.DataFrame(rows, columns=["go_id", "name", "effect"])


def protein_table(effects: np.ndarray, model: Model) -> pd.DataFrame:
    """`effect` is each one's share of all the positive pulls."""
    held_out, names = model.validation, np.array(model.locations, object)
    shares = effects.clip(0) / (effects.clip(0).sum() or 1)
    rows = [
        (held_out.ids[p], "; ".join(names[held_out.truth[p]]), shares[p])
        for p in _strongest(shares)
    ]
    return pd.DataFrame(rows, columns=["id", "locations", "effect"])
