"""`gotlm reference update` at Swiss-Prot's size: `python -m benchmarks.update_at_scale SCRATCH`.

The bundled reference's proteins, and mutants of them, become a flat file that is served on
loopback. Few have experimental evidence, so this measures all but a full-sized training.
"""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import numpy as np
import psutil

from gotlm_core.installed import BUNDLED_REFERENCE
from gotlm_core.reference.downloads import DOWNLOADS, ONTOLOGY, SUBCELL, SWISSPROT
from gotlm_core.reference.locations import standard_locations
from gotlm_core.reference.ontology import ASPECTS
from gotlm_core.reference.store import Reference

ENTRIES, LABELLED, HUMAN = 570_000, 400, 20_000
RESULT = Path(__file__).with_name("results") / "update_at_scale.json"
PLACES = {name: [*place.go_exact, *place.go][0] for name, place in standard_locations().items()}
# Lines that the reader must pass over, as it does most of a real entry.
CITATIONS = "RN   [1]\nRA   Author A., Author B., Author C., Author D., Author E.;\n" * 35
FEATURES = 'FT   HELIX           10..20\nFT                   /evidence="ECO:0007829"\n' * 35


def _obo(reference: Reference) -> Iterator[str]:
    yield "format-version: 1.2\n"
    for term in reference.ontology.table.to_pylist():
        namespace = ASPECTS[term["aspect"]].lower().replace(" ", "_")
        yield f"\n[Term]\nid: {term['id']}\nname: {term['name']}\nnamespace: {namespace}\n"
        yield from (f"is_a: {reference.ontology.ids[parent]}\n" for parent in term["parents"])


def _entries(reference: Reference) -> Iterator[str]:
    rng, terms = random.Random(0), reference.term_matrix(np.arange(len(reference)))
    go_lines = [f"DR   GO; {go_id}; C:term; IEA:Test.\n" for go_id in reference.ontology.ids]
    place_of = {reference.ontology.resolve(go_id)[0]: name for name, go_id in PLACES.items()}
    labelled = 0
    for number in range(ENTRIES):
        entry = number if number < len(reference) else rng.randrange(len(reference))
        sequence = reference.sequence(entry)
        if number != entry:
            cut = rng.randrange(len(sequence))
            sequence = sequence[:cut] + "".join(rng.choices("ADEGKLSV", k=4)) + sequence[cut + 4 :]
        own = terms.indices[terms.indptr[entry] : terms.indptr[entry + 1]].tolist()
        places = [place_of[term] for term in own if term in place_of]
        is_labelled = bool(places) and labelled < LABELLED * number / ENTRIES
        labelled += is_labelled
        evidence = "ECO:0000269|PubMed:1" if is_labelled else "ECO:0000250"
        is_human = number % (ENTRIES // HUMAN) == 0
        yield "".join(
            [
                f"ID   P{number}_TEST   Reviewed;   {len(sequence)} AA.\n",
                f"AC   A{number:06}; B{number:06};\nDT   28-JAN-2026, entry version 1.\n",
                f"DE   RecName: Full=Generated protein {number};\nGN   Name=GEN{number};\n",
                "OS   Homo sapiens (Human).\n" if is_human else f"OS   Species {number % 14000}.\n",
                "OC   Eukaryota.\n" if is_labelled or number % 3 == 0 else "OC   Bacteria.\n",
                CITATIONS,
                *(f"CC   -!- SUBCELLULAR LOCATION: {name} {{{evidence}}}.\n" for name in places),
                f"DR   Ensembl; ENST{number}.1; ENSP{number}.1; ENSG{number}.1.\n" * is_human,
                *(go_lines[term] for term in own),
                FEATURES,
                f"SQ   SEQUENCE   {len(sequence)} AA;\n",
                *(f"     {sequence[at : at + 60]}\n" for at in range(0, len(sequence), 60)),
                "//\n",
            ]
        )


def generate(folder: Path) -> None:
    folder.mkdir(parents=True)
    reference = Reference(BUNDLED_REFERENCE)
    (folder / ONTOLOGY.file).write_text("".join(_obo(reference)), "utf-8")
    vocabulary = (f"ID   {name}.\nGO   {go_id}; term\n//\n" for name, go_id in PLACES.items())
    (folder / SUBCELL.file).write_text("".join(vocabulary))
    with gzip.open(folder / SWISSPROT.file, "wt", compresslevel=1) as flat_file:
        flat_file.writelines(_entries(reference))


def main(scratch: Path) -> None:
    served = scratch / "served"
    if not served.exists():
        generate(served)
    handler = partial(SimpleHTTPRequestHandler, directory=str(served))
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        settings = {each.variable: f"{address}/{each.file}" for each in DOWNLOADS}
        settings |= {"no_proxy": "127.0.0.1", "GOTLM_DATA": str(scratch / "data")}
        settings |= {"GOTLM_CACHE": str(scratch / "cache")}
        command = [sys.executable, "-m", "gotlm_core", "reference", "update"]
        start, peak, cpu = time.monotonic(), 0, 0.0
        update = psutil.Popen(command, env=os.environ | settings)
        while update.status() != psutil.STATUS_ZOMBIE:
            peak, cpu = max(peak, update.memory_info().rss), sum(update.cpu_times()[:2])
            time.sleep(0.1)
        server.shutdown()
    if update.wait():
        raise subprocess.CalledProcessError(update.returncode, command)
    figures = {
        "entries": ENTRIES,
        "experimental_labels": LABELLED,
        "wall_seconds": round(time.monotonic() - start),
        "cpu_seconds": round(cpu),
        "peak_memory_gb": round(peak / 1e9, 2),
    }
    RESULT.write_text(json.dumps(figures, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
