"""Where today's Swiss-Prot and GO are published."""

import os
from typing import NamedTuple

_UNIPROT = "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete"


class Download(NamedTuple):
    file: str
    holds: str
    rough_size: str
    variable: str
    default_url: str

    @property
    def url(self) -> str:
        return os.environ.get(self.variable) or self.default_url


SWISSPROT = Download(
    "uniprot_sprot.dat.gz",
    "Swiss-Prot",
    "700 MB",
    "GOTLM_SWISSPROT_URL",
    f"{_UNIPROT}/uniprot_sprot.dat.gz",
)
ONTOLOGY = Download(
    "go-basic.obo",
    "The Gene Ontology",
    "30 MB",
    "GOTLM_OBO_URL",
    "https://purl.obolibrary.org/obo/go/go-basic.obo",
)
SUBCELL = Download(
    "subcell.txt",
    "UniProt's location names",
    "0.3 MB",
    "GOTLM_SUBCELL_URL",
    f"{_UNIPROT}/docs/subcell.txt",
)
DOWNLOADS = (SUBCELL, ONTOLOGY, SWISSPROT)
"""The small ones first, so that a wrong address shows at once."""
