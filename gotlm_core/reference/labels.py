"""Training labels for a default model, from what a reference states about its own proteins."""

import csv
import io
import json
import tarfile
from pathlib import Path

import numpy as np

from gotlm_core.errors import InputError
from gotlm_core.inputs.labelled import LabelledSet
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.residues import clean_record
from gotlm_core.reference.locations import match_locations, standard_locations, term_locations
from gotlm_core.reference.proteins import CURATED_SOURCE, EXPERIMENTAL_CODES, FRAGMENT
from gotlm_core.reference.store import Reference

CORROBORATED = 2
MAX_PROTEINS = 30_000
"""Training on more would not fit in 8 GB."""
MIN_PER_LOCATION = 20


def count_statements(reference: Reference, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(entries, standard locations) twice: how often each is stated, and how often by experiment.

    A statement is an experimental annotation, or one from a source that gives no evidence codes.
    A curator's choice of a location needs no second statement.
    """
    places = term_locations(list(standard_locations().values()), reference.ontology)
    rows = reference.annotations_of(entries)
    rows["records"] *= np.where(rows["source"] == CURATED_SOURCE, CORROBORATED, 1)

    def total(codes: set[str] | frozenset[str]) -> np.ndarray:
        chosen = rows[rows["evidence"].isin(codes) & places[rows["term"]].any(axis=1)]
        counts = np.zeros((len(entries), places.shape[1]), int)
        np.add.at(counts, chosen["place"], places[chosen["term"]] * chosen[["records"]].to_numpy())
        return counts

    return total(EXPERIMENTAL_CODES | {""}), total(EXPERIMENTAL_CODES)


def best_supported(statements: np.ndarray) -> np.ndarray:
    """The locations stated twice or more; for a protein with none, those stated once."""
    return statements >= statements.max(axis=1, keepdims=True).clip(1, CORROBORATED)


def favouring_rare(labels: np.ndarray, limit: int) -> np.ndarray:
    """Up to `limit` rows, drawn from each location in turn, so that only common ones are cut."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    turns = np.where(labels[shuffled], labels[shuffled].cumsum(axis=0), len(labels))
    first_turn = turns.min(axis=1, initial=len(labels))
    return np.sort(shuffled[np.argsort(first_turn, kind="stable")[:limit]])


def experimental_training_set(reference: Reference) -> tuple[LabelledSet, list[str]]:
    """Whole eukaryotic proteins with an experimental location, and the locations left out as rare.

    A lab's own files name no domain of life, and their proteins all count.
    """
    table = reference.entries.to_pandas()
    is_fit = table["domain"].isin(["Eukaryota", ""]) & ~table["name"].str.endswith(FRAGMENT)
    entries = np.flatnonzero(is_fit)
    labels = best_supported(count_statements(reference, entries)[1])
    entries, labels = entries[labels.any(axis=1)], labels[labels.any(axis=1)]
    records = [
        clean_record(reference.accession(e), reference.sequence(e)) for e in entries.tolist()
    ]
    labels[[row for row, record in enumerate(records) if record.problem]] = False
    names, is_common = np.array(list(standard_locations())), labels.sum(axis=0) >= MIN_PER_LOCATION
    whole = LabelledSet(records, names[is_common].tolist(), labels[:, is_common])
    whole = whole.subset(np.flatnonzero(whole.labels.any(axis=1)))
    return whole.subset(favouring_rare(whole.labels, MAX_PROTEINS)), names[~is_common].tolist()


def _read_scl2205(archive: Path) -> list[tuple[Record, list[str]]]:
    try:
        with tarfile.open(archive) as files:
            members = {Path(member.name).name: member for member in files}
            table, names = (
                (files.extractfile(members[name]) or io.BytesIO()).read().decode()
                for name in ("scl2205.csv", "labels.json")
            )
    except (tarfile.TarError, EOFError, KeyError) as error:
        raise InputError(f"{archive} is not p-scldata's whole .tar.gz. Download that.") from error
    labels = json.loads(names)["index_to_label"]
    return [
        (clean_record(row["entry"], row["seq"]), labels[row["scl"]].split(";"))
        for row in csv.DictReader(io.StringIO(table))
    ]


def registry_training_set(reference: Reference, scl2205: Path) -> LabelledSet:
    """Human proteins with an experimental location, and the eukaryotic proteins of SCL2205.

    `scl2205` is the source archive of the p-scldata package. Its labels are coarse, so they add to
    a protein's GO terms and never rule one out.
    """
    locations = list(standard_locations())
    human = np.flatnonzero(reference.entries["organism"].to_numpy() == "Homo sapiens")
    studied = human[count_statements(reference, human)[1].any(axis=1)]
    records = {
        entry: clean_record(reference.accession(entry), reference.sequence(entry))
        for entry in studied.tolist()
    }
    listed = _read_scl2205(scl2205)
    names = sorted({name for _, labels in listed for name in labels})
    matched = zip(names, match_locations(names, reference.ontology), strict=True)
    standard = {name: place.name for name, place in matched}
    curated: dict[int, set[str]] = {}
    for number, (record, labels) in enumerate(listed, 1):
        own = reference.own_entries(record.id, record.sequence)
        # Without GO terms, "Membrane" could be any of six locations.
        if own or not {"Membrane", "Cell projection"} & set(labels):
            key = own[0] if own else -number
            records.setdefault(key, record)
            curated.setdefault(key, set()).update(standard[label] for label in labels)

    keys = np.array(list(records))
    statements = count_statements(reference, keys.clip(0))[0] * (keys >= 0)[:, None]
    statements += CORROBORATED * np.array(
        [[name in curated.get(key, ()) for name in locations] for key in records]
    )
    whole = LabelledSet(list(records.values()), locations, best_supported(statements))
    return whole.subset(np.array([not r.problem for r in whole.records]) & whole.labels.any(1))
