"""Whatever is done to a good file, its parser gives a result or a message for the user."""

import gzip
import hashlib
import io
import json
import random
import re
import zipfile
from contextlib import suppress

import pytest

from gotlm_core.errors import GotlmError
from gotlm_core.inputs.annotations import read_annotations
from gotlm_core.inputs.edits import apply_edits
from gotlm_core.inputs.hit_lists import read_hit_list
from gotlm_core.inputs.identifiers import parse_group
from gotlm_core.inputs.labelled import read_labelled
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sequences import read_sequences
from gotlm_core.installed import default_model_path
from gotlm_core.learning.model_file import load_model
from gotlm_core.reference.obo import read_obo
from gotlm_core.reference.subcell import read_subcell
from gotlm_core.reference.swissprot import FlatFile
from tests.inputs.builders import OTHER, PROTEIN, workbook
from tests.inputs.test_annotations import INTERPROSCAN, SEQUENCE, gaf
from tests.inputs.test_sequences import FASTA, GENPEPT, UNIPROT
from tests.reference import releases

pytestmark = pytest.mark.filterwarnings("ignore::gotlm_core.errors.RowsSkipped")

ROUNDS = 40
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#',-.;:>[]{}|*/\\\xff"),
    *(text.encode() for text in ("", "null", "[]", "{}", "-1", "1e999", "9" * 5000, "\n//\n")),
    *(text.encode() for text in ("²", "ſ", "İ", "٣", "\u2028", "\ufeff", '"\\ud800"', "#N/A")),
]
ROWS = [["id", "labels", "sequence", "fold"], ["P04637", "ER", PROTEIN, 1], ["b", "ER", OTHER, 2]]
TABLES = ["".join(mark.join(map(str, row)) + "\n" for row in ROWS) for mark in "\t,;"]


def damaged(content, rng):
    parts = re.split(rb"(\W)", content)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(parts) + 1), rng.randrange(len(parts) + 1)
        new = rng.choice([[rng.choice(SPLINTERS)]] * 3 + [parts[other : other + 20]])
        parts[at : at + rng.choice([0, 1, 1, 2, 5, 40])] = new
    return b"".join(parts)


def damaged_inside(content, rng):
    """One member of a ZIP file, which stays a whole archive."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice([name for name in members if re.search("sheet|book|Strings|json", name)])
    members[name] = damaged(members[name], rng)
    if name == "model.json":
        with suppress(ValueError, LookupError, TypeError):  # past the checksum, to the decoder
            header = json.loads(members.pop(name))
            signed = b"".join([json.dumps(header["tree"]).encode(), *members.values()])
            members[name] = json.dumps(header | {"sha256": hashlib.sha256(signed).hexdigest()})
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return packed.getvalue()


def sequences(path):
    for record in read_sequences(path, translate=True):
        assert record.id
        assert record.problem or re.fullmatch("[A-Z]{10,}", record.sequence)


def hit_list(path):
    hits = read_hit_list(path, lambda cell: any(m.kind == "accession" for m in parse_group(cell)))
    assert len(hits.cells) == len(hits.flags) > 0


def annotations(path):
    for term in read_annotations(path)([Record("p1", SEQUENCE)])[0]:
        term.source.encode()


def edits(path):
    edited, origins = apply_edits(PROTEIN, path.read_text("utf-8", "replace"))
    assert len(edited) == len(origins)


def flat_file(path):
    list(proteins := FlatFile(path, {"nucleus": ["GO:0005634"]}))
    assert re.fullmatch(r"\d{4}-\d\d", proteins.month)


PARSERS = {
    sequences: [FASTA, GENPEPT, UNIPROT, PROTEIN, *TABLES, gzip.compress(FASTA.encode(), mtime=0)],
    read_labelled: [*TABLES, workbook(ROWS)],
    hit_list: ["P04637\nQ9NPA5;P05067\n", "P04637,1.25\nP05067,2.50\n", *TABLES, workbook(ROWS)],
    annotations: [*INTERPROSCAN.values(), gaf("p1") + gaf()],
    edits: ["K2T + p.(Val3Ala), del 5-6", "K2_V3insAlaGly;L4dup S18*", "A5delinsSer"],
    flat_file: ["//\n".join([*releases.flat_file().split("//\n")[:2], ""])],
    lambda path: read_obo(path)[0].lineage: [releases.obo()],
    read_subcell: [releases.subcell()],
}


def fuzz(parse, sample, path, seed):
    rng, content = random.Random(seed), sample.encode() if isinstance(sample, str) else sample
    damage = damaged_inside if content.startswith(b"PK") and seed % 2 else damaged
    path.write_bytes(damage(content, rng))
    with suppress(GotlmError):
        parse(path)


@pytest.mark.parametrize("parse", PARSERS)
def test_a_damaged_file_gives_a_result_or_a_message(parse, tmp_path):
    for sample in PARSERS[parse]:
        for seed in range(ROUNDS):
            fuzz(parse, sample, tmp_path / "input", seed)


def test_a_damaged_model_loads_or_gives_a_message(tiny_lab, tmp_path):
    for seed in range(10):
        fuzz(load_model, default_model_path().read_bytes(), tmp_path / "model", seed)
