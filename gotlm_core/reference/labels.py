"""Training labels for a default model, from what a reference states about its own proteins."""

import csv
import io
import json
import tarfile
from pathlib import Path

import numpy as np

from gotlm_core.inputs.labelled import LabelledSet
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.residues import clean_record
from gotlm_core.reference.locations import match_locations, standard_locations, term_locations
from gotlm_core.reference.proteins import EXPERIMENTAL_CODES
from gotlm_core.reference.store import Reference

CORROBORATED = 2


def count_statements(reference: Reference, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(entries, standard locations) twice: how often each is stated, and how often by experiment.

    A statement is an experimental annotation, or one from a source that gives no evidence codes.
    """
    places = term_locations(list(standard_locations().values()), reference.ontology)
    rows = reference.annotations_of(entries)

    def total(codes: set[str] | frozenset[str]) -> np.ndarray:
        chosen = rows[rows["evidence"].isin(codes) & places[rows["term"]].any(axis=1)]
        counts = np.zeros((len(entries), places.shape[1]), int)
        np.add.at(counts, chosen["place"], places[chosen["term"]] * chosen[["records"]].to_numpy())
        return counts

    return total(EXPERIMENTAL_CODES | {""}), total(EXPERIMENTAL_CODES)


def best_supported(statements: np.ndarray) -> np.ndarray:
    """The locations stated twice or more; for a protein with none, those stated once."""
    return statements >= statements.max(axis=1, keepdims=True).clip(1, CORROBORATED)


def _read_scl2205(archive: Path) -> list[tuple[Record, list[str]]]:
    with tarfile.open(archive) as files:
        members = {Path(member.name).name: member for member in files}
        table, names = (
            (files.extractfile(members[name]) or io.BytesIO()).read().decode()
            for name in ("scl2205.csv", "labels.json")
        )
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
