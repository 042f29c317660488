"""The parts of the Reference page. None opens a reference, so a damaged one can be left here."""

import streamlit as st

from gotlm_core import installed
from gotlm_core.jobs.update import start_update, update_reference
from gotlm_core.reference.downloads import DOWNLOADS
from pages.shared import job_view, session
from pages.shared.text import counted, plain_errors, say


def drop_stale_results() -> None:
    """The other pages would show an earlier default model's results as the present one's."""
    if (results := session.results()) and session.own_predictor() is None:
        in_use = next(each.manifest for each in installed.list_references() if each.in_use)
        if in_use is None or in_use.id != results.model.reference_id:
            session.use_predictor(None)


def _describe(each: installed.Installed) -> None:
    if (manifest := each.manifest) is None:
        say(each.problem, "error")
        return
    say(manifest.title, "name")
    say(
        f"{counted(manifest.proteins, 'protein')} with "
        f"{counted(manifest.annotations, 'GO annotation')}"
    )
    origin = "Bundled with gotlm" if each.name == installed.BUNDLED else "Added on this machine"
    say(f"{origin} · {'; '.join(manifest.sources)} · id {manifest.id}", "small")


def on_this_machine() -> None:
    references = installed.list_references()
    st.subheader("In use", anchor=False)
    with st.container(border=True):
        _describe(next(each for each in references if each.in_use))
    if (own := session.own_predictor()) is not None:
        say(f"Your own model keeps to the one it was trained on: {own.model.reference_title}.")
    others = [each for each in references if not each.in_use]
    if others and not installed.is_shared():
        st.subheader("Also on this machine", anchor=False)
        for each in others:
            with st.container(border=True), plain_errors():
                _describe(each)
                if each.manifest and st.button("Use this one", key=f"use {each.name}"):
                    installed.use_reference(each.name)
                    st.rerun()


def _offer() -> None:
    st.markdown(
        "Today's Swiss-Prot has newer proteins and locations than the bundled reference, and "
        "names and organisms for all of them. gotlm downloads these files, and trains a new "
        "default model on their experimental locations."
    )
    for each in DOWNLOADS[::-1]:
        with st.container(gap=None):
            say(f"{each.holds}, about {each.rough_size}")
            say(each.url, "small")
    st.markdown(
        "Allow **an hour or two**, 8 GB of memory and 3 GB of disk. Nothing changes until all is "
        "done, and you can switch back. You can go on predicting on the Predict page meanwhile; "
        "other long jobs wait for this one."
    )
    if st.button("Download and update", type="primary", icon=":material/download:"):
        job_view.follow(start_update())


def updating() -> None:
    st.subheader("Update to today's Swiss-Prot", anchor=False)
    if installed.is_shared():
        st.markdown(
            "This server is shared, so visitors cannot change its reference. Whoever runs it can, "
            "with `gotlm reference update`."
        )
    elif (job := job_view.current(update_reference)) is None:
        _offer()
    elif job_view.watch(job):
        say("The update is complete. The earlier reference stays on this machine.", "note")
        with st.expander("Update again"):
            _offer()
