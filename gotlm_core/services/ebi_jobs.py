"""InterProScan jobs on EBI's Job Dispatcher."""

import re
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from gotlm_core.errors import ServiceError
from gotlm_core.inputs.annotated import sequence_md5
from gotlm_core.progress import Progress
from gotlm_core.services.http import TIMEOUT, retrying_session, service_faults

SERVICE = "EBI's InterProScan service"
SEQUENCES_PER_JOB = 100
JOBS_AT_ONCE = 30
POLL_SECONDS = 5.0
PATIENCE_SECONDS = 2 * 3600

_JOB_ID = re.compile(r"\w+-[A-Z]\d{8}-[\w-]+")
_ENDED_BADLY = {"ERROR", "FAILURE", "NOT_FOUND"}


def _submit(url: str, email: str, fasta: str) -> str:
    form = {"email": email, "sequence": fasta, "stype": "p", "goterms": "true", "pathways": "false"}
    # Never repeated: a lost reply may still have made a job.
    with retrying_session(retries=0) as session, service_faults(SERVICE):
        reply = session.post(f"{url}/run", data=form, timeout=TIMEOUT)
    if reply.ok and _JOB_ID.fullmatch(job := reply.text.strip()):  # a refusal may have status 200
        return job
    said = re.search("<description>(.*?)</description>", reply.text, re.DOTALL)
    reason = said[1].strip()[:300] if said else f"HTTP {reply.status_code}, with no job id"
    raise ServiceError(
        f"{SERVICE} refused the job ({reason}). Check the e-mail address, or try again later."
    )


def _status(url: str, job: str) -> str:
    with retrying_session() as session, service_faults(SERVICE):
        reply = session.get(
            f"{url}/status/{job}", headers={"Accept": "text/plain"}, timeout=TIMEOUT
        )
        if reply.status_code in (400, 404):
            return "NOT_FOUND"
        reply.raise_for_status()
    return reply.text.strip()


def _start(url: str, email: str, fasta: str, folder: Path) -> tuple[str, Path]:
    """A job's id, and the file that keeps it so that an interrupted run submits nothing twice."""
    ticket = folder / f"{sequence_md5(fasta)}.job"
    job = ticket.read_text(errors="replace") if ticket.exists() else ""
    if not _JOB_ID.fullmatch(job) or _status(url, job) in _ENDED_BADLY:
        ticket.write_text(job := _submit(url, email, fasta))
    return job, ticket


def _result(url: str, job: str) -> Any:
    with retrying_session() as session, service_faults(SERVICE):
        reply = session.get(f"{url}/result/{job}/json", timeout=TIMEOUT)
        reply.raise_for_status()
        return reply.json()


def scan(
    url: str, email: str, sequences: Mapping[str, str], folder: Path, progress: Progress
) -> Iterator[Any]:
    """Scan `sequences`, which are keyed by name, and yield each job's JSON."""
    entries = [f">{name}\n{sequence}\n" for name, sequence in sorted(sequences.items())]
    starts = range(0, len(entries), SEQUENCES_PER_JOB)
    inputs = ["".join(entries[first : first + SEQUENCES_PER_JOB]) for first in starts]
    for first in range(0, len(inputs), JOBS_AT_ONCE):  # EBI asks for no more until these are done
        jobs = [_start(url, email, fasta, folder) for fasta in inputs[first : first + JOBS_AT_ONCE]]
        for done, (job, ticket) in enumerate(jobs, first):
            deadline = time.monotonic() + PATIENCE_SECONDS
            while (status := _status(url, job)) != "FINISHED":
                if status in _ENDED_BADLY:
                    raise ServiceError(f"EBI's job {job} ended as {status}. Try again later.")
                if time.monotonic() > deadline:
                    raise ServiceError(f"EBI's job {job} is not done yet. Run again to collect it.")
                progress("Waiting for InterProScan jobs", done, len(inputs))
                time.sleep(POLL_SECONDS)
            yield _result(url, job)
            ticket.unlink(missing_ok=True)
