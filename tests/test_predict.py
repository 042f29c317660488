import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from Bio import SeqIO
from scipy.special import expit

import gotlm_core
from gotlm_core.cli import main
from gotlm_core.errors import InputError
from gotlm_core.inputs.records import Record
from gotlm_core.options import Options
from gotlm_core.pipeline import open_predictor
from gotlm_core.report.explanation import Explanation
from gotlm_core.report.table import csv_text, with_calls
from tests import tiny

pytestmark = pytest.mark.usefixtures("tiny_lab")
RELATIVES = "".join(f">{n}\n{tiny.relative(name)}\n" for n, name in enumerate(tiny.LOCATIONS))


def test_new_relatives_get_their_families_locations():
    table = gotlm_core.predict(RELATIVES)
    assert table["locations"].tolist() == list(tiny.LOCATIONS)
    assert set(table["reliability"]) == {"close homolog"}
    assert set(table["basis"]) == {"homologs only"}
    assert table["best_homolog"][0] == tiny.accession("Nucleus")
    assert not table["known"].any()


def test_a_known_protein_shows_its_annotation_until_treated_as_novel():
    known = gotlm_core.predict(tiny.founder("Nucleus")).iloc[0]
    assert (known["reliability"], known["identity"]) == ("known", 100)
    assert known["annotation_evidence"] == f"Nucleus: experimental ({tiny.NEW_SOURCE})"
    novel = gotlm_core.predict(tiny.founder("Nucleus"), novel=True).iloc[0]
    assert (novel["known"], novel["annotated_locations"]) == (False, "")
    assert novel["best_homolog"] == tiny.accession("Nucleus", member=1)


def test_a_ceiling_hides_close_homologs():
    assert 45 < gotlm_core.predict(tiny.founder("Nucleus"), max_identity=60)["identity"][0] <= 60


def test_a_training_protein_treated_as_novel_is_scored_by_the_model_that_never_saw_it():
    model = open_predictor().model
    table = gotlm_core.predict(tiny.labelled_text(), novel=True)
    scored = table[[f"p_{name}" for name in model.locations]]
    np.testing.assert_allclose(scored, model.validation.probabilities, atol=1e-3)


def test_without_a_homolog_there_is_no_call():
    row = gotlm_core.predict(tiny.random_sequence(200, "orphan")).iloc[0]
    assert (row["status"], row["locations"]) == ("no usable homolog", "")
    assert row.filter(like="p_").isna().all()


def test_an_animal_has_no_plastid():
    row = gotlm_core.predict(tiny.relative("Plastid"), organism="animal", threshold=0).iloc[0]
    assert row["p_Plastid"] == 0
    assert "Plastid" not in row["locations"]
    row = gotlm_core.predict(tiny.relative("Plastid"), organism="animal").iloc[0]
    assert row["uncertain"]
    assert "annotated as plastid" in row["notes"]


def test_every_record_keeps_its_row():
    good = tiny.relative("Nucleus")
    table = gotlm_core.predict(f">a\n{good}\n>a\n{good}\n>b\n>c\nMKVLA*GIVGLLK\n>d\n{'ACGT' * 30}")
    assert table["id"].tolist() == ["a", "a", "b", "c", "d"]
    assert [status[:8] for status in table["status"]] == [
        "ok",
        "ok",
        "empty se",
        "internal",
        "DNA or R",
    ]


def test_a_result_depends_on_nothing_but_the_protein():
    together = gotlm_core.predict(RELATIVES, threads=2)
    alone = [gotlm_core.predict(r, threads=1) for r in SeqIO.parse(io.StringIO(RELATIVES), "fasta")]
    pd.testing.assert_frame_equal(together, pd.concat(alone, ignore_index=True), check_exact=True)


def test_calls_follow_the_threshold_most_probable_first():
    model = open_predictor().model
    scores = gotlm_core.predict(RELATIVES).head(1)
    scores[[f"p_{name}" for name in model.locations]] = 0.0
    factor = dict(zip(model.locations, model.factors, strict=True))
    scores[["p_Nucleus", "p_Cytoplasm"]] = 0.3, 0.2
    low = min(0.3 / factor["Nucleus"], 0.2 / factor["Cytoplasm"]) - 0.01
    assert with_calls(scores, model, min(low, 1))["locations"][0] == "Nucleus;Cytoplasm"
    scores[["p_Nucleus", "p_Cytoplasm"]] = 0.002, 0.001
    row = with_calls(scores, model, 1).iloc[0]
    assert (row["locations"], row["uncertain"], row["threshold"]) == ("Nucleus", True, 1)


@pytest.mark.parametrize(
    "option", [{"threshold": 40}, {"max_identity": 0.3}, {"organism": "x"}, {"threads": 0}]
)
def test_a_senseless_option_is_refused(option):
    with pytest.raises(InputError):
        gotlm_core.predict(RELATIVES, **option)


def test_a_formula_in_a_header_stays_text_in_the_csv():
    table = pd.DataFrame({"=h": ["=cmd|x", "@a", " +b", "-1.5", "a=b"], "n": [-1, 2, 3, 4, 5]})
    assert csv_text(table) == "'=h,n\n'=cmd|x,-1\n'@a,2\n' +b,3\n-1.5,4\na=b,5\n"


def test_the_parts_of_an_explanation_add_up_to_the_probability():
    record = Record("q", tiny.relative("Mitochondrion"))
    why = Explanation(open_predictor(), record, Options())
    for location, total in why.contributions.sum().items():
        assert expit(total) == pytest.approx(why.row[f"p_{location}"], abs=1e-4)
    terms, proteins = why.influences("Mitochondrion")
    assert "mitochondrion" in terms["name"].tolist()
    assert set(proteins["locations"]) == {"Mitochondrion"}
    assert set(why.homologs(["Mitochondrion"])["verdict"]) == {"convergent"}
    assert set(why.homologs(["Nucleus"])["verdict"]) == {"divergent"}
    term = why.terms().set_index("go_id").loc[tiny.MITOCHONDRION]
    assert term["support"] == pytest.approx(1)
    assert term["experimental_in"] == tiny.accession("Mitochondrion")
    assert "4 of 4 homologs" in why.sentence("Mitochondrion")


def test_the_command_gives_the_api_s_table(tmp_path, capsys):
    (fasta := tmp_path / "in.fasta").write_text(RELATIVES)
    assert main(["predict", str(fasta)]) == 0
    assert capsys.readouterr().out == csv_text(gotlm_core.predict(fasta))


def test_unusable_input_exits_with_2_and_keeps_an_earlier_result(tmp_path, capsys):
    (fasta := tmp_path / "in.fasta").write_bytes(b"%PDF-1.7\n")
    (output := tmp_path / "out.csv").write_text("earlier")
    assert main(["predict", str(fasta), "-o", str(output)]) == 2
    assert "PDF" in capsys.readouterr().err
    assert output.read_text() == "earlier"


def test_help_loads_no_numerical_library_and_the_core_no_streamlit():
    code = (
        "import sys, gotlm_core.cli as cli; cli.build_parser(); assert 'numpy' not in sys.modules;"
        "import gotlm_core.api; assert 'streamlit' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
