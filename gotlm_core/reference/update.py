"""Replacing the reference in use by today's Swiss-Prot."""

import shutil
import time
from pathlib import Path

from gotlm_core.errors import InputError, ServiceError
from gotlm_core.installed import check_not_shared, references_folder
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.downloads import DOWNLOADS, ONTOLOGY, SUBCELL, SWISSPROT
from gotlm_core.reference.install import build, only_builder, train_and_switch
from gotlm_core.reference.sources import SwissProtFiles
from gotlm_core.services.http import download

FRESH_SECONDS = 14 * 24 * 3600
"""What an unfinished update downloaded longer ago may no longer be today's release."""


def _fetch(folder: Path, progress: Progress) -> SwissProtFiles:
    stamp, urls = folder / "urls.txt", "\n".join(each.url for each in DOWNLOADS).encode()
    is_fresh = stamp.exists() and time.time() - stamp.stat().st_mtime < FRESH_SECONDS
    if not is_fresh or stamp.read_bytes() != urls:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(exist_ok=True)
        stamp.write_bytes(urls)
    paths = {each: download(each.url, folder / each.file, progress) for each in DOWNLOADS}
    return SwissProtFiles(paths[SWISSPROT], paths[ONTOLOGY], paths[SUBCELL])


def update(labels: str | None = None, progress: Progress = silent) -> Path:
    """Download, build, train and switch. After a failure, another call goes on from there."""
    check_not_shared()
    folder = references_folder() / "in-download"
    with only_builder():
        sources = _fetch(folder, progress)
        try:
            built = build(sources, progress)
        except InputError as error:
            shutil.rmtree(folder)  # or every later try would meet the same files
            raise ServiceError(f"{error} The downloads were discarded: update again.") from error
        home = train_and_switch(built, labels, progress)
        shutil.rmtree(folder, ignore_errors=True)
    return home
