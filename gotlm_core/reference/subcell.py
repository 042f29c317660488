"""Swiss-Prot's curated locations, as GO annotations, through the vocabulary in subcell.txt."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from gotlm_core.errors import InputError
from gotlm_core.reference.locations import name_key
from gotlm_core.reference.proteins import CURATED_SOURCE, Annotation
from gotlm_core.reference.source_files import pieces

Vocabulary = Mapping[str, Sequence[str]]
"""GO ids by a location's `name_key`."""

_EXPERIMENT = "ECO:0000269"
# The nearest GO evidence codes, strongest first. The words are those of releases before 2015.
_CODES = {
    _EXPERIMENT: "EXP",
    "ECO:0000305": "IC",
    "(Probable)": "IC",
    "ECO:0000303": "NAS",
    "ECO:0000250": "ISS",
    "(By similarity)": "ISS",
    "ECO:0000255": "ISM",
    "(Potential)": "ISM",
    "ECO:": "IEA",
}
_ABOUT_A_PART = re.compile(r"\[|[^{]*:")  # "[Isoform 2]: ...", once without the brackets
_STATEMENT = re.compile(r"([^.;{(]+)(\{[^}]*\}|\([^)]*\))?")


def read_subcell(path: Path) -> Vocabulary:
    """A location that has no GO term of its own takes its parents'. A host's are left out."""
    entries = {}
    for entry in pieces(path, "\n//"):
        if name := re.search(r"^ID   (?!Host\b)(.+)", entry, re.MULTILINE):
            entries[name_key(name[1])] = entry

    def values(key: str, code: str) -> list[str]:
        return re.findall(rf"^{code}   ([^;\n]+)", entries.get(key, ""), re.MULTILINE)

    def terms(key: str, seen: tuple[str, ...] = ()) -> list[str]:
        parents = [] if key in seen else map(name_key, values(key, "H[IP]"))
        return values(key, "GO") or sorted({t for p in parents for t in terms(p, (*seen, key))})

    vocabulary = {
        name: terms(key) for key in entries for name in (key, name_key("".join(values(key, "SL"))))
    }
    if not any(vocabulary.values()):
        raise InputError(f"{path} maps no location to GO. It should be UniProt's subcell.txt.")
    return vocabulary


def curated_locations(comment: str, vocabulary: Vocabulary) -> Iterator[Annotation]:
    """Those of one SUBCELLULAR LOCATION comment; none if it is about an isoform or a chain."""
    comment = comment.partition("Note=")[0].strip()
    if _ABOUT_A_PART.match(comment):
        return
    for name, support in _STATEMENT.findall(comment):
        if key := name_key(name):
            code = next((code for mark, code in _CODES.items() if mark in support), "")
            for go_id in vocabulary.get(key, ()):
                yield Annotation(go_id, code, CURATED_SOURCE, support.count(_EXPERIMENT) or 1)
