"""The choices that the command, the API and the app share. Quick to import."""

from collections.abc import Sequence
from dataclasses import dataclass

from gotlm_core.errors import InputError

ORGANISMS = ("animal", "plant", "fungus", "other")
METHODS = ("default", "mlmk-tlm", "go-tlm")
CASES = ("optimistic", "moderate", "pessimistic")
PROTOCOLS = ("grouped", "paper")


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"The {name} is one of {', '.join(choices)}, not {value!r}.")


def check_ceiling(percent: float) -> None:
    if not 1 < percent <= 100:
        raise InputError(f"The identity ceiling is a percentage, such as 30, not {percent:g}.")


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"The threshold is between 0 and 1, not {threshold:g}.")


def check_threads(threads: int | None) -> None:
    if threads is not None and threads < 1:
        raise InputError(f"The number of threads is at least 1, not {threads}.")


@dataclass(frozen=True)
class Options:
    """How to predict. The threshold is not here: it can change without predicting again."""

    organism: str = "other"
    novel: bool = False
    max_identity: float | None = None
    language_model: str = "auto"
    """`auto` leaves it out where a near-identical homolog has the same ends."""

    def __post_init__(self) -> None:
        check_choice("organism", self.organism, ORGANISMS)
        check_choice("language model's use", self.language_model, ("auto", "always", "never"))
        if self.max_identity is not None:
            check_ceiling(self.max_identity)

    @property
    def hides_own_entry(self) -> bool:
        return self.novel or self.max_identity is not None
