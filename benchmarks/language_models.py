"""Accuracy against speed for other sizes of ESM-2 and other windows, on a sample of folds 1-4."""

import time
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.publishing import read_set
from gotlm_core.evaluation import protocols
from gotlm_core.evaluation.measures import set_intervals, set_measures
from gotlm_core.features.esm_weights import ESM2_35M, Checkpoint
from gotlm_core.features.language import LAYERS, LanguageModel, window
from gotlm_core.installed import open_reference
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.training import TrainingSet

SAMPLE, TIMED = 2500, 30
ESM2_8M = Checkpoint(
    "facebook/esm2_t6_8M_UR50D",
    "c731040fcd8d73dceaa04b0a8e6329b345b0f5df",
    "24c5fa474c48f3b754b86efe752d5f189d2bcd88190fa2270fc92b2ef3034189",
)
ESM2_150M = Checkpoint(
    "facebook/esm2_t30_150M_UR50D",
    "a695f6045e2e32885fa60af20c13cb35398ce30c",
    "c3f1da8aea53bddd32c246c86168c23b9fd72341fb9db9a94436f855f5053566",
)
CHOICES = {
    "8M, 192 + 64": (ESM2_8M, (4, 6), 192, 64),
    "35M, 96 + 32": (ESM2_35M, LAYERS, 96, 32),
    "35M, 192 + 64": (ESM2_35M, LAYERS, 192, 64),
    "35M, 384 + 128 (gotlm's)": (ESM2_35M, LAYERS, 384, 128),
    "150M, 192 + 64": (ESM2_150M, (20, 30), 192, 64),
}


def compare_language_models(folder: Path) -> dict[str, Any]:
    swiss = read_set(folder, "deeploc2_swissprot")
    rows = np.random.default_rng(0).permutation(np.flatnonzero(swiss.folds != 0))[:SAMPLE]
    data = TrainingSet(swiss.subset(rows), open_reference(), Settings(max_identity=30))
    data.teaches_truncation = False  # the copies would be read by gotlm's own model
    results = {}
    for name, (checkpoint, layers, head, tail) in CHOICES.items():
        model = LanguageModel(checkpoint=checkpoint, layers=layers)
        windows = [window(record.sequence, head, tail) for record in data.labelled.records]
        start = time.thread_time()
        for residues in windows[:TIMED]:
            model.states(residues)
        milliseconds = 1000 * (time.thread_time() - start) / TIMED
        variant = copy(data)
        variant.views = [replace(data.views[0], embeddings=model.embed_for_training(windows))]
        variant.X = variant.views[0].features
        held_out = protocols.cross_validate(variant).validation
        results[name] = set_measures(held_out.truth, held_out.calls) | {
            "intervals": set_intervals(held_out.truth, held_out.calls),
            "milliseconds": milliseconds,
        }
    return results
