import json
from urllib.parse import parse_qs

import pytest

from gotlm_core.errors import InputError, RowsSkipped, ServiceError
from gotlm_core.inputs.annotated import sequence_md5
from gotlm_core.inputs.records import Record
from gotlm_core.services import ebi_jobs
from gotlm_core.services.ebi import ADDRESSES, EbiTerms
from tests import tiny
from tests.services.loopback import serving
from tests.shared_files import shared_file

KNOWN, NEW = (Record(name, tiny.random_sequence(40, name)) for name in ("known", "new"))
MATCH = {"signature": {"accession": "PF1", "name": "Toy", "entry": {"accession": "IPR1"}}}
TERMS = [(tiny.NUCLEUS, "InterPro at EBI: PF1 Toy", "IEA")]
JOB, EMAIL = "iprscan5-R20260626-231923-0712-31578623-p1m", "me@example.org"


class Ebi:
    def __init__(self):
        self.asked, self.next_replies = [], {}

    def bodies(self, path):
        return [body for asked, body in self.asked if asked == path]

    def __call__(self, path, headers, body):
        self.asked.append((path, body))
        if self.next_replies.get(path):
            status, text = self.next_replies[path].pop(0)
            return status, {}, text
        if path == "/matches":
            known = sequence_md5(KNOWN.sequence)
            results = [
                {"md5": md5.upper(), "found": md5 == known, "matches": [MATCH] * (md5 == known)}
                for md5 in reversed(json.loads(body)["md5"])
            ]
            return 200, {}, json.dumps({"results": results})
        scanned = {"results": [{"md5": sequence_md5(NEW.sequence), "matches": [MATCH]}]}
        replies = {
            "/interpro2go": f"InterPro:IPR1 Toy > GO:nucleus ; {tiny.NUCLEUS}\n",
            "/run": JOB,
            f"/status/{JOB}": "FINISHED",
            f"/result/{JOB}/json": json.dumps(scanned),
        }
        return 200, {}, replies[path]


@pytest.fixture
def ebi(tmp_path, monkeypatch):
    with serving(mock := Ebi()) as url, tiny.own_cache(tmp_path), monkeypatch.context() as patch:
        for name in ADDRESSES:
            patch.setenv(name, f"{url}/interpro2go" if "2GO" in name else url)
        patch.setattr(ebi_jobs, "POLL_SECONDS", 0)
        yield mock


def test_known_and_new_sequences_get_terms_and_a_second_run_asks_nothing(ebi):
    ebi.next_replies = {"/matches": [(503, "")], f"/status/{JOB}": [(200, "RUNNING")]}
    assert EbiTerms(email=EMAIL)([KNOWN, NEW, KNOWN]) == [TERMS] * 3
    (form,) = map(parse_qs, ebi.bodies("/run"))
    assert form["goterms"] == ["true"] and form["sequence"][0].split()[1:] == [NEW.sequence]
    ebi.asked.clear()
    assert EbiTerms()([NEW, KNOWN]) == [TERMS] * 2
    assert not ebi.asked


def test_without_an_address_only_hashes_are_sent_a_hundred_at_a_time(ebi):
    records = [Record(f"r{n}", tiny.random_sequence(30, n)) for n in range(150)]
    with pytest.warns(RowsSkipped, match="150 of 151.*--email"):
        assert EbiTerms()([*records, KNOWN]) == [[]] * 150 + [TERMS]
    assert [len(json.loads(body)["md5"]) for body in ebi.bodies("/matches")] == [100, 51]
    assert not ebi.bodies("/run")


@pytest.mark.parametrize("status", [200, 400, 503])
def test_a_refused_job_gives_the_reason_and_is_not_sent_again(ebi, status):
    ebi.next_replies["/run"] = [(status, "<error><description>Bad email</description></error>")]
    with pytest.raises(ServiceError, match="Bad email"):
        EbiTerms(email=EMAIL)([NEW])
    assert len(ebi.bodies("/run")) == 1


@pytest.mark.parametrize(
    ("path", "replies", "cause"),
    [
        ("/matches", [(503, "")] * 6, "503"),
        ("/matches", [(200, "<html>")], "JSON"),
        ("/matches", [(200, "[1]")], "does not know"),
        ("/interpro2go", [(200, "<html>")], "--interpro2go"),
        (f"/status/{JOB}", [(200, "FAILURE")], "FAILURE"),
        (f"/result/{JOB}/json", [(500, "")] * 6, "500"),
    ],
)
def test_after_a_fault_the_next_run_goes_on_with_the_same_job(ebi, path, replies, cause):
    ebi.next_replies[path] = list(replies)
    with pytest.raises(ServiceError, match=cause):
        EbiTerms(email=EMAIL)([NEW])
    assert EbiTerms(email=EMAIL)([NEW]) == [TERMS]
    assert len(ebi.bodies("/run")) == 1


def test_a_mistyped_address_is_caught_before_any_request(ebi):
    with pytest.raises(InputError, match="e-mail"):
        EbiTerms(email="me")


def test_a_real_job_result_is_understood(ebi):
    text = shared_file("formats/interproscan/ips5.63_webservice.json").read_text()
    ebi.next_replies[f"/result/{JOB}/json"] = [(200, text)]
    source = EbiTerms(email=EMAIL, interpro2go=shared_file("formats/external2go/interpro2go"))
    (terms,) = source([Record("p", json.loads(text)["results"][0]["sequence"])])
    assert "GO:0016491" in {term.go_id for term in terms}
    assert not ebi.bodies("/interpro2go")
