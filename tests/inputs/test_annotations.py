import gzip
import hashlib
import json

import pytest

from gotlm_core.errors import InputError, RowsSkipped
from gotlm_core.inputs.annotations import read_annotations
from gotlm_core.inputs.external2go import read_external2go
from gotlm_core.inputs.gaf import parse_gaf_row
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sequences import read_sequences
from tests.shared_files import shared_file

SEQUENCE, OTHER = "MKVLAAGIVGLLLAQW", "MSTNPKPQRKTKRNTNRRPQD"
MD5 = hashlib.md5(SEQUENCE.encode()).hexdigest()
NUCLEUS, KINASE = "GO:0005634", "GO:0004672"
ENTRY = {"accession": "IPR000719", "goXRefs": [{"id": KINASE}]}
SIGNATURE = {"accession": "PF00069", "description": "Kinase", "entry": ENTRY}
PROTEIN = {
    "md5": MD5,
    "xref": [{"id": "p1"}],
    "matches": [
        {"signature": {"accession": "Coil", "entry": None}},
        {"signature": SIGNATURE, "goXRefs": [{"id": NUCLEUS}]},
    ],
}


def tsv(id="p1", md5=MD5, go=f"{KINASE}|{NUCLEUS}"):
    return f"{id}\t{md5}\t16\tPfam\tPF00069\tKinase\t1\t9\t1E-9\tT\t01-01-2025\tIPR1\tKin\t{go}\n"


def gaf(id="P04637", symbol="TP53", qualifier="located_in", go=NUCLEUS, code="IDA", synonyms=""):
    cells = ["UniProtKB", id, symbol, qualifier, go, "PMID:1", code, "", "C", "", synonyms]
    return "\t".join([*cells, "protein", "taxon:9606|taxon:1", "20200101", "UniProt"]) + "\n"


def go_ids(text, id="p1", sequence=SEQUENCE):
    return {term.go_id for term in read_annotations(text)([Record(id, sequence)])[0]}


INTERPROSCAN = {
    "tsv 5": tsv(),
    "tsv 6": tsv(md5=MD5.upper(), go=f"{KINASE}(InterPro)|{NUCLEUS}(InterPro,PANTHER)\t-"),
    "tsv with a header": "accession\tmd5\n" + tsv(),
    "saved by a spreadsheet": tsv().replace("\t", ";"),
    "json": json.dumps({"results": [PROTEIN]}, indent=1),
    "json lines": '{"results": []}\n' + json.dumps({"results": [PROTEIN]}),
    "json of DNA": json.dumps({"results": [{"openReadingFrames": [{"protein": PROTEIN}]}]}),
    "xml": f"""<?xml version="1.0"?><protein-matches xmlns="urn:x"><protein>
        <sequence>{SEQUENCE}</sequence><xref id="p1"/><matches><panther-match>
        <signature ac="PF00069" desc="Kinase"><entry><go-xref id="{KINASE}"/></entry></signature>
        <go-xref id="{NUCLEUS}"/></panther-match></matches></protein></protein-matches>""",
    "gff3 5": f"##gff-version 3\np1\t.\tpolypeptide\t1\t16\t.\t+\t.\tID=p1;md5={MD5}\n"
    "p1\tPfam\tprotein_match\t1\t9\t.\t+\t.\tName=PF00069;signature_desc=Kinase;"
    f'Ontology_term="{KINASE}","{NUCLEUS}"\n##FASTA\n>p1\n{SEQUENCE}\n',
    "gff3 6": "##gff-version 3.1.26\n##sequence-region p1 1 16\np1\tPfam\tpolypeptide_domain\t1\t9"
    f"\t.\t.\t.\tName=Kinase;Alias=PF00069;Ontology_term={KINASE},{NUCLEUS}\n",
}


@pytest.mark.parametrize("form", INTERPROSCAN)
def test_every_form_of_interproscan_output_gives_the_same_terms(form):
    source = read_annotations(gzip.compress(INTERPROSCAN[form].encode()))
    same, changed = source([Record("p1", SEQUENCE), Record("p1", OTHER)])
    assert same == [(go, "InterProScan: PF00069 Kinase", "IEA") for go in (KINASE, NUCLEUS)]
    assert changed == []


def test_a_renamed_protein_scanned_with_its_stop_is_found():
    assert go_ids(tsv(md5=hashlib.md5(f"{SEQUENCE}*".encode()).hexdigest()), "renamed")


