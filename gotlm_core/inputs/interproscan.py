"""InterProScan's JSON, XML and GFF3, of versions 5 and 6."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from Bio.SeqIO.FastaIO import SimpleFastaParser

from gotlm_core.errors import InputError
from gotlm_core.inputs.annotated import (
    GO_ID,
    Annotated,
    Skip,
    SuppliedTerm,
    inferred_terms,
    sequence_md5,
)
from gotlm_core.inputs.annotation_tables import INTERPROSCAN, is_comment

WRONG_SHAPE = (AttributeError, KeyError, TypeError)
"""What walking through JSON of an unexpected shape raises."""

_SPACE = re.compile(r"\s*")


def _statements(
    ids: Sequence[str], terms: list[SuppliedTerm], md5: str | None, sequence: str | None
) -> list[Annotated]:
    sequence = "".join((sequence or "").split())
    md5 = sequence_md5(sequence) if sequence else (md5 or "").lower()
    return [Annotated(id, terms, md5) for id in ids or ([""] if md5 else [])]


def json_match(match: Mapping[str, Any]) -> tuple[str, str, str, list[str]]:
    """A match's signature, its description, its InterPro entry and its GO ids."""
    signature = match["signature"]
    entry = signature.get("entry") or {}
    description = signature.get("description") or entry.get("description") or signature.get("name")
    # PANTHER's terms belong to the match, and all others to the entry.
    go_ids = [str(term["id"]) for part in (entry, match) for term in part.get("goXRefs") or ()]
    return signature["accession"], description or "", entry.get("accession") or "", go_ids


def _json_results(text: str) -> Iterator[Any]:
    """The results of one document, or of one document per line."""
    place, decoder = 0, json.JSONDecoder()
    while (space := _SPACE.match(text, place)) and space.end() < len(text):
        try:
            document, place = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"The JSON is cut short or damaged ({error}). Copy it again."
            ) from None
        results = document.get("results") if isinstance(document, dict) else document
        yield from results if isinstance(results, list) else ()


def _json_protein(protein: Mapping[str, Any]) -> list[Annotated]:
    terms = [
        term
        for signature, description, _, go_ids in map(json_match, protein["matches"])
        for term in inferred_terms(go_ids, INTERPROSCAN, signature, description)
    ]
    ids = [str(xref["id"]) for xref in protein.get("xref") or ()]
    return _statements(ids, terms, protein.get("md5"), protein.get("sequence"))


def read_json(text: TextIO, skip: Skip) -> Iterator[Annotated]:
    for number, result in enumerate(_json_results(text.read()), 1):
        try:
            frames = result.get("openReadingFrames")  # of a nucleotide sequence
            for protein in [result] if frames is None else [frame["protein"] for frame in frames]:
                yield from _json_protein(protein)
        except WRONG_SHAPE:
            skip(f"result {number}")


def _xml_protein(protein: Element) -> list[Annotated]:
    terms = []
    for match in protein.iterfind("matches/*"):
        signature = next((each.attrib for each in match.iter("signature")), {})
        description = signature.get("desc") or signature.get("name")
        go_ids = [each.attrib["id"] for each in match.iter("go-xref") if each.get("id")]
        terms += inferred_terms(go_ids, INTERPROSCAN, signature.get("ac"), description)
    ids = [xref.attrib["id"] for xref in protein.iterfind("xref") if xref.get("id")]
    md5 = next((each.get("md5") for each in protein.iterfind("sequence")), None)
    return _statements(ids, terms, md5, protein.findtext("sequence"))


def read_xml(text: TextIO, skip: Skip) -> list[Annotated]:
    parser, builder = expat.ParserCreate(), TreeBuilder()
    found: list[Annotated] = []

    def end(tag: str) -> None:
        element = builder.end(tag)
        if tag == "protein":
            if not (statements := _xml_protein(element)):
                skip(f"the protein that ends on line {parser.CurrentLineNumber}")
            found.extend(statements)
            element.clear()

    def refuse_doctype(*_: object) -> None:
        # Entities can be declared only there, and may expand without bound or name local files.
        raise InputError(
            "The XML has a DOCTYPE, which InterProScan never writes. Use its own file."
        )

    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = builder.start, end
    parser.CharacterDataHandler = builder.data
    try:
        while block := text.read(2**20):
            parser.Parse(block)
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise InputError(f"The XML is cut short or damaged ({error}). Copy it again.") from None
    return found


def _gff_attributes(cell: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in cell.strip().split(";"))
    return {key: unquote(value) for key, _, value in pairs}


def read_gff3(lines: Iterable[str], skip: Skip) -> Iterator[Annotated]:
    """Version 5 gives each protein's MD5; version 6 its length, and perhaps its sequence."""
    lines = iter(lines)
    md5s: dict[str, str] = {}
    lengths: dict[str, int] = {}
    features = []
    for number, line in enumerate(lines, 1):
        if line.startswith("##FASTA"):
            break
        if region := re.match(r"##sequence-region\s+(\S+)\s+1\s+(\d{1,9})\s*$", line):
            lengths[unquote(region[1])] = int(region[2])
        if is_comment(line):
            continue
        if len(cells := line.split("\t", 8)) < 9:
            skip(f"line {number}")
            continue
        id, fields = unquote(cells[0]), _gff_attributes(cells[8])
        if cells[2] == "polypeptide" and "md5" in fields:
            md5s[id] = md5s[fields.get("ID", id)] = fields["md5"]
        signature, name = fields.get("Name"), fields.get("signature_desc")
        if "Alias" in fields:
            signature, name = fields["Alias"], signature
        go_ids = GO_ID.findall(fields.get("Ontology_term", ""))
        target = fields.get("Target", "").partition(" ")[0]  # one of a DNA sequence's proteins
        features.append((id, target, inferred_terms(go_ids, INTERPROSCAN, signature, name)))
    for title, sequence in SimpleFastaParser(lines):
        md5s.setdefault(title.partition(" ")[0], sequence_md5(sequence))
    for id, target, terms in features:
        yield Annotated(id, terms, md5s.get(target) or md5s.get(id, ""), lengths.get(id, 0))
