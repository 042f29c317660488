import pytest
from hypothesis import given
from hypothesis import strategies as st

from gotlm_core.inputs.residues import DNA_PROBLEM, clean_record
from tests.inputs.builders import PROTEIN, quick

GENE = "ATGAAAGTTCTGGCTGCTGGTATTGTTGGTTAA"  # MKVLAAGIVG*


@pytest.mark.parametrize(
    "written",
    [
        "mkvlaagivglllaqwpseh",
        "        1 mkvlaagivg\n       11 lllaqwpseh\n//",
        "        10         20\nMKVLAAGIVG LLLAQWPSEH",
        "1MKVLAAGIVG10\nLLLAQWPSEH20",
        " ".join(PROTEIN),
        "MKVLAAGIVG\u00a0LLLAQ\u200bWPSEH",
        "--MKVLA..AGIVG~LLLAQ–WPSEH*--",
        PROTEIN + ".",
        "Met Lys Val Leu Ala Ala Gly Ile Val Gly Leu Leu Leu Ala Gln Trp Pro Ser Glu His",
    ],
)
def test_copied_sequence_equals_the_clean_one(written):
    record = clean_record("p", written)
    assert (record.sequence, record.problem) == (PROTEIN, "")


@pytest.mark.parametrize(
    "sequence", ["MKBJOUXZLA", "M" + "GAGAGA" * 20 + "S", "MK" * 20_000], ids=len
)
def test_unusual_proteins_are_accepted(sequence):
    assert not clean_record("p", sequence).problem


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        (" \n", "empty"),
        ("MKVLAAGIV", "too short: length 9"),
        ("1 MK-VL*AAGIVGLL", "internal stop (*) at position 5"),
        ("MKVLAAGIVG?LL", "unexpected character '?' at position 11"),
        ("MKVLAAG7IVGLL", "unexpected character '7' at position 8"),
        ("X" * 30, "every residue is unknown"),
        (f"{PROTEIN}\nPage 2\n{PROTEIN}", "words inside the sequence: 'Page 2'"),
        (f"{PROTEIN}\nexported from our database", "words inside"),
        ("M" * 40_001, "too long"),
        ("M" * 2_000_001, "too long"),
        (GENE, DNA_PROBLEM),
        ("aug aaa guu cug gcu", DNA_PROBLEM),
        (GENE + "RYN", DNA_PROBLEM),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_sequence_names_its_cause(written, problem):
    assert clean_record("p", written).problem.startswith(problem)


def test_dot_that_may_be_a_stop_is_noted():
    assert "gap" in clean_record("p", "MKVLAAG.IVGLL").notes[0]


@pytest.mark.parametrize(
    ("bases", "place", "fragment"),
    [
        ("CC" + GENE, "bases 3-32 on the forward strand", False),
        ("TTAACCAACAATACCAGCAGCCAGAACTTTCATG", "bases 33-4 on the reverse strand", False),
        (GENE[:-3].replace("T", "U"), "bases 1-30 on the forward strand", True),
    ],
)
def test_translation_takes_the_longest_reading_frame(bases, place, fragment):
    record = clean_record("g", bases, translate=True)
    assert (record.sequence, record.problem, record.fragment) == ("MKVLAAGIVG", "", fragment)
    assert place in record.notes[0]


def test_noncoding_dna_is_not_translated():
    assert "no open reading frame" in clean_record("g", "ACC" * 20, translate=True).problem


@pytest.mark.parametrize(
    ("description", "fragment"),
    [
        ("Actin (Fragment) OS=Homo sapiens", True),
        ("actin, partial [Homo sapiens]", True),
        ("# ID=1_1;partial=01;start_type=ATG", True),
        ("ORF type:3prime_partial len:102", True),
        ("ORF type:internal", True),
        ("# ID=1_2;partial=00;start_type=ATG", False),
        ("DNA fragmentation factor, internal membrane", False),
    ],
)
def test_header_marks_a_fragment(description, fragment):
    assert clean_record("p", PROTEIN, description).fragment is fragment


def test_missing_methionine_marks_a_fragment():
    assert clean_record("p", PROTEIN[1:]).fragment


@quick
@given(st.text() | st.text("MKVacgtn *-.1\n", min_size=10), st.booleans())
def test_any_text_gives_letters_or_a_problem(written, translate):
    record = clean_record("p", written, translate=translate)
    assert set(record.sequence) <= set("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    assert record.problem or len(record.sequence) >= 10
