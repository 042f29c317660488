"""What the accuracy benchmarks share."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.publishing import read_set
from gotlm_core.evaluation.baselines import COPY_HOMOLOG
from gotlm_core.evaluation.validation import THIS_MODEL, Validation
from gotlm_core.installed import open_reference
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.training import TrainingSet

CEILINGS = (100, 60, 30)
HPA_LOCATIONS = (
    "Cytoplasm",
    "Nucleus",
    "Cell membrane",
    "Mitochondrion",
    "Endoplasmic reticulum",
    "Golgi apparatus",
)
_FITS = TemporaryDirectory()


@cache
def deeploc_training(folder: Path) -> TrainingSet:
    """One set for all runs, which share the kernels that they have in common."""
    data = TrainingSet(read_set(folder, "deeploc2_swissprot"), open_reference(), Settings())
    data.memory = _FITS.name
    return data


def scores_of(held_out: Validation) -> dict[str, Any]:
    compared = held_out.comparison(intervals=True)
    copied = {key: value for key, value in compared[COPY_HOMOLOG].items() if key != "intervals"}
    return compared[THIS_MODEL] | {"calibration": held_out.calibration_error(), "copied": copied}
