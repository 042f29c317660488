import pytest

from gotlm_core.errors import InputError
from gotlm_core.inputs.edits import apply_edits
from gotlm_core.inputs.variants import origins_in

WILD = "MKVLAGDERS"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("K2T", "MTVLAGDERS"),
        ("k2t", "MTVLAGDERS"),
        ("p.Lys2Thr", "MTVLAGDERS"),
        ("p.(Lys2=)", WILD),
        ("del 1-3", "LAGDERS"),
        ("Δ2–3", "MLAGDERS"),
        ("p.Lys2_Leu4del", "MAGDERS"),
        ("V3del", "MKLAGDERS"),
        ("D7*", "MKVLAG"),
        ("D7X", "MKVLAG"),
        ("p.Asp7Ter", "MKVLAG"),
        ("K2_V3insGlyGly", "MKGGVLAGDERS"),
        ("K2_V3delinsW", "MWLAGDERS"),
        ("K2_V3dup", "MKVKVLAGDERS"),
        ("R9A, del 1-3", "LAGDEAS"),
        ("K2A/R9A", "MAVLAGDEAS"),
        ("p.[Lys2Ala;Arg9Ala]", "MAVLAGDEAS"),
    ],
)
def test_edits(line, expected):
    assert apply_edits(WILD, line)[0] == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("K4T", "residue 4 is L, not K"),
        ("V2T", "leave out the first Met"),
        ("del 5-11", "from 1 to 10"),
        ("del 5-3", "from 1 to 10"),
        ("K2T del 1-3", "overlap"),
        ("p.Lys2ThrfsTer5", "needs the DNA"),
        ("K2", "Cannot read"),
    ],
)
def test_faulty_edits(line, message):
    with pytest.raises(InputError, match=message):
        apply_edits(WILD, line)


def test_residues_are_traced_to_the_wild_type():
    assert apply_edits(WILD, "del 2-7 + E8_R9insW + S10A")[1] == [0, 7, -1, 8, 9]
    assert origins_in(WILD, "MKDERS") == [0, 1, 6, 7, 8, 9]
    assert origins_in(WILD, "VLAGDE") == [2, 3, 4, 5, 6, 7]
