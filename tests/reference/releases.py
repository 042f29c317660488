"""The tiny reference's proteins in UniProt's formats, and a loopback server for them."""

import gzip
import os
import zlib
from contextlib import contextmanager
from unittest import mock

from gotlm_core.reference.downloads import DOWNLOADS, ONTOLOGY, SUBCELL, SWISSPROT
from gotlm_core.reference.ontology import ASPECTS
from tests import tiny
from tests.services.loopback import serving


def entry(accession, sequence, *lines, organism="Homo sapiens (Human)", domain="Eukaryota"):
    rows = [
        f"ID   {accession}_TEST   Reviewed;   {len(sequence)} AA.",
        f"AC   {accession};",
        "DT   28-JAN-2026, entry version 2.",
        f"DE   RecName: Full=Protein {accession};",
        f"OS   {organism}.",
        f"OC   {domain}; Others.",
        *lines,
        f"SQ   SEQUENCE   {len(sequence)} AA;",
        f"     {sequence}",
        "//\n",
    ]
    return "\n".join(rows)


def flat_file(evidence="ECO:0000269|PubMed:1"):
    names = {terms[0]: name for name, terms in tiny.LOCATIONS.items()}
    return "".join(
        entry(
            protein.accession,
            protein.sequence,
            f"CC   -!- SUBCELLULAR LOCATION: {names[protein.annotations[0].go_id]} {{{evidence}}}.",
            *(f"DR   GO; {each.go_id}; C:term; IEA:Test." for each in protein.annotations),
        )
        for protein in tiny.proteins()
    )


def obo():
    return "data-version: releases/2026-01-23\n" + "".join(
        f"\n[Term]\nid: {term.id}\nname: {term.name}\n"
        f"namespace: {ASPECTS[term.aspect].lower().replace(' ', '_')}\n"
        + "".join(f"is_a: {parent}\n" for parent in term.parents)
        for term in tiny.TERMS
    )


def subcell():
    return "".join(
        f"ID   {name}.\nSL   {name}.\nGO   {terms[0]}; term\n//\n"
        for name, terms in tiny.LOCATIONS.items()
    )


class _Bytes(bytes):
    def encode(self):  # `serving` takes text
        return self


class Release:
    def __init__(self):
        self.files = {ONTOLOGY.file: obo().encode(), SUBCELL.file: subcell().encode()}
        self.publish(flat_file())
        self.asked = []
        """The file and first byte of each request."""
        self.breaks_at = None
        """The byte beyond which no file is sent."""

    def publish(self, text):
        self.files[SWISSPROT.file] = gzip.compress(text.encode(), 0)

    def answer(self, path, headers, _):
        if (content := self.files.get(path[1:])) is None:
            return 404, {}, ""
        tag = f'"{zlib.crc32(content)}"'
        start = int(headers["Range"][6:-1]) if headers.get("If-Range") == tag else 0
        self.asked.append((path[1:], start))
        facts = {"ETag": tag, "Content-Length": len(content) - start}
        return 206 if start else 200, facts, _Bytes(content[start : self.breaks_at])


@contextmanager
def published(home):
    """A `Release` that gotlm downloads from, on a machine with nothing added and no ESM-2."""
    release = Release()
    with serving(release.answer) as address, tiny.own_cache(home):
        settings = {each.variable: f"{address}/{each.file}" for each in DOWNLOADS}
        settings |= {"GOTLM_DATA": str(home / "data"), "GOTLM_WEIGHTS": ""}
        settings |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(home / "no weights")}
        with mock.patch.dict(os.environ, settings):
            yield release
