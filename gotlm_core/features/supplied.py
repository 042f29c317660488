"""GO terms that come from outside the reference: a user's file, a Pfam scan, or EBI."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from gotlm_core.inputs.annotated import SuppliedTerm
from gotlm_core.inputs.records import Record
from gotlm_core.reference.ontology import Ontology

__all__ = ["SuppliedTerm", "TermSource", "supplied_matrix"]

TermSource = Callable[[Sequence[Record]], list[list[SuppliedTerm]]]
"""Gives each record's terms. It is called once for each batch of records."""


def supplied_matrix(
    terms: Sequence[Sequence[SuppliedTerm]], ontology: Ontology
) -> sparse.csr_array:
    """(proteins, terms). Ids that the ontology does not know are left out."""
    cells = [
        (row, column)
        for row, own in enumerate(terms)
        for term in own
        for column in ontology.resolve(term.go_id)
    ]
    rows, columns = np.array(cells, int).reshape(-1, 2).T
    return sparse.csr_array(
        (np.ones(len(rows), bool), (rows, columns)), (len(terms), len(ontology))
    )
