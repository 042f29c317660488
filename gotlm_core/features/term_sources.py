"""One source of supplied terms, made from any mix of files, a Pfam scan and EBI."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from gotlm_core.errors import InputError
from gotlm_core.features.supplied import SuppliedTerm, TermSource
from gotlm_core.homology.signatures import PfamScan
from gotlm_core.inputs.annotations import AnnotationFile, read_annotations
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sources import Source
from gotlm_core.progress import Progress, silent
from gotlm_core.services.ebi import EbiTerms

Annotations = Source | TermSource | list[Source | TermSource]
"""A file as a path, text or bytes; a `TermSource`; or a list of them."""


@dataclass(frozen=True)
class Combined:
    parts: Sequence[TermSource]

    def __call__(self, records: Sequence[Record]) -> list[list[SuppliedTerm]]:
        found = zip(*(part(records) for part in self.parts), strict=True)
        return [list(dict.fromkeys(chain(*terms))) for terms in found]


def term_source(
    annotations: Annotations | None = None,
    *,
    pfam: str | os.PathLike | None = None,
    pfam2go: Source | None = None,
    ebi: bool = False,
    email: str | None = None,
    interpro2go: Source | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> TermSource | None:
    """A source of the terms of every route that is asked for; None if none is."""
    if (pfam is None) != (pfam2go is None):
        raise InputError("A Pfam scan needs both files: give --pfam and --pfam2go.")
    if not ebi and (email is not None or interpro2go is not None):
        raise InputError("--email and --interpro2go are for EBI's services. Add --ebi to use them.")
    given = annotations if isinstance(annotations, list) else [annotations]
    parts: list[TermSource] = [
        each if callable(each) else read_annotations(each) for each in given if each is not None
    ]
    if pfam is not None and pfam2go is not None:
        parts.append(PfamScan(pfam, pfam2go, threads=threads, progress=progress))
    if ebi:
        parts.append(EbiTerms(email=email, interpro2go=interpro2go, progress=progress))
    return Combined(parts) if parts else None


def check_match(source: TermSource | None, records: Sequence[Record]) -> None:
    """Refuse a file that describes other proteins. One batch cannot show that, so pass them all."""
    if isinstance(source, AnnotationFile):
        source.check(records)
    elif isinstance(source, Combined):
        for part in source.parts:
            check_match(part, records)


def check_method(method: str) -> None:
    """Refuse to train on supplied terms where they would have no effect."""
    if method == "default":
        raise InputError(
            "The default method has no kernels for supplied GO terms. Choose the method go-tlm or "
            "mlmk-tlm, or leave the terms out."
        )
