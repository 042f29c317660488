import gzip

import numpy as np
import pytest

from gotlm_core.errors import InputError, RowsSkipped
from gotlm_core.reference import source_files
from gotlm_core.reference.lab_files import read_lab_files
from gotlm_core.reference.labels import experimental_training_set, favouring_rare
from gotlm_core.reference.obo import read_obo
from gotlm_core.reference.proteins import CURATED_SOURCE
from gotlm_core.reference.subcell import curated_locations, read_subcell
from gotlm_core.reference.swissprot import FlatFile
from tests import tiny
from tests.reference import releases
from tests.shared_files import shared_file

VOCABULARY = {"nucleus": ["N"], "cytoplasmpbody": ["P"], "cellmembrane": ["M"]}


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("Nucleus {ECO:0000269|Ref.2, ECO:0000269|PubMed:1}.", [("N", "EXP", 2)]),
        ("Cell membrane {ECO:0000250}; Lipid-anchor {ECO:0000269}.", [("M", "ISS", 1)]),
        ("Cytoplasm, P- body. Note=Not here: Nucleus.", [("P", "", 1)]),
        ("Nucleus (Potential).", [("N", "ISM", 1)]),
        ("[Isoform 2]: Cell membrane. Nucleus.", []),
        ("Isoform 2: Cell membrane. Nucleus.", []),
        ("Host nucleus {ECO:0000269}.", []),
    ],
)
def test_a_curated_location_keeps_its_own_evidence(comment, expected):
    found = curated_locations(comment, VOCABULARY)
    assert [(each.go_id, each.evidence, each.records) for each in found] == expected


def test_blocks_gzip_and_line_ends_make_no_difference(tmp_path, monkeypatch):
    (tmp_path / "plain").write_text(releases.flat_file())
    expected = list(FlatFile(tmp_path / "plain", {}))
    assert [each.sequence for each in expected] == [each.sequence for each in tiny.proteins()]
    monkeypatch.setattr(source_files, "BLOCK_BYTES", 301)
    packed = gzip.compress(releases.flat_file().replace("\n", "\r\n").encode())
    (tmp_path / "packed").write_bytes(packed)
    assert list(FlatFile(tmp_path / "packed", {})) == expected


@pytest.mark.parametrize(
    "content",
    [b"", b">a\nMKV\n", releases.flat_file().encode()[:-30], gzip.compress(b"ID   A" * 99)[:-9]],
    ids=["empty", "fasta", "cut", "cut gzip"],
)
def test_a_wrong_or_cut_file_is_refused(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    for read in (lambda path: list(FlatFile(path, {})), read_obo, read_subcell):
        with pytest.raises(InputError, match=str(tmp_path.name)):
            read(tmp_path / "file")


def test_retired_go_ids_lead_to_live_terms(tmp_path):
    (tmp_path / "go.obo").write_text(
        releases.obo()
        + "\n[Term]\nid: GO:1\nname: spot\nnamespace: cellular_component\nalt_id: GO:2\n"
        + f"relationship: part_of {tiny.NUCLEUS} ! nucleus\nrelationship: has_part {tiny.CILIUM}\n"
        + "\n[Term]\nid: GO:3\nnamespace: cellular_component\nis_obsolete: true\n"
        + "replaced_by: GO:2\n"
    )
    ontology, name = read_obo(tmp_path / "go.obo")
    assert name == "Gene Ontology 2026-01"
    assert ontology.resolve("GO:3") == ontology.resolve("GO:2") == ontology.resolve("GO:1")
    above = ontology.lineage[list(ontology.resolve("GO:1"))].indices
    assert {ontology.ids[term] for term in above} == {"GO:1", tiny.NUCLEUS, tiny.COMPONENT}


def test_real_entries_are_read_as_biopython_reads_them():
    from Bio import SwissProt

    vocabulary, read = read_subcell(shared_file("formats/subcell/subcell.txt")), {}
    for path in shared_file("formats/uniprot_dat").glob("*.dat"):
        read |= {protein.accession: protein for protein in FlatFile(path, vocabulary)}
    for name in ("P04637", "P62258", "P0A186", "F2CXE6"):
        theirs, ours = SwissProt.read(shared_file(f"formats/uniprot_dat/{name}.dat")), read[name]
        assert (ours.sequence, ours.domain) == (theirs.sequence, theirs.organism_classification[0])
        assert [alias for kind, alias in ours.aliases if kind == "accession"] == theirs.accessions[
            1:
        ]
        terms = [link[1] for link in theirs.cross_references if link[0] == "GO"]
        assert [each.go_id for each in ours.annotations if each.source != CURATED_SOURCE] == terms

    p53 = read["P04637"]
    assert (p53.name, p53.gene, p53.organism) == (
        "Cellular tumor antigen p53",
        "TP53",
        "Homo sapiens",
    )
    assert {("synonym", "P53"), ("refseq", "NP_000537"), ("ensembl", "ENSG00000141510")} < {
        *p53.aliases
    }
    assert ("ensembl", "ENST00000420246") not in p53.aliases  # isoform 2
    assert (tiny.NUCLEUS, "EXP", CURATED_SOURCE, 6) in p53.annotations
    assert read["F2CXE6"].gene == "HvPIP2;8"
    for name in ("O75398", "P03395", "P0DTC1"):  # of isoforms, chains and hosts only
        assert CURATED_SOURCE not in {each.source for each in read[name].annotations}


def test_a_real_gaf_without_its_denials(tmp_path):
    gaf = shared_file("formats/gaf/dicty_gaf22.gaf")
    rows = [line.split("\t") for line in gaf.read_text().splitlines() if line[:1] not in "!"]
    denied = {(row[1], row[4]) for row in rows if "NOT" in row[3]}
    stated = {(row[1], row[4]) for row in rows if "NOT" not in row[3] and row[6] != "ND"}
    ids = {id for id, _ in denied}
    (tmp_path / "own.fa").write_text("".join(f">{i}\n{tiny.random_sequence(40, i)}\n" for i in ids))
    with pytest.warns(RowsSkipped, match="no sequence"):
        proteins = list(read_lab_files(tmp_path / "own.fa", gaf))
    found = {(p.accession, each.go_id) for p in proteins for each in p.annotations}
    assert denied - stated and found == {pair for pair in stated if pair[0] in ids}


def test_only_eukaryotes_with_experiments_are_labelled(tmp_path):
    members = tiny.proteins()
    for member in members:
        place = member.accession[1]
        member.domain = "Bacteria" if place == "0" else "Eukaryota"
        code = "IEA" if place == "1" else "IDA"
        member.annotations = [each._replace(evidence=code) for each in member.annotations]
    labelled, dropped = experimental_training_set(tiny.open_tiny(tmp_path, members[:-10]))
    assert labelled.locations == ["Extracellular", "Plasma membrane", "Mitochondrion"]
    assert len(labelled.records) == 72 and {"Nucleus", "Cytoplasm", "Plastid"} < set(dropped)


def test_a_reference_of_bacteria_has_no_labels(tmp_path):
    members = [tiny.protein("P00001", tiny.random_sequence(50), tiny.CYTOSOL, domain="Bacteria")]
    assert experimental_training_set(tiny.open_tiny(tmp_path, members))[0].locations == []


def test_the_cap_spares_rare_locations():
    labels = np.eye(3, dtype=bool)[[0] * 900 + [1] * 300 + [2] * 20]
    assert labels[favouring_rare(labels, 220)].sum(axis=0).tolist() == [100, 100, 20]
