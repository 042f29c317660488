"""The Gene Ontology, from an OBO file."""

import re
from collections import defaultdict
from pathlib import Path

from gotlm_core.errors import InputError
from gotlm_core.reference.ontology import Ontology, Term
from gotlm_core.reference.source_files import pieces

_ASPECTS = {"cellular_component": "C", "molecular_function": "F", "biological_process": "P"}
_FIELD = re.compile(r"^(id|name|namespace|is_obsolete): *(.*\S)", re.MULTILINE)
_LINK = re.compile(r"^(is_a:|relationship: part_of|alt_id:|replaced_by:) +(GO:\d+)", re.MULTILINE)


def read_obo(path: Path) -> tuple[Ontology, str]:
    """The ontology, and its name with its date if the file gives one."""
    stanzas = pieces(path, "\n[")
    released = re.search(r"^data-version:.*(\d{4}-\d\d)-\d\d", next(stanzas), re.MULTILINE)
    terms, retired = [], defaultdict(list)
    for stanza in stanzas:
        fields = dict(_FIELD.findall(stanza))
        if not (stanza.startswith("Term]") and (go_id := fields.get("id", "")).startswith("GO:")):
            continue
        parents = []
        for relation, other in _LINK.findall(stanza):
            if relation == "alt_id:":
                retired[other].append(go_id)
            elif relation == "replaced_by:":
                retired[go_id].append(other)
            else:
                parents.append(other)
        aspect = _ASPECTS.get(fields.get("namespace", ""))
        if aspect and fields.get("is_obsolete") != "true":
            terms.append(Term(go_id, fields.get("name", go_id), aspect, parents))
    if not terms:
        raise InputError(f"{path} has no GO terms. It should be an OBO file, such as go-basic.obo.")

    def successors(go_id: str) -> list[str]:
        """A replacement may itself have been replaced."""
        found = list(retired[go_id])
        for each in found:
            found += [new for new in retired.get(each, ()) if new not in found]
        return sorted(set(found))

    ontology = Ontology.from_terms(terms, {go_id: successors(go_id) for go_id in retired})
    return ontology, f"Gene Ontology {released[1]}" if released else "Gene Ontology"
