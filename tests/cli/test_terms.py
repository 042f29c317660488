import json

import pytest

import gotlm_core
from gotlm_core.cli import main
from gotlm_core.errors import InputError
from gotlm_core.features.supplied import SuppliedTerm
from gotlm_core.features.term_sources import term_source
from gotlm_core.inputs.records import Record
from tests import tiny

AS_IN_THE_PAPER = ["--method", "go-tlm", "--case", "pessimistic", "--homologs", "0"]
ORPHAN = f">orphan\n{tiny.random_sequence(150, 'orphan')}\n"


def gaf(id, location):
    return "".join(f"DB\t{id}\t\t\t{go}\tREF\tIEA\n" for go in tiny.LOCATIONS[location])


@pytest.fixture
def files(tiny_lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = tiny.labelled_text(3)
    rows = [line.split("\t")[:2] for line in table.splitlines()[1:]]
    (tmp_path / "set.tsv").write_text(table)
    (tmp_path / "set.gaf").write_text("".join(gaf(*row) for row in rows))
    (tmp_path / "orphan.fasta").write_text(ORPHAN)


def test_a_model_of_supplied_terms_follows_the_terms_it_is_given(files, capsys):
    assert main(["train", "set.tsv", "-o", "m", "--annotations", "set.gaf", *AS_IN_THE_PAPER]) == 0
    for location in ("Nucleus", "Extracellular"):
        table = gotlm_core.predict(ORPHAN, model="m", annotations=gaf("orphan", location))
        assert table["locations"][0].startswith(location)
    assert main(["predict", "set.tsv", "--model", "m", "--annotations", "set.gaf"]) == 0
    assert "supplied terms" in capsys.readouterr().out


def test_supplied_terms_are_evaluated(files, capsys):
    assert (
        main(["evaluate", "set.tsv", "--json", "--annotations", "set.gaf", *AS_IN_THE_PAPER]) == 0
    )
    assert json.loads(capsys.readouterr().out)["locative_accuracy"] > 0.9


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("train set.tsv -o m --annotations set.gaf", "go-tlm"),
        ("evaluate set.tsv --annotations set.gaf", "go-tlm"),
        ("predict orphan.fasta --annotations set.gaf", "No protein of the input is in set.gaf"),
        ("predict orphan.fasta --pfam Pfam-A.hmm", "--pfam2go"),
        ("predict orphan.fasta --email me@example.org", "Add --ebi"),
    ],
)
def test_terms_that_would_have_no_effect_are_refused(files, capsys, command, remedy):
    assert main(command.split()) == 2
    output = capsys.readouterr()
    assert remedy in output.err and not output.out


def test_the_python_interface_refuses_them_too(files):
    with pytest.raises(InputError, match="no kernels"):
        gotlm_core.train("set.tsv", annotations="set.gaf")
    with pytest.raises(InputError, match="No protein"):
        gotlm_core.evaluate("set.tsv", method="go-tlm", annotations=gaf("other", "Nucleus"))


def test_several_sources_add_up():
    own = SuppliedTerm(tiny.CILIUM, "my notebook")
    source = term_source([gaf("p", "Nucleus"), lambda records: [[own, own] for _ in records]])
    (terms,) = source([Record("p", "MKV")])
    assert [term.go_id for term in terms] == [*tiny.LOCATIONS["Nucleus"], tiny.CILIUM]
