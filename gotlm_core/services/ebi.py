"""GO terms from EBI: InterPro's ready matches, then InterProScan for sequences it has not seen."""

import hashlib
import json
import os
import re
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from gotlm_core.errors import InputError, RowsSkipped, ServiceError
from gotlm_core.files import atomic_path
from gotlm_core.inputs.annotated import MD5, SuppliedTerm, inferred_terms, sequence_md5
from gotlm_core.inputs.external2go import read_external2go
from gotlm_core.inputs.interproscan import WRONG_SHAPE, json_match
from gotlm_core.inputs.records import Record
from gotlm_core.inputs.sources import Source
from gotlm_core.paths import cache_folder
from gotlm_core.progress import Progress, silent
from gotlm_core.services import ebi_jobs
from gotlm_core.services.http import TIMEOUT, download, retrying_session, service_faults

ADDRESSES = {
    "GOTLM_MATCHES_URL": "https://www.ebi.ac.uk/interpro/matches/api",
    "GOTLM_IPRSCAN_URL": "https://www.ebi.ac.uk/Tools/services/rest/iprscan5",
    "GOTLM_INTERPRO2GO_URL": "https://ftp.ebi.ac.uk/pub/databases/interpro/releases/latest/interpro2go",
}
"""The environment variables that set each address, and their defaults."""
HASHES_PER_REQUEST = 100


class EbiTerms:
    """Only MD5s leave the machine, unless `email` is given: then unknown sequences do too."""

    def __init__(
        self,
        *,
        email: str | None = None,
        interpro2go: Source | None = None,
        progress: Progress = silent,
    ) -> None:
        if email is not None and not re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", email):
            raise InputError(f"{email!r} is not an e-mail address. EBI asks for your real one.")
        self.email, self.progress = email, progress
        urls = [(os.environ.get(name) or url).rstrip("/") for name, url in ADDRESSES.items()]
        self._matches_url, self._jobs_url, self._mapping_url = urls
        # One server's replies never stand in for another's.
        self._folder = cache_folder() / "ebi" / hashlib.sha256(repr(urls).encode()).hexdigest()[:12]
        self._given = None if interpro2go is None else read_external2go(interpro2go, "InterPro")

    @cached_property
    def _go_ids(self) -> dict[str, list[str]]:
        if self._given:
            return self._given
        path = download(self._mapping_url, self._folder / "interpro2go", self.progress)
        try:
            return read_external2go(path, "InterPro")
        except InputError as error:
            path.unlink()
            raise ServiceError(
                f"{self._mapping_url} did not give interpro2go. Name a copy with --interpro2go."
            ) from error

    def _path(self, md5: str) -> Path:
        return self._folder / md5[:2] / f"{md5}.json"

    def _cached(self, md5: str) -> list[SuppliedTerm] | None:
        mapping = self._go_ids
        try:
            terms = [
                term
                for signature, name, entry, go_ids in json.loads(self._path(md5).read_bytes())
                for term in inferred_terms(
                    [*go_ids, *mapping.get(entry, ())], "InterPro at EBI", signature, name
                )
            ]
        except (OSError, ValueError, TypeError):
            return None
        return list(dict.fromkeys(terms))

    def _keep(self, reply: Any) -> None:
        """Cache the matches of a reply from either service. It lists them in any order."""
        try:
            found = {
                result["md5"].lower(): [json_match(match) for match in result["matches"]]
                for result in reply["results"]
                if result.get("found", True) and MD5.fullmatch(result["md5"])
            }
        except WRONG_SHAPE as error:
            raise ServiceError(
                "EBI's reply has a form that this version does not know. Update gotlm, or run "
                "InterProScan yourself and give its output as annotations."
            ) from error
        for md5, matches in found.items():
            self._path(md5).parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(self._path(md5)) as scratch:
                scratch.write_text(json.dumps(matches))

    def _look_up(self, md5s: Sequence[str]) -> None:
        with retrying_session() as session, service_faults("InterPro's Matches API"):
            for first in range(0, len(md5s), HASHES_PER_REQUEST):
                self.progress("Asking InterPro", first, len(md5s))
                body = {"md5": list(md5s[first : first + HASHES_PER_REQUEST])}
                reply = session.post(f"{self._matches_url}/matches", json=body, timeout=TIMEOUT)
                reply.raise_for_status()
                self._keep(reply.json())

    def __call__(self, records: Sequence[Record]) -> list[list[SuppliedTerm]]:
        usable = {sequence_md5(record.sequence): record for record in records if not record.problem}

        def missing() -> dict[str, str]:
            return {md5: r.sequence for md5, r in usable.items() if self._cached(md5) is None}

        self._look_up(list(missing()))
        if self.email and (unknown := missing()):
            self._folder.mkdir(parents=True, exist_ok=True)
            jobs = ebi_jobs.scan(self._jobs_url, self.email, unknown, self._folder, self.progress)
            for reply in jobs:
                self._keep(reply)
        if unknown := missing():
            remedy = "Try again later" if self.email else "Add --email to have them scanned there"
            warnings.warn(
                f"EBI has no result for {len(unknown):,} of {len(usable):,} sequences, such as "
                f"{usable[next(iter(unknown))].id}. {remedy}.",
                RowsSkipped,
                stacklevel=2,
            )
        return [self._cached(sequence_md5(record.sequence)) or [] for record in records]
