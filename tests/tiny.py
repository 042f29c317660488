"""A reference small enough to build in a test: seeded random families with real GO ids.

reference = tiny.open_tiny(tmp_path)
query = tiny.relative("Nucleus")    # not in the reference, but close to a nuclear family
"""

import os
import random
from unittest import mock

from gotlm_core.homology.scoring import AMINO_ACIDS
from gotlm_core.homology.search import Searcher
from gotlm_core.reference.ontology import Ontology, Term
from gotlm_core.reference.proteins import Annotation, Protein
from gotlm_core.reference.store import Reference
from gotlm_core.reference.writer import write_reference

COMPONENT, FUNCTION, PROCESS = "GO:0005575", "GO:0003674", "GO:0008150"
NUCLEUS, NUCLEOLUS, CYTOPLASM, CYTOSOL = "GO:0005634", "GO:0005730", "GO:0005737", "GO:0005829"
MITOCHONDRION, PLASTID, MEMBRANE = "GO:0005739", "GO:0009536", "GO:0005886"
EXTRACELLULAR, EXOSOME, CILIUM = "GO:0005576", "GO:0070062", "GO:0005929"
MERGED_INTO_MEMBRANE = "GO:0005904"
OLD_SOURCE, NEW_SOURCE = "Swiss-Prot 2014-01", "Human GO annotations 2022-09"

TERMS = [
    Term(COMPONENT, "cellular_component", "C"),
    Term(NUCLEUS, "nucleus", "C", [COMPONENT]),
    Term(NUCLEOLUS, "nucleolus", "C", [NUCLEUS]),
    Term(CYTOPLASM, "cytoplasm", "C", [COMPONENT]),
    Term(CYTOSOL, "cytosol", "C", [CYTOPLASM]),
    Term(MITOCHONDRION, "mitochondrion", "C", [CYTOPLASM]),
    Term(PLASTID, "plastid", "C", [CYTOPLASM]),
    Term(MEMBRANE, "plasma membrane", "C", [COMPONENT]),
    Term(EXTRACELLULAR, "extracellular region", "C", [COMPONENT]),
    Term("GO:0043230", "extracellular organelle", "C", [EXTRACELLULAR]),
    Term(EXOSOME, "extracellular exosome", "C", ["GO:0043230"]),
    Term(CILIUM, "cilium", "C", [COMPONENT]),
    Term(FUNCTION, "molecular_function", "F"),
    Term("GO:0003677", "DNA binding", "F", [FUNCTION]),
    Term("GO:0016301", "kinase activity", "F", [FUNCTION]),
    Term("GO:0016491", "oxidoreductase activity", "F", [FUNCTION]),
    Term("GO:0005179", "hormone activity", "F", [FUNCTION]),
    Term("GO:0005215", "transporter activity", "F", [FUNCTION]),
    Term(PROCESS, "biological_process", "P"),
    Term("GO:0006281", "DNA repair", "P", [PROCESS]),
    Term("GO:0006096", "glycolytic process", "P", [PROCESS]),
    Term("GO:0045333", "cellular respiration", "P", [PROCESS]),
    Term("GO:0007165", "signal transduction", "P", [PROCESS]),
    Term("GO:0015979", "photosynthesis", "P", [PROCESS]),
]
LOCATIONS = {
    "Nucleus": (NUCLEUS, "GO:0003677", "GO:0006281"),
    "Cytoplasm": (CYTOSOL, "GO:0016301", "GO:0006096"),
    "Mitochondrion": (MITOCHONDRION, "GO:0016491", "GO:0045333"),
    "Extracellular": (EXTRACELLULAR, "GO:0005179", "GO:0007165"),
    "Plasma membrane": (MEMBRANE, "GO:0005215", "GO:0007165"),
    "Plastid": (PLASTID, "GO:0016491", "GO:0015979"),
}
"""Each location's component, function and process terms."""
DIVERGENCE = (0.0, 0.1, 0.3, 0.5)
"""The share of residues in which each member of a family differs from the first."""


def ontology():
    return Ontology.from_terms(TERMS, {MERGED_INTO_MEMBRANE: [MEMBRANE]})


def random_sequence(length, seed=0):
    return "M" + "".join(random.Random(f"sequence {seed}").choices(AMINO_ACIDS, k=length - 1))


def mutate(sequence, share, seed=0):
    """`sequence` with exactly this share of its residues replaced, never the first."""
    rng, letters = random.Random(f"mutant {seed}"), list(sequence)
    for place in rng.sample(range(1, len(letters)), round(share * len(letters))):
        letters[place] = rng.choice(AMINO_ACIDS.replace(letters[place], ""))
    return "".join(letters)


def protein(accession, sequence, *go_ids, evidence="", source=OLD_SOURCE, **fields):
    annotations = [Annotation(go_id, evidence, source) for go_id in go_ids]
    return Protein(accession, sequence, annotations=annotations, **fields)


def founder(location, family=0):
    """The sequence of a family's first member."""
    return random_sequence(150 + 10 * (family % 10), f"{location} {family}")


def relative(location, family=0, share=0.15, seed=0):
    """A new member of a family, which the reference does not hold."""
    return mutate(founder(location, family), share, f"relative {seed}")


def accession(location, family=0, member=0):
    return f"P{list(LOCATIONS).index(location)}{family:03}{member}"


def proteins(families=6):
    """`families` for each location. A first member is human, named, and has IDA evidence."""
    made = []
    for location, go_ids in LOCATIONS.items():
        for family in range(families):
            for member, share in enumerate(DIVERGENCE):
                key, fields = accession(location, family, member), {}
                if member == 0 and location != "Plastid":
                    fields = {
                        "evidence": "IDA",
                        "source": NEW_SOURCE,
                        "name": f"{location} protein {family}",
                        "gene": f"GENE{key[1:]}",
                        "organism": "Homo sapiens",
                        "domain": "Eukaryota",
                        "aliases": [("symbol", f"GENE{key[1:]}")],
                    }
                sequence = mutate(founder(location, family), share, key)
                made.append(protein(key, sequence, *go_ids, **fields))
    return made


def labelled_text(families=6):
    """The same proteins as a table of id, labels and sequence."""
    rows = (
        f"{p.accession}\t{list(LOCATIONS)[int(p.accession[1])]}\t{p.sequence}\n"
        for p in proteins(families)
    )
    return "".join(["id\tlabels\tsequence\n", *rows])


def write_tiny(folder, members=None):
    """Write the reference folder, from `proteins()` unless `members` are given."""
    members = proteins() if members is None else members
    sources = [OLD_SOURCE, NEW_SOURCE]
    write_reference(members, ontology(), folder, title="Tiny", date="2022-09", sources=sources)
    return folder


def own_cache(scratch):
    """Within this context, gotlm's cache is under `scratch` and not the user's."""
    return mock.patch.dict(os.environ, GOTLM_CACHE=str(scratch / "cache"))


def open_tiny(scratch, members=None):
    with own_cache(scratch):
        return Reference(write_tiny(scratch / "reference", members))


def searcher(scratch, members=None):
    with own_cache(scratch):
        return Searcher(open_tiny(scratch, members))
