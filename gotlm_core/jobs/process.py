"""Starting a worker that outlives its parent and leaves the machine usable."""

import os
import subprocess
import sys
from pathlib import Path
from threading import Thread


def spawn_worker(folder: Path, run: str) -> None:
    flags = 0
    if sys.platform == "win32":
        flags = (
            subprocess.CREATE_NO_WINDOW
            | subprocess.CREATE_NEW_PROCESS_GROUP
            | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
    with (folder / "log.txt").open("ab") as log:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "gotlm_core.jobs.worker"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # Every account can read a command line, and the folder's name is the job's secret.
            env=os.environ
            | {
                "GOTLM_JOB": str(folder),
                "GOTLM_JOB_RUN": run,
                "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
            },
            start_new_session=True,
            creationflags=flags,
        )
    Thread(target=worker.wait, daemon=True).start()  # or it would linger as a zombie


def lower_priority() -> None:
    if sys.platform != "win32":  # there, the parent has done it
        os.nice(10)
