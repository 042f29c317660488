import gzip
import sys

import pytest

from gotlm_core.errors import InputError
from gotlm_core.homology.signatures import PfamScan
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sequences import read_sequences
from tests import tiny
from tests.shared_files import shared_file

pyhmmer = pytest.importorskip("pyhmmer")

FOUNDER = tiny.random_sequence(80)
MEMBER = Record("member", tiny.mutate(FOUNDER, 0.2))
PFAM2GO = f"Pfam:PF99999 Toy > GO:nucleus ; {tiny.NUCLEUS}\n"


def library(folder, cutoff):
    amino = pyhmmer.easel.Alphabet.amino()
    seed = pyhmmer.easel.TextSequence(name=b"Toy", accession=b"PF99999.1", sequence=FOUNDER)
    background = pyhmmer.plan7.Background(amino)
    profile, *_ = pyhmmer.plan7.Builder(amino).build(seed.digitize(amino), background)
    profile.accession = seed.accession
    if cutoff:
        profile.cutoffs.gathering = cutoff, cutoff
    with gzip.open(folder / "toy.hmm.gz", "wb") as output:
        profile.write(output)
    return folder / "toy.hmm.gz"


def test_a_family_member_gets_its_terms_whatever_else_is_in_the_batch(tmp_path):
    scan = PfamScan(library(tmp_path, 25), PFAM2GO, threads=1)
    others = [Record(f"r{n}", tiny.random_sequence(90, n + 1) + "UXBZJO") for n in range(50)]
    assert scan([MEMBER]) == [[(tiny.NUCLEUS, "Pfam scan: PF99999 Toy", "IEA")]]
    assert scan([*others, MEMBER]) == [[]] * 50 + scan([MEMBER])


def test_a_hit_below_the_gathering_cutoff_gives_nothing(tmp_path):
    assert PfamScan(library(tmp_path, 900), PFAM2GO, threads=1)([MEMBER]) == [[]]


def test_a_library_that_is_not_pfam_is_refused(tmp_path):
    with pytest.raises(InputError, match="gathering cut-off"):
        PfamScan(library(tmp_path, None), PFAM2GO)
    (tmp_path / "notes").write_text("# STOCKHOLM 1.0\n")
    with pytest.raises(InputError, match="HMMER library"):
        PfamScan(tmp_path / "notes", PFAM2GO)


def test_without_pyhmmer_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyhmmer", None)
    with pytest.raises(InputError, match=r"gotlm\[pfam\]"):
        PfamScan("Pfam-A.hmm", PFAM2GO)


def test_real_profiles_find_their_proteins():
    folder = shared_file("formats")
    scan = PfamScan(folder / "pfam_hmm/pfam38_mini.hmm", folder / "external2go/pfam2go", threads=1)
    assert any(scan(list(read_sequences(folder / "pfam_hmm/matching_proteins.fasta"))))
