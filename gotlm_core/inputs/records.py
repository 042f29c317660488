"""One protein as the user gave it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    sequence: str
    """Upper-case letters A to Z."""
    description: str = ""
    problem: str = ""
    """Why the record cannot be predicted; empty if it can."""
    notes: tuple[str, ...] = ()
    fragment: bool = False
    """Whether an end, and so perhaps a targeting signal, seems to be missing."""
