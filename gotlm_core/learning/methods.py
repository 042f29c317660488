"""The three methods, each a choice of kernels and a learner."""

from dataclasses import dataclass

import numpy as np

from gotlm_core.errors import InputError
from gotlm_core.features.transfer import homolog_weights
from gotlm_core.learning.base import Kernel, MultiKernelClassifier
from gotlm_core.learning.low_rank import LowRankMultiKernel, from_homologs
from gotlm_core.learning.svm import MultiKernelSVM
from gotlm_core.options import CASES, METHODS, check_ceiling, check_choice
from gotlm_core.reference.ontology import ASPECTS

# Whose terms the training proteins and the queries have, in each case.
_TARGET_TERMS = {
    "optimistic": ("own", "own"),
    "moderate": ("own", "given"),
    "pessimistic": ("given", "given"),
}
_SOURCES = {"target": "Own GO terms", "homolog": "Homologs", "go": "Own and homolog GO terms"}
_SEQUENCE_KERNELS = {
    "amino_acids": ("Composition", "Amino acids"),
    "dipeptides": ("Composition", "Dipeptides"),
    "language_whole": ("Language model", "Overall"),
    "language_n_terminus": ("Language model", "N-terminus"),
    "language_c_terminus": ("Language model", "C-terminus"),
    "motifs": ("Motifs", "Targeting motifs and composition"),
}


def describe_kernel(name: str) -> tuple[str, str]:
    """A kernel's source and aspect, in plain words."""
    source, _, aspect = name.partition("_")
    return _SEQUENCE_KERNELS.get(name) or (_SOURCES[source], ASPECTS[aspect])


def _same(name: str, block: str) -> Kernel:
    return Kernel(name, block, block)


@dataclass(frozen=True)
class Settings:
    method: str = "default"
    case: str = "moderate"
    max_identity: float = 100
    homologs: int | None = None
    """The papers' H. Unset, it is 1, or the grid's choice."""
    grid: bool = False
    C: float = 8
    gamma: float = 0.125
    inner_folds: int | None = None
    language_model: bool = True
    without: tuple[str, ...] = ()
    """Kernels to leave out, for an ablation."""

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("case", self.case, CASES)
        check_ceiling(self.max_identity)
        if self.homologs is not None and not 0 <= self.homologs <= 15:
            raise InputError(f"The number of homologs is from 0 to 15, not {self.homologs}.")
        if not (self.C > 0 and self.gamma > 0 and (self.inner_folds or 2) >= 2):
            raise InputError("C and gamma are above 0, and there are at least 2 inner folds.")
        if self.method == "default" and (
            self.grid or self.homologs is not None or self.case == "optimistic"
        ):
            raise InputError(
                "The grid, the number of homologs and the optimistic case belong to the papers' "
                "methods. Choose the method mlmk-tlm or go-tlm."
            )
        names = [kernel.name for kernel in self._all_kernels()]
        if not set(self.without) < set(names):
            raise InputError(f"Leave out some, but not all, of these kernels: {', '.join(names)}.")

    def _all_kernels(self) -> list[Kernel]:
        if self.method == "default":
            kernels = [_same(f"homolog_{a}", f"transfer {a}") for a in ASPECTS]
            reading = [
                name for name in _SEQUENCE_KERNELS if name.startswith(("language", "motifs"))
            ]
            reading = reading if self.language_model else []
            return kernels + [_same(name, name.replace("_", " ", 1)) for name in reading]
        train, query = _TARGET_TERMS[self.case]
        tails = {a: f"{a} {self._homolog_count}" for a in ASPECTS}
        if self.method == "go-tlm":
            return [
                *(
                    Kernel(f"go_{a}", f"{train}+union {t}", f"{query}+union {t}")
                    for a, t in tails.items()
                ),
                *(_same(name, name) for name in ("amino_acids", "dipeptides")),
            ]
        target = [Kernel(f"target_{a}", f"{train} {t}", f"{query} {t}") for a, t in tails.items()]
        homolog = [_same(f"homolog_{a}", f"union {t}") for a, t in tails.items()]
        return homolog if self.case == "pessimistic" else target + homolog

    def kernels(self) -> list[Kernel]:
        return [kernel for kernel in self._all_kernels() if kernel.name not in self.without]

    def homolog_shares(self, annotated_hits: np.ndarray) -> np.ndarray:
        """Each hit's share in the transfer."""
        if self.method == "default":
            return homolog_weights(annotated_hits)
        used = np.arange(len(annotated_hits)) < self._homolog_count
        return used / max(used.sum(), 1)

    @property
    def _homolog_count(self) -> int:
        return 1 if self.homologs is None else self.homologs

    @property
    def reads_sequence(self) -> bool:
        """Whether it needs the language model."""
        return self.method == "default" and not all(map(from_homologs, self.kernels()))

    @property
    def takes_supplied_terms(self) -> bool:
        return any(kernel.query_block.startswith(("own", "given")) for kernel in self.kernels())

    def estimator(self, threads: int | None = None) -> MultiKernelClassifier:
        if self.method == "default":
            return LowRankMultiKernel(self.kernels())
        folds = {"go-tlm": 5, "mlmk-tlm": 3}[self.method]
        return MultiKernelSVM(
            self.kernels(),
            C=self.C,
            gamma=self.gamma,
            inner_folds=self.inner_folds or folds,
            threads=threads,
        )
