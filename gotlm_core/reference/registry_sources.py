"""The bundled reference's sources: three Debian packages, unpacked under one root."""

import sqlite3
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from gotlm_core.errors import InputError
from gotlm_core.progress import Progress, silent
from gotlm_core.reference.ontology import Ontology, Term
from gotlm_core.reference.proteins import Annotation, Protein
from gotlm_core.reference.writer import write_reference

SWISSPROT = "usr/share/metastudent-data/dataset_201401"
ONTOLOGY = "usr/lib/R/site-library/GO.db/extdata/GO.sqlite"
HUMAN = "usr/lib/R/site-library/org.Hs.eg.db/extdata/org.Hs.eg.sqlite"
SWISSPROT_SOURCE = "Swiss-Prot 2014-01"
HUMAN_SOURCE = "Human GO annotations 2022-09"
ASPECT_CODES = {"CC": "C", "MF": "F", "BP": "P"}
HUMAN_ALIASES = [
    ("symbol", "gene_info", "symbol"),
    ("synonym", "alias", "alias_symbol"),
    ("ensembl", "ensembl", "ensembl_id"),
    ("ensembl", "ensembl_prot", "prot_id"),
    ("ensembl", "ensembl_trans", "trans_id"),
    ("refseq", "refseq", "accession"),
]


def _select(database: Path, query: str) -> list[tuple]:
    with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute(query).fetchall()


def _read_ontology(root: Path) -> Ontology:
    database = root / ONTOLOGY
    rows = _select(database, "select _id, go_id, term, ontology from go_term")
    live = {key: go_id for key, go_id, _, aspect in rows if aspect in ASPECT_CODES}
    parents = defaultdict(list)
    for aspect in ASPECT_CODES:
        query = f"select * from go_{aspect}_parents where relationship_type in ('isa', 'part of')"
        for child, parent, _ in _select(database, query):
            parents[child].append(live.get(parent, ""))
    merged = _select(database, "select secondary, _id from go_synonym where like_go_id")
    retired = {old: [live[key]] for old, key in merged}

    # GO.db names no replacement for an obsolete term; its nearest live 2014 ancestors stay true.
    old_parents = defaultdict(list)
    for line in (root / SWISSPROT / "goGraph.txt").read_text().splitlines():
        parent, child, _, relation = line.split("\t")
        if relation == "is_a":
            old_parents[child].append(parent)
    live_ids = set(live.values())

    def stand_ins(go_id: str) -> list[str]:
        if go_id in live_ids:
            return [go_id]
        if go_id not in retired:
            found = {new for old in old_parents.get(go_id, ()) for new in stand_ins(old)}
            retired[go_id] = sorted(found)
        return retired[go_id]

    for go_id in old_parents:
        stand_ins(go_id)
    terms = (
        Term(go_id, name, ASPECT_CODES[aspect], parents[key])
        for key, go_id, name, aspect in rows
        if key in live
    )
    return Ontology.from_terms(terms, retired)


def _dump(database: Path) -> Iterator[str]:
    command = ["blastdbcmd", "-db", database.name, "-entry", "all", "-outfmt", "%t %s"]
    done = subprocess.run(command, cwd=database.parent, capture_output=True, text=True, check=True)
    yield from done.stdout.splitlines()


def _read_swissprot(root: Path) -> dict[str, Protein]:
    proteins: dict[str, Protein] = {}
    for aspect in ("CCO", "MFO", "BPO"):
        for line in _dump(root / SWISSPROT / aspect / "goasp.fasta"):
            title, sequence = line.split()
            accession, go_ids = title.split("|")
            protein = proteins.setdefault(accession, Protein(accession, sequence))
            for go_id, records in Counter(go_ids.split(",")).items():
                protein.annotations.append(Annotation(go_id, "", SWISSPROT_SOURCE, records))
    return proteins


def _add_human(root: Path, proteins: dict[str, Protein]) -> None:
    def per_protein(table: str, columns: str) -> Iterator[tuple[Protein, list[str]]]:
        query = f"select uniprot_id, {columns} from uniprot join {table} using (_id) order by _id"
        for accession, *values in _select(root / HUMAN, query):
            if accession in proteins:
                yield proteins[accession], values

    for protein, (symbol, name) in per_protein("gene_info", "symbol, gene_name"):
        protein.gene, protein.name = protein.gene or symbol, protein.name or name
        protein.organism, protein.domain = "Homo sapiens", "Eukaryota"
    for aspect in ASPECT_CODES:
        for protein, (go_id, evidence) in per_protein(f"go_{aspect}", "go_id, evidence"):
            if evidence != "ND":  # "no data" annotates the root
                protein.annotations.append(Annotation(go_id, evidence, HUMAN_SOURCE))
    for kind, table, column in HUMAN_ALIASES:
        for protein, (alias,) in per_protein(table, column):
            protein.aliases.append((kind, alias))


def build_bundled_reference(root: Path, folder: Path, progress: Progress = silent) -> None:
    for part in (SWISSPROT, ONTOLOGY, HUMAN):
        if not (root / part).exists():
            raise InputError(f"{root / part} is missing. docs/data.md lists the packages.")
    proteins = _read_swissprot(root)
    _add_human(root, proteins)
    write_reference(
        proteins.values(),
        _read_ontology(root),
        folder,
        title="Swiss-Prot 2014-01 with human annotations of 2022-09",
        date="2014-01",
        sources=[SWISSPROT_SOURCE, HUMAN_SOURCE, "Gene Ontology 2022-07"],
        level=19,
        progress=progress,
    )
