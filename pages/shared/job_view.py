"""Any job on a page: its token in the address, its progress, and its buttons."""

import streamlit as st

from gotlm_core.errors import GotlmError
from gotlm_core.jobs import Job, State, find_job
from gotlm_core.jobs.job import Work
from gotlm_core.jobs.retention import keep_days
from pages.shared import session
from pages.shared.progress import describe_progress
from pages.shared.text import counted, duration, plain_errors, say

_STOPPED = {
    State.CANCELLED: "Cancelled.",
    State.CRASHED: "The job stopped without warning. The machine may have run out of memory, or "
    "been turned off.",
}


def _followed() -> dict[str, str]:
    """This session's token for each kind of job, since leaving a page clears the address."""
    return st.session_state.setdefault("jobs", {})


def retention() -> str:
    if days := keep_days():
        return f"A job is kept for {counted(days, 'day')} after it was last opened."
    return "A job is kept on this machine until you delete it."


def follow(job: Job) -> None:
    """Make this the page's job, and draw the page again."""
    st.query_params["job"] = job.token
    st.rerun()


def _forget(token: str) -> None:
    st.session_state["jobs"] = {kind: t for kind, t in _followed().items() if t != token}
    st.query_params.pop("job", None)


def current(work: Work) -> Job | None:
    """The job of this kind that the address names, or else the one that this session follows."""
    if not (token := st.query_params.get("job") or _followed().get(work.__qualname__)):
        return None
    try:
        job = find_job(token, work)
    except GotlmError as error:
        say(str(error), "warning")
        _forget(token)
        return None
    st.query_params["job"] = _followed()[work.__qualname__] = token
    return job


@st.fragment(run_every=1)
def _progress(job: Job) -> None:
    with plain_errors():
        status = job.status()
        if not status.is_active:
            st.rerun()
        share, words = describe_progress(status.stage, status.done, status.total)
        if status.state == State.QUEUED:
            words = "Waiting to start. If other jobs are running, this one follows them."
        elif status.seconds_left is not None:
            words += f" · {duration(status.seconds_left)} left in this step"
        say(words)
        st.progress(share)
        if st.button("Cancel", icon=":material/stop_circle:"):
            job.cancel()
            st.rerun()
        st.caption(
            "The work goes on if you close this tab. Keep this page's address: it is the only way "
            "back, and anyone who has it can open the job. " + retention()
        )


def watch(job: Job, again: str = "Start again") -> bool:
    """Show progress, or why the job stopped. True once it has finished."""
    status = job.status()
    for note in status.notes:
        say(note, "warning")
    if status.is_active:
        with st.container(border=True):
            _progress(job)
    elif status.state != State.FINISHED:
        message = _STOPPED.get(status.state, status.message)
        say(message, "note" if status.state == State.CANCELLED else "error")
        with st.container(horizontal=True):
            if st.button(again, icon=":material/refresh:"):
                job.restart()
                st.rerun()
            leave_buttons(job)
    return status.state == State.FINISHED


def leave_buttons(job: Job, new: str = "New job") -> None:
    st.button(
        new,
        icon=":material/add:",
        help="This one stays at its present address.",
        on_click=_forget,
        args=(job.token,),
    )
    with st.popover("Delete", icon=":material/delete:"):
        st.markdown("This removes the job's input and results from the disk, for good.")
        if st.button("Delete this job"):
            job.delete()
            if (results := session.results()) and results.job == job.token:
                st.session_state["results"] = None
            _forget(job.token)
            st.rerun()
