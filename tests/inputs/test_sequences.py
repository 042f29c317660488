import gzip
import io
import textwrap
import tracemalloc
from contextlib import suppress

import pytest
from Bio import SeqIO
from hypothesis import given
from hypothesis import strategies as st

from gotlm_core.errors import InputError
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sequences import read_sequences
from tests.inputs.builders import OTHER, PROTEIN, quick, workbook
from tests.shared_files import shared_file

FASTA = f">a first one\n{PROTEIN}\n>b\n{OTHER}\n"
EXPECTED = [Record("a", PROTEIN, "first one"), Record("b", OTHER)]
GENPEPT = """\
LOCUS       NP_1                      20 aa            linear   PRI 01-JAN-2020
DEFINITION  test protein,
            partial [Homo sapiens].
VERSION     NP_1.2
ORIGIN
        1 mkvlaagivg lllaqwpseh
//
"""
UNIPROT = """\
ID   TEST_HUMAN              Reviewed;          20 AA.
AC   P12345; Q11111;
AC   Q22222;
DE   RecName: Full=Test protein {ECO:0000305};
DE   Flags: Precursor; Fragment;
SQ   SEQUENCE   20 AA;  2000 MW;  0 CRC64;
     MKVLAAGIVG LLLAQWPSEH
//
"""
TABLE = f'Hits\n\nID;Description;Protein Sequence\na;"first one";{PROTEIN}\nb;;{OTHER}\n'


def read(source, **options):
    return list(read_sequences(source, **options))


@pytest.mark.parametrize(
    "saved",
    [
        FASTA,
        f"My proteins, sequence\n\n > a  first one \n;note\n{PROTEIN}\n\n#x\n>b\n{OTHER}",
        "Sequences\n" + FASTA,
        f">a first one\n{PROTEIN}>b\n{OTHER}",
        FASTA.replace(">", "\ufeff>"),
        f'">a first one"\n{PROTEIN}\n>b\n{OTHER}',
        FASTA.replace(">a", "\x1b[01;31m\x1b[K>a\x1b[m").replace(" ", "\u00a0"),
        f"```\n{FASTA}```\n",
        TABLE,
        f"id,description,seq\n>a,first one,{PROTEIN}\n>b,,{OTHER}\n",
        workbook(
            [["Read me"]],
            [["Name", "Product", "Seq"], ["a", "first one", PROTEIN], ["b", None, OTHER]],
        ),
    ],
    ids=range(11),
)
def test_same_records_as_clean_fasta(saved):
    assert read(saved) == EXPECTED


def test_faulty_and_repeated_records_keep_their_rows():
    records = read(f">a\n{PROTEIN}\n>a\n>\nMK*V\n>a\n{PROTEIN}\n>last")
    assert [record.id for record in records] == ["a", "a", "sequence_3", "a", "last"]
    assert [bool(record.problem) for record in records] == [False, True, True, False, True]


def test_pir_title_line_is_not_read_as_residues():
    assert read(f">P1;a\nkinase\n{PROTEIN}*") == [Record("P1;a", PROTEIN, "kinase")]


def test_flat_files_are_named_by_accession():
    assert read(GENPEPT + UNIPROT) == [
        Record("NP_1.2", PROTEIN, "test protein, partial [Homo sapiens]", fragment=True),
        Record("P12345", PROTEIN, "Test protein (Fragment)", fragment=True),
    ]


def test_cut_off_flat_file_entry_does_not_stop_the_next():
    cut, whole = read(GENPEPT.partition("wpseh")[0] + "\n" + GENPEPT)
    assert cut.problem == "incomplete entry: it states length 20 but holds 15"
    assert not whole.problem


@pytest.mark.parametrize(
    ("pasted", "sequences"),
    [
        (PROTEIN.lower(), [PROTEIN]),
        ("ORIGIN\n  1 mkvlaagivg\n 11 lllaqwpseh\n//\n", [PROTEIN]),
        (f"{PROTEIN * 3}\n{OTHER}", [PROTEIN * 3 + OTHER]),
        (f"{PROTEIN}\n{OTHER}\n", [PROTEIN, OTHER]),
        (f"sequence\n{PROTEIN[1:]}\n{OTHER[1:]}\n", [PROTEIN[1:], OTHER[1:]]),
    ],
)
def test_pasted_without_headers(pasted, sequences):
    assert [record.sequence for record in read(pasted)] == sequences


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        ([], "No protein sequences"),
        ([PROTEIN], "type str"),
        ("P04637\nQ9Y224\n" * 20, "No protein sequences"),
        ("TP53\nEGFR\nMYC\nKRAS\n", "identifiers"),
        ("Please predict my protein", "not a sequence"),
        (f"kinase\n{PROTEIN}", "header line"),
        (f"a,{PROTEIN}\nb,{OTHER}", "'sequence' column"),
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
        ("<html\n>\nNot found", "web page"),
        (workbook([["id", "mass"], ["a", 1]]), "no 'sequence' column"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_input_without_sequences_is_explained(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_biopython_and_own_records():
    parsed = list(SeqIO.parse(io.StringIO(FASTA), "fasta"))
    assert read(parsed) == read(EXPECTED) == EXPECTED
    assert read(parsed[0]) == EXPECTED[:1]


def test_record_limit():
    assert len(read(FASTA, max_records=2)) == 2
    with pytest.raises(InputError, match="limit of 1 records"):
        read(FASTA, max_records=1)


def test_oversized_input_is_handled_in_little_memory():
    megabyte = gzip.compress((b"MKVL" * 255 + b"\n") * 1024)
    huge = gzip.compress(b">huge\n")
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 16 MB"):
            read(huge + megabyte * 2000, max_bytes=2**24)
        first, *rest = read(huge + megabyte * 30 + gzip.compress(FASTA.encode()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert first.problem.startswith("too long")
    assert rest == EXPECTED
    assert peak < 15 * 2**20


@quick
@given(
    st.lists(st.tuples(st.text("ab|<=1", min_size=1), st.text("MKVLEFBJOUXZ")), min_size=1),
    st.integers(1, 80),
)
def test_every_record_comes_back_in_order(proteins, width):
    text = "".join(f">{id}\n{textwrap.fill(sequence, width)}\n" for id, sequence in proteins)
    assert [(record.id, record.sequence) for record in read(text.encode())] == proteins


@pytest.mark.parametrize(
    "sample",
    [
        *(text.encode() for text in (FASTA, GENPEPT, UNIPROT, TABLE, PROTEIN)),
        gzip.compress(FASTA.encode(), mtime=0),
        workbook([["sequence"], [PROTEIN]]),
    ],
    ids=["fasta", "genpept", "uniprot", "table", "bare", "gzip", "excel"],
)
@quick
@given(st.integers(0, 10_000), st.integers(0, 30), st.binary(max_size=8))
def test_damaged_file_gives_records_or_a_message(sample, at, removed, inserted):
    at %= len(sample)
    with suppress(InputError):
        assert read(sample[:at] + inserted + sample[at + removed :])


def test_real_files_give_one_record_per_entry():
    for path in shared_file("formats/fasta").iterdir():
        if path.name != "SOURCE.txt":
            content = (
                gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            )
            starts = sum(line.startswith((b">", b"LOCUS")) for line in content.splitlines())
            assert len(read(path)) == starts, path.name


def test_real_uniprot_entries_agree_with_biopython():
    path = shared_file("formats/uniprot_dat/multi_ex_old_style.dat")
    expected = [(record.id, str(record.seq)) for record in SeqIO.parse(path, "swiss")]
    assert [(record.id, record.sequence) for record in read(path)] == expected
