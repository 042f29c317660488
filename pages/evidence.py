"""Why the chosen protein got its locations."""

import streamlit as st

from pages.shared import session
from pages.shared.examples import prediction_examples
from pages.shared.frame import heading

heading("Why this call?", "The homologs, GO terms and sequence features behind one protein's call.")
if results := session.results():
    from pages.shared.evidence_views import protein_evidence
    from pages.shared.picker import protein_picker

    protein_evidence(results, protein_picker(results))
else:
    st.info("There is nothing to explain yet. Predict your own proteins, or start from an example.")
    prediction_examples()
