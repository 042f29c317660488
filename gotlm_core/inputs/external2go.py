"""GO's mapping files, such as pfam2go and interpro2go."""

import re

from gotlm_core.errors import InputError
from gotlm_core.inputs.sources import Source, open_text


def read_external2go(source: Source, database: str) -> dict[str, list[str]]:
    """The GO ids of each accession of `database`, which is "Pfam" or "InterPro"."""
    row = re.compile(rf"{re.escape(database)}:(\S+) .*; (GO:\d{{7}})\s*")
    mapping: dict[str, list[str]] = {}
    with open_text(source) as text:
        for found in filter(None, map(row.fullmatch, text)):
            mapping.setdefault(found[1], []).append(found[2])
    if not mapping:
        raise InputError(
            f"The mapping has no line like '{database}:... > GO:... ; GO:0005634'. "
            f"Give the file {database.lower()}2go."
        )
    return mapping
