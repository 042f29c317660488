"""GO terms that the user brings or asks EBI for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import streamlit as st

from gotlm_core.inputs.limits import MAX_UNPACKED_UPLOAD_BYTES
from gotlm_core.progress import Progress, silent

if TYPE_CHECKING:
    from gotlm_core.features.supplied import TermSource
    from gotlm_core.inputs.records import Record


@dataclass(frozen=True)
class TermChoice:
    files: tuple[bytes, ...] = ()
    ebi: bool = False
    email: str | None = None

    def checked(self, records: Sequence[Record], progress: Progress = silent) -> TermSource | None:
        """The source, unless a file is about other proteins. Nothing is sent yet."""
        from gotlm_core.features.term_sources import check_match, term_source
        from gotlm_core.inputs.annotations import read_annotations

        source = term_source(
            [read_annotations(file, max_bytes=MAX_UNPACKED_UPLOAD_BYTES) for file in self.files],
            ebi=self.ebi,
            email=self.email,
            progress=progress,
        )
        check_match(source, records)
        return source

    def fetched(self, records: Sequence[Record], progress: Progress) -> TermSource | None:
        """These records' terms, found once, so that explaining a call asks EBI nothing more."""
        if (source := self.checked(records, progress)) is None:
            return None
        usable = [record for record in records if not record.problem]
        found = {(r.id, r.sequence): terms for r, terms in zip(usable, source(usable), strict=True)}
        return lambda batch: [found[record.id, record.sequence] for record in batch]


NO_TERMS = TermChoice()


def term_inputs(page: str) -> TermChoice:
    with st.expander("GO terms for these proteins (optional)"):
        left, right = st.columns(2, gap="large")
        files = left.file_uploader(
            "InterProScan, GAF or eggNOG-mapper output",
            accept_multiple_files=True,
            key=f"{page}_annotations",
        )
        ebi = right.checkbox("Ask InterPro at EBI for GO terms", key=f"{page}_ebi")
        right.caption("This sends a checksum (MD5) of each sequence to EBI, over the internet.")
        email = ""
        if ebi:
            email = right.text_input("Your e-mail address (optional)", key=f"{page}_email")
            right.caption(
                "With an address, **sequences that InterPro does not know are sent to EBI** with "
                "it, to be scanned. That takes minutes."
            )
    return TermChoice(tuple(file.getvalue() for file in files), ebi, email.strip() or None)
