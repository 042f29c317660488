"""From source files to a reference in use: build, label, train, and only then switch."""

import hashlib
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from gotlm_core import __version__, installed
from gotlm_core.api import read_training_table
from gotlm_core.errors import InputError, RowsSkipped, StoredDataError
from gotlm_core.inputs.labelled import LabelledSet
from gotlm_core.inputs.residues import clean_record
from gotlm_core.learning.build import build_model
from gotlm_core.learning.methods import Settings
from gotlm_core.learning.model import Model
from gotlm_core.learning.model_file import load_model, save_model
from gotlm_core.learning.training import TrainingSet
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.labels import MIN_PER_LOCATION, experimental_training_set
from gotlm_core.reference.manifest import read_manifest, verify_files
from gotlm_core.reference.sources import LabFiles, SwissProtFiles
from gotlm_core.reference.store import Reference

Sources = SwissProtFiles | LabFiles


@contextmanager
def only_builder() -> Iterator[None]:
    """Builds share their scratch folders, so there is one at a time."""
    installed.references_folder().mkdir(parents=True, exist_ok=True)
    lock = FileLock(installed.references_folder() / "building.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise StoredDataError("Another update or build is running. Wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


def build(sources: Sources, progress: Progress = silent) -> Path:
    """A reference folder without a model. That of an earlier try on the same files is reused."""
    files = [path for path in vars(sources).values() if path]
    facts = [(path.resolve(), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    borrowed = None if sources.obo else installed.reference_folder()
    key = hashlib.sha256(str((__version__, facts, borrowed)).encode()).hexdigest()[:16]
    folder = installed.references_folder() / "in-progress" / key
    try:
        verify_files(folder, read_manifest(folder))
    except StoredDataError:
        shutil.rmtree(folder.parent, ignore_errors=True)
        sources.write(folder, progress)
    return folder


def _bundled_labels(progress: Progress) -> LabelledSet:
    model = load_model(installed.BUNDLED_MODEL)
    reference, known = installed.open_reference(model.reference_id, progress), model.validation
    records = [clean_record(id, reference.sequence_for(id) or "") for id in known.ids]
    usable = [row for row, record in enumerate(records) if not record.problem]
    return LabelledSet(records, model.locations, known.truth).subset(usable)


def _labels(reference: Reference, labels: str | None, progress: Progress) -> LabelledSet:
    if labels == installed.BUNDLED:
        return _bundled_labels(progress)
    if labels is not None:
        return read_training_table(Path(labels), reference)
    progress("Choosing proteins to train on", 0, 0)
    labelled, dropped = experimental_training_set(reference)
    if len(labelled.locations) < 2:
        raise InputError(
            "The new reference has too few experimental locations to train a model on: that takes "
            f"{MIN_PER_LOCATION} eukaryotic proteins in each of two locations. The reference in "
            "use is unchanged. Run the command again with `--labels TABLE` for labelled proteins "
            "of your own, or with `--labels bundled` for those of the bundled model."
        )
    if dropped:
        warnings.warn(
            f"The new model does not predict these locations, which have fewer than "
            f"{MIN_PER_LOCATION} proteins with experimental evidence: {', '.join(dropped)}.",
            RowsSkipped,
            stacklevel=2,
        )
    return labelled


def _earlier_model(reference_id: str, *folders: Path) -> Model | None:
    for path in (folder / installed.DEFAULT_MODEL_NAME for folder in folders):
        with suppress(InputError, StoredDataError):
            model = load_model(path)
            # One that had to do without the language model deserves another try.
            if model.reference_id == reference_id and model.uses_language_model:
                return model
    return None


def train_and_switch(built: Path, labels: str | None = None, progress: Progress = silent) -> Path:
    """Give a folder from `build` its default model, and put both in use. Returns their folder.

    `labels` is a labelled table's path, or "bundled"; by default, the reference's own experiments.
    """
    manifest = read_manifest(built)
    home = installed.references_folder() / manifest.id
    model = None if labels else _earlier_model(manifest.id, built, home)
    if model is None:
        reference = Reference(built, progress)
        labelled = _labels(reference, labels, progress)
        data = TrainingSet(labelled, reference, Settings(), progress=progress)
        model = build_model(data, f"Default model of {manifest.title}")
    save_model(model, built / installed.DEFAULT_MODEL_NAME)
    if home.exists():  # the same data again, perhaps to mend a damaged copy
        shutil.rmtree(built.with_name("replaced"), ignore_errors=True)
        home.rename(built.with_name("replaced"))
    built.rename(home)
    installed.use_reference(manifest.id)
    shutil.rmtree(built.parent, ignore_errors=True)
    return home


def install(sources: Sources, labels: str | None = None, progress: Progress = silent) -> Path:
    with only_builder():
        return train_and_switch(build(sources, progress), labels, progress)
