"""Kinds of job for a worker to import."""

import os
import time
import warnings

from gotlm_core.errors import InputError, RowsSkipped


def shout(job, progress):
    warnings.warn("Left out a row.", RowsSkipped, stacklevel=1)
    text = (job.folder / "input").read_text().upper()
    (job.folder / "output").write_text(text * job.parameters["times"])


def stall(job, progress):
    progress("Stalling", 1, 4)
    time.sleep(120)


def refuse(job, progress):
    raise InputError("Too few proteins.") if job.parameters["plain"] else KeyError("inner detail")


def crash_once(job, progress):
    if not (mark := job.folder / "mark").exists():
        mark.touch()
        os._exit(9)
