"""A hit list or its background, as the user gives it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from gotlm_core.inputs.limits import MAX_UNPACKED_UPLOAD_BYTES
from gotlm_core.options import Options
from pages.shared import session, warmup
from pages.shared.progress import progress_bar
from pages.shared.text import plain_errors, say

if TYPE_CHECKING:
    from gotlm_core.inputs.hit_lists import HitList


class Given(NamedTuple):
    hit_list: HitList | None = None
    is_faulty: bool = False


def _read(content: bytes) -> HitList:
    reference = session.predictor().reference
    from gotlm_core.inputs.hit_lists import read_hit_list
    from gotlm_core.reference.names import names_of

    recognises = names_of(reference).recognises
    return read_hit_list(content, recognises, max_bytes=MAX_UNPACKED_UPLOAD_BYTES)


def list_input(name: str, label: str) -> Given:
    """The uploaded file, or else the pasted text, with the user's choice of column."""
    left, right = st.columns([3, 2])
    hint = "P04637\nHSPD1\nENSG00000163631"
    pasted = left.text_area(
        label, height=140, placeholder=hint, **session.kept(f"{name} pasted", "")
    )
    upload = right.file_uploader("Or a file", key=session.uploader_key("hits", name))
    right.caption(
        "The file is used, and not the pasted text."
        if upload
        else "A list, or a CSV, TSV or Excel table such as MaxQuant's proteinGroups.txt."
    )
    if upload is None and not pasted.strip():
        return Given()
    with plain_errors():
        source = upload.file_id if upload else pasted
        found = session.remembered(
            f"{name} read",
            source,
            lambda: _read(upload.getvalue() if upload else pasted.encode(errors="replace")),
        )
        columns = list(found.table.columns)
        if len(columns) == 1:
            return Given(found)
        first, key = columns.index(found.column), f"{name} column {hash(source)}"
        column = st.selectbox("Column with the identifiers", columns, first, key=key, width=360)
        return Given(replace(found, column=column))
    return Given(is_faulty=True)


def locate(given: Given, background: Given, options: Options) -> None:
    if given.is_faulty or background.is_faulty:
        say("Nothing was predicted: the list or its background cannot be read.", "warning")
        return
    if given.hit_list is None:
        say("Paste identifiers or choose a file first, or try an example.", "note")
        return
    with plain_errors():
        predictor = session.predictor()
        from gotlm_core.hits import Hits

        with progress_bar() as progress:
            warmup.wait(warmup.finished, progress)
            hits = Hits(predictor, options, given.hit_list, background.hit_list)
            hits.predict(progress=progress)
        st.session_state["hits"] = hits
