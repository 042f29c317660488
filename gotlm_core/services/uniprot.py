"""Sequences from UniProt's REST service, for identifiers that the reference lacks."""

import csv
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import requests

from gotlm_core.errors import ServiceError
from gotlm_core.inputs.identifiers import KINDS, Identifier
from gotlm_core.progress import Progress, silent
from gotlm_core.services.http import TIMEOUT, retrying_session, service_faults

ADDRESS_VARIABLE, ADDRESS = "GOTLM_UNIPROT_URL", "https://rest.uniprot.org"
BATCH = 50
"""The service's cap on OR clauses."""
MAX_PAGES = 20
_FIELDS = {
    "accession": "Entry",
    "gene_primary": "Gene Names (primary)",
    "organism_name": "Organism",
    "sequence": "Sequence",
}
_BY_ACCESSION = ("accession", "isoform")
_QUERIES = {
    "symbol": 'gene_exact:"{}" AND organism_id:9606 AND reviewed:true',
    "entry name": "id:{}",
    "ensembl": "xref:{}",
    "refseq": "xref:{}",
}


class Entry(NamedTuple):
    accession: str
    gene: str
    organism: str
    sequence: str


def can_look_up(identifier: Identifier) -> bool:
    """Only a key that wholly matches its kind's pattern is ever put into a query."""
    kind, key = identifier.kind, identifier.key
    return kind in (*_BY_ACCESSION, *_QUERIES) and bool(KINDS[kind].fullmatch(key))


def look_up(
    identifiers: Iterable[Identifier], progress: Progress = silent
) -> dict[str, list[Entry]]:
    """The entries of each identifier's key. An accession or isoform is matched exactly."""
    kinds = {each.key: each.kind for each in identifiers if can_look_up(each)}
    accessions = [key for key, kind in kinds.items() if kind in _BY_ACCESSION]
    found: dict[str, list[Entry]] = {}
    stage = "Asking UniProt"
    with retrying_session() as session, service_faults("UniProt"):
        for first in range(0, len(accessions), BATCH):
            progress(stage, len(found), len(kinds))
            batch = accessions[first : first + BATCH]
            query = " OR ".join(f"accession:{key}" for key in batch)
            entries = {e.accession: e for e in _search(session, query, includeIsoform="true")}
            found |= {key: [entries[key]] if key in entries else [] for key in batch}
        for key, kind in kinds.items():
            if key not in found:
                progress(stage, len(found), len(kinds))
                found[key] = list(_search(session, _QUERIES[kind].format(key)))
    return found


def _search(session: requests.Session, query: str, **more: str) -> Iterator[Entry]:
    address = (os.environ.get(ADDRESS_VARIABLE) or ADDRESS).rstrip("/")
    asked = {"query": query, "format": "tsv", "fields": ",".join(_FIELDS), "size": "500"} | more
    reply = session.get(f"{address}/uniprotkb/search", params=asked, timeout=TIMEOUT)
    for _ in range(MAX_PAGES):
        reply.raise_for_status()
        rows = csv.DictReader(reply.text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        if rows.fieldnames and not set(_FIELDS.values()) <= set(rows.fieldnames):
            break
        # A deleted or merged entry comes without a sequence.
        yield from (Entry(*(r[title] for title in _FIELDS.values())) for r in rows if r["Sequence"])
        if "next" not in reply.links:
            return
        if not (following := reply.links["next"]["url"]).startswith(f"{address}/"):
            break
        reply = session.get(following, timeout=TIMEOUT)
    raise ServiceError("UniProt's answer is not the table that was asked for. Try again later.")
