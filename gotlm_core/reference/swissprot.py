"""Proteins from a UniProt flat file.

Nine tenths of the file are citations and features, so each field is found by a string search and
the rest is never looked at. Biopython's reader would build objects for all of it.
"""

import re
import sys
from collections.abc import Iterator
from datetime import date
from functools import cache, lru_cache
from pathlib import Path

from gotlm_core.errors import InputError
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.proteins import FRAGMENT, Annotation, Protein
from gotlm_core.reference.source_files import pieces
from gotlm_core.reference.subcell import Vocabulary, curated_locations

SOURCE = "Swiss-Prot"
DOMAINS = ("Eukaryota", "Bacteria", "Archaea", "Viruses")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_EVIDENCE = re.compile(r" ?\{[^}]*\}")
_NAME = re.compile(r"Full=(.+?);(?: |$)")
_GENE = re.compile(r"(Name|Synonyms|OrderedLocusNames|ORFNames)=(.+?);(?: |$)")  # as in PIP2;1
_SPECIES = re.compile(r"[^(]*(\((strain|isolate) [^()]*\))?")  # without the common names
_GO = re.compile(r"\nDR   GO; (GO:\d+); .*; ([A-Z]+)")
_LOCATION = re.compile(r"\nCC   -!- SUBCELLULAR LOCATION:(.*(?:\nCC       .*)*)")
_CROSS_REFERENCE = re.compile(r"\nDR   (Ensembl|RefSeq); (.*)")
_GENE_PRODUCT_ID = re.compile(r"ENS[GTP]\d+|[A-Z]{2}_\d+")
_DISPLAYED = re.compile(r"IsoId=([^;]+);(?:\nCC)? +Sequence=Displayed")
_SEQUENCE = re.compile(r"\nSQ   SEQUENCE +(\d{1,9}) AA.*")
_RUNS = {code: re.compile(rf"(?:\n{code}   .*)+") for code in ("AC", "DT", "DE", "GN", "OS", "OC")}


def _field(entry: str, code: str) -> str:
    """The lines of this code, joined."""
    start = f"\n{code}   "
    run = _RUNS[code].match(entry, max(entry.find(start), 0))
    return run[0].replace(start, " ").strip() if run else ""


@cache
def _organism(line: str) -> str:
    species = _SPECIES.match(line)
    return species[0].rstrip(" .") if species else line


@lru_cache(2**18)
def _annotation(go_id: str, evidence: str) -> Annotation:
    """Millions of annotations share a few objects."""
    return Annotation(go_id, evidence, SOURCE)


def _human_aliases(entry: str, genes: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for kind, names in genes:
        if kind in ("Name", "Synonyms"):
            for name in names.split(","):
                yield "symbol" if kind == "Name" else "synonym", name.strip()
    displayed = "".join(_DISPLAYED.findall(entry)).split(", ")
    for database, line in _CROSS_REFERENCE.findall(entry):
        ids, _, isoform = line.partition(" [")
        # Another isoform's transcript must not lead to this sequence. Its gene may.
        is_this_sequence = not isoform or isoform.rstrip("]") in displayed
        for alias in _GENE_PRODUCT_ID.findall(ids):
            if is_this_sequence or alias.startswith("ENSG"):
                yield database.lower(), alias


def _protein(entry: str, vocabulary: Vocabulary) -> Protein | None:
    accessions = _field(entry, "AC").replace(";", " ").split()
    header = _SEQUENCE.match(entry, max(entry.rfind("\nSQ   "), 0))
    if not (accessions and header):
        return None
    sequence = entry[header.end() :].replace(" ", "").replace("\n", "").upper()
    if len(sequence) != int(header[1]) or not sequence.encode().isalpha():
        return None
    description = _EVIDENCE.sub("", _field(entry, "DE"))
    name = _NAME.search(description)
    genes = _GENE.findall(_EVIDENCE.sub("", _field(entry, "GN")))
    domain = _field(entry, "OC").partition(";")[0].rstrip(".")
    protein = Protein(
        accessions[0],
        sequence,
        (name[1] if name else "") + FRAGMENT * ("Fragment" in description.partition("Flags:")[2]),
        genes[0][1].partition(",")[0] if genes else "",
        _organism(_field(entry, "OS")),
        sys.intern(domain) if domain in DOMAINS else "",
        [_annotation(*found) for found in _GO.findall(entry) if found[1] != "ND"],
        [("accession", secondary) for secondary in accessions[1:]],
    )
    for comment in _LOCATION.findall(entry):
        protein.annotations += curated_locations(comment.replace("\nCC      ", ""), vocabulary)
    if protein.organism == "Homo sapiens":
        protein.aliases += _human_aliases(entry, genes)
    return protein


class FlatFile:
    """Iterate for the proteins. Afterwards `month` is that of the newest entry: the release's."""

    def __init__(self, path: Path, vocabulary: Vocabulary, progress: Progress = silent) -> None:
        self.path, self.vocabulary, self.progress = path, vocabulary, progress
        self._dates: set[str] = set()

    def __iter__(self) -> Iterator[Protein]:
        for number, entry in enumerate(pieces(self.path, "\n//", self.progress), 1):
            if protein := _protein(entry, self.vocabulary):
                self._dates.add(_field(entry, "DT").rpartition(", entry version")[0][-8:])
                yield protein
            elif entry.strip() or number == 1:
                raise InputError(
                    f"Entry {number:,} of {self.path} is cut short, or is not in UniProt's flat "
                    "format. The file should be a whole uniprot_sprot.dat.gz, or like it."
                )

    @property
    def month(self) -> str:
        known = [text for text in self._dates if text[:3] in _MONTHS and text[4:].isdecimal()]
        months = (f"{text[4:]}-{_MONTHS.index(text[:3]) + 1:02}" for text in known)
        return max(months, default=f"{date.today():%Y-%m}")
