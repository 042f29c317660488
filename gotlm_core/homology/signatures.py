"""GO terms from a local scan against Pfam's profiles."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from gotlm_core.errors import InputError, RowsSkipped
from gotlm_core.inputs.annotated import SuppliedTerm, inferred_terms
from gotlm_core.inputs.external2go import read_external2go
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sources import Source, open_bytes
from gotlm_core.parallel import all_cores
from gotlm_core.progress import Progress, silent


def _pyhmmer() -> ModuleType:
    try:
        import pyhmmer
    except ImportError:
        raise InputError(
            "A Pfam scan needs pyhmmer. Install it with: pip install 'gotlm[pfam]'"
        ) from None
    return pyhmmer


def _text(value: str | bytes | None) -> str:
    return os.fsdecode(value or "")  # pyhmmer gave bytes before version 0.12


def _family(profile: Any) -> str:
    return _text(profile.accession).partition(".")[0]


class PfamScan:
    """Gives each record the terms of the families whose gathering cut-offs it passes.

    Those are bit scores, so unlike E-values they do not depend on the rest of the batch.
    """

    def __init__(
        self,
        library: str | os.PathLike,
        pfam2go: Source,
        *,
        threads: int | None = None,
        progress: Progress = silent,
    ) -> None:
        hmmer = _pyhmmer()
        self.threads, self.progress = max(threads or all_cores(), 1), progress
        self._go_ids = read_external2go(pfam2go, "Pfam")
        with open_bytes(Path(library)) as stream:
            try:
                with hmmer.plan7.HMMFile(stream) as profiles:
                    # Most families have no term, and so need no scan.
                    mapped = [each for each in profiles if _family(each) in self._go_ids]
            except (ValueError, EOFError, OSError, hmmer.errors.UnexpectedError) as error:
                raise InputError(
                    f"{library} is not a whole HMMER library ({error}). Give Pfam-A.hmm."
                ) from error
        self._profiles = [each for each in mapped if each.cutoffs.gathering_available()]
        if not self._profiles:
            raise InputError(
                f"No profile in {library} has both a gathering cut-off and an accession that "
                "pfam2go lists. Give Pfam-A.hmm."
            )
        if left_out := len(mapped) - len(self._profiles):
            message = f"Left out {left_out} profiles of {library} that have no gathering cut-off."
            warnings.warn(message, RowsSkipped, stacklevel=2)

    def __call__(self, records: Sequence[Record]) -> list[list[SuppliedTerm]]:
        hmmer = _pyhmmer()
        amino = hmmer.easel.Alphabet.amino()
        terms: list[list[SuppliedTerm]] = [[] for _ in records]
        targets = [
            hmmer.easel.TextSequence(name=b"%d" % row, sequence=record.sequence).digitize(amino)
            for row, record in enumerate(records)
            if not record.problem
        ]
        if not targets:
            return terms
        searches = hmmer.hmmsearch(
            self._profiles, targets, cpus=self.threads, bit_cutoffs="gathering"
        )
        for done, (profile, hits) in enumerate(zip(self._profiles, searches, strict=True), 1):
            family, name = _family(profile), _text(profile.description or profile.name)
            for hit in hits.included:
                if any(domain.included for domain in hit.domains):
                    terms[int(hit.name)] += inferred_terms(
                        self._go_ids[family], "Pfam scan", family, name
                    )
            self.progress("Scanning Pfam", done, len(self._profiles))
        return terms
