"""The sequences and the options."""

from typing import Any

import streamlit as st

from gotlm_core.options import ORGANISMS, Options
from pages.shared.session import kept, uploader_key

_ORGANISM_NAMES = {"other": "Other or unknown"}


def sequence_input() -> bytes:
    """The uploaded file, or else the pasted text."""
    left, right = st.columns([3, 2])
    pasted = left.text_area(
        "Protein sequences",
        height=140,
        placeholder=">my_protein\nMKWVTFISLLFLFSSAYSRGVFRRDAHKSEVAHRFKDLGEENFKALVLIAFAQYLQQ…",
        **kept("pasted", ""),
    )
    upload = right.file_uploader("Or a file", key=uploader_key("predict", "sequences"))
    if upload is None:
        right.caption("FASTA, GenPept, UniProt text, or a table with a sequence column.")
        return pasted.encode(errors="replace")
    right.caption("The file is used, and not the pasted text.")
    return upload.getvalue()


def option_inputs() -> Options:
    organism = st.selectbox(
        "Organism",
        ORGANISMS,
        format_func=lambda name: _ORGANISM_NAMES.get(name, name.capitalize()),
        help="Rules out what cannot be: no plastid in an animal or fungus, no synapse in a plant.",
        width=190,
        **kept("organism", "other", lambda name: {"index": ORGANISMS.index(name)}),
    )
    novel = st.toggle(
        "Treat as novel",
        help="Hides a protein's own entry in the reference, as if nobody had annotated it.",
        **kept("novel", False),
    )
    with st.popover("Advanced"):
        about = "The identity ceiling. Below 100%, it also hides the protein's own entry."
        ceiling = ceiling_slider(about, **kept("ceiling", 100))
    return Options(organism, novel, ceiling if ceiling < 100 else None)


def ceiling_slider(about: str, **more: Any) -> int:
    label = "Hide homologs above this identity"
    return st.slider(label, 20, 100, format="%d%%", help=about, **more)


def options_and_button(label: str) -> tuple[Options, bool]:
    """A form's last row: the options, and whether its button was clicked."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        options = option_inputs()
        st.space("stretch")
        return options, st.button(label, type="primary", width=180)
