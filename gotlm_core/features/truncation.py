"""Training proteins without their first residues, to teach what a lost targeting signal means.

Homologs cannot show it: they stay the same. A copy of a protein that is targeted by its start is
labelled as cytoplasmic, and a copy of a cytoplasmic or nuclear one keeps its labels.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gotlm_core.features.motifs import PRESEQUENCE, SIGNAL_PEPTIDE, find_motifs
from gotlm_core.inputs.records import Record
from gotlm_core.reference.locations import Location

SHORTEST = 90
ONE_IN = 8
_UNTARGETED = ("Cytoplasm", "Nucleus")


def truncated_copies(
    records: Sequence[Record], labels: np.ndarray, locations: Sequence[Location]
) -> tuple[list[Record], np.ndarray, np.ndarray]:
    """The copies, their labels, and the row that each comes from."""
    targeted = np.array([location.targeted for location in locations])
    untargeted = np.array([location.name in _UNTARGETED for location in locations])
    cytoplasm = np.array([location.name == _UNTARGETED[0] for location in locations])
    copies, new_labels, origins = [], [], []
    for row, (record, own) in enumerate(zip(records, labels, strict=True)):
        # Seeded by the sequence, so that sets which share a protein share its cached copy.
        rng = np.random.default_rng(list(record.sequence[:40].encode()))
        if len(record.sequence) < SHORTEST or record.fragment or rng.integers(ONE_IN):
            continue
        leaders = [
            m for m in find_motifs(record.sequence) if m.kind in (SIGNAL_PEPTIDE, PRESEQUENCE)
        ]
        if leaders and (own <= targeted).all():
            label = cytoplasm
        elif not leaders and (own <= untargeted).all() and rng.integers(3) == 0:
            label = own
        else:
            continue
        cut = rng.integers(max(leaders[0].end, 20) if leaders else 20, 55)
        copies.append(replace(record, sequence="M" * rng.integers(2) + record.sequence[cut:]))
        new_labels.append(label)
        origins.append(row)
    return copies, np.array(new_labels, bool).reshape(-1, len(locations)), np.array(origins, int)
