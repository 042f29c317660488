"""What an isoform or a mutation does to a protein's predicted locations."""

from itertools import islice

import streamlit as st

from gotlm_core.inputs.limits import MAX_UNPACKED_UPLOAD_BYTES
from gotlm_core.options import Options
from pages.shared import session, warmup
from pages.shared.examples import chosen_example, example_started, start_example
from pages.shared.frame import heading
from pages.shared.input_form import options_and_button
from pages.shared.progress import progress_bar
from pages.shared.text import plain_errors, say


def run(source: bytes, edits: str, options: Options) -> None:
    predictor = session.predictor()
    from gotlm_core.inputs.sequences import read_sequences
    from gotlm_core.inputs.variants import MAX_VARIANTS, make_variants, named_proteins
    from gotlm_core.reference.names import names_of
    from gotlm_core.variants import compare

    records = named_proteins(source.decode(errors="replace"), names_of(predictor.reference))
    pasted = read_sequences(source, max_bytes=MAX_UNPACKED_UPLOAD_BYTES)
    records = records or list(islice(pasted, MAX_VARIANTS + 2))
    variants = make_variants(records, edits.splitlines())
    with progress_bar() as progress:
        warmup.wait(warmup.finished, progress)
        st.session_state["comparison"] = compare(predictor, variants, options, progress=progress)


heading(
    "Does this variant move?",
    "Compare isoforms or mutants with a wild type. The model notices a lost signal peptide or "
    "presequence far better than a single substitution, which can show little.",
)
with st.container(border=True):
    left, middle, right = st.columns([3, 2, 2])
    pasted = left.text_area(
        "Wild type, then any sequences to compare",
        height=140,
        placeholder="FASTA, an accession (P02768) or a human gene symbol (ALB)",
        **session.kept("variants pasted", ""),
    )
    edits = middle.text_area(
        "Edits, one variant to a line",
        height=140,
        placeholder="K128T\ndel 1-24\np.Arg213Ter\nK5A + R6A",
        help="Positions count from the wild type's first residue. Edits on one line are made "
        "together. `F508del`, `K10_A11insGG`, `delins` and `dup` work too.",
        **session.kept("variants edits", ""),
    )
    upload = right.file_uploader(
        "Or sequences in a file", key=session.uploader_key("variants", "isoforms")
    )
    if upload:
        right.caption("The file is used, and not the pasted sequences.")
    options, clicked = options_and_button("Compare")
if example := chosen_example("variants"):
    lines = "\n".join(example["edits"])
    start_example("variants", {"variants pasted": example["proteins"], "variants edits": lines})
with st.container():  # always there, so that the results below keep their place
    if example_started("variants") or clicked:
        st.session_state["comparison"] = None  # or an error would sit above another edit's result
        if source := upload.getvalue() if upload else pasted.strip().encode(errors="replace"):
            with plain_errors():
                run(source, edits, options)
        else:
            say("Give a wild type first, or try an example.", "note")

comparison = st.session_state.get("comparison")
if comparison and comparison.predictor.model is session.predictor().model:
    from pages.shared.variant_views import variant_results

    variant_results(comparison)