def test_a_sequence_edited_since_the_scan_is_named():
    source = read_annotations(tsv())
    with pytest.raises(InputError, match="other sequences than those given for p1"):
        source.check([Record("p1", OTHER)])
    with pytest.warns(RowsSkipped, match="other sequences"):
        source.check([Record("p1", OTHER), Record("p2", SEQUENCE)])


def test_a_file_about_other_proteins_shows_both_sides_ids():
    with pytest.raises(InputError, match="names P04637, and the input has mine"):
        read_annotations(gaf()).check([Record("mine", SEQUENCE)])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tsv(go="-"), "--goterms"),
        (gaf(code="ND"), "NOT or an ND"),
        (f">p1\n{SEQUENCE}\n", "Give InterProScan output"),
        ("", "Give InterProScan output"),
        (INTERPROSCAN["json"][:-9], "cut short"),
        (INTERPROSCAN["xml"][:-9], "cut short"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DOCTYPE"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_annotations(content.encode())


@pytest.mark.parametrize(
    "text",
    [
        tsv("p0", "0" * 32) + 'cut\t"short\n' + tsv(),
        json.dumps({"results": [{"matches": 3}, PROTEIN]}),
        INTERPROSCAN["gff3 6"] + "cut\tshort\n",
    ],
)
def test_one_bad_row_does_not_stop_the_rest(text):
    with pytest.warns(RowsSkipped, match=r"(line|result) \d"):
        assert go_ids(text) == {KINASE, NUCLEUS}


def test_not_and_nd_are_no_annotations():
    text = gaf() + gaf(qualifier="NOT|enables", go=KINASE) + gaf(go="GO:0008150", code="ND")
    assert go_ids("!gaf-version: 2.2\n" + text, "P04637") == {NUCLEUS}
    assert parse_gaf_row(gaf().split("\t")).taxon == "9606"


@pytest.mark.parametrize("id", ["sp|P04637|P53_HUMAN", "UniProtKB:P04637", "TP53", "LFS1"])
def test_a_gaf_protein_is_found_by_its_other_names(id):
    assert go_ids(gaf(synonyms="LFS1|p53"), id) == {NUCLEUS}


def test_a_name_that_two_proteins_share_gets_no_terms():
    text = gaf(synonyms="p53") + gaf("P02340", "Trp53", code="ND", synonyms="p53")
    assert not go_ids(text, "p53")
    with pytest.raises(InputError, match="several proteins named p53"):
        read_annotations(text).check([Record("p53", SEQUENCE)])


def test_eggnog_output_is_read_with_or_without_its_header():
    row = (
        f"sp|P04637|P53\t9606.E1\t1e-50\t1 200.0\t-\t-\tK\tsee GO:0000001\t-\t{KINASE},{NUCLEUS}\n"
    )
    for heading in ("", "## emapper-2.1\n#query\tseed_ortholog\n"):
        assert go_ids(heading + row, "P04637") == {KINASE, NUCLEUS}


def test_the_wrong_mapping_file_is_refused():
    with pytest.raises(InputError, match="Give the file pfam2go"):
        read_external2go(f"InterPro:IPR1 A > GO:nucleus ; {NUCLEUS}\n", "Pfam")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name",
    [
        "interproscan/ips5.63_webservice.json",
        "interproscan/ips5_convert_mode.xml",
        "interproscan/ips5_go_plain.tsv",
        "interproscan/ips5_go_suffix_2.tsv.gz",
        "gaf/goa_yeast_old.gaf",
        "eggnog/eggnog7.emapper.annotations",
        "eggnog/v2.emapper.annotations",
    ],
)
def test_real_files_are_read_whole(name):
    assert read_annotations(shared_file(f"formats/{name}")).has_terms


def test_a_real_runs_tsv_and_gff3_agree():
    folder = shared_file("formats/interproscan")
    records = list(read_sequences(folder / "ips6_test_input.faa"))
    by_md5, by_id = (
        [{term.go_id for term in terms} for terms in read_annotations(folder / name)(records)]
        for name in ("ips6alpha.tsv", "ips6alpha.gff3")
    )
    pairs = [(a, b) for a, b in zip(by_md5, by_id, strict=True) if b]
    assert len(pairs) > 100
    assert all(a == b for a, b in pairs)
