"""The sequences and the options."""

import streamlit as st

from gotlm_core.options import ORGANISMS, Options
from pages.shared.session import kept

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
    upload = right.file_uploader("Or a file", key=f"upload {st.session_state.get('uploader', 0)}")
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
        **kept("organism", "other"),
    )
    novel = st.toggle(
        "Treat as novel",
        help="Hides a protein's own entry in the reference, as if nobody had annotated it.",
        **kept("novel", False),
    )
    with st.popover("Advanced"):
        ceiling = st.slider(
            "Hide homologs above this identity",
            20,
            100,
            format="%d%%",
            help="The identity ceiling. Below 100%, it also hides the protein's own entry.",
            **kept("ceiling", 100),
        )
    return Options(organism, novel, ceiling if ceiling < 100 else None)
