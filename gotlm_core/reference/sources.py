"""The two kinds of files from which users build a reference."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from gotlm_core.installed import open_reference
from gotlm_core.progress import Progress
from gotlm_core.reference.lab_files import read_lab_files
from gotlm_core.reference.obo import read_obo
from gotlm_core.reference.ontology import Ontology
from gotlm_core.reference.subcell import read_subcell
from gotlm_core.reference.swissprot import FlatFile
from gotlm_core.reference.writer import write_reference


def _ontology(obo: Path | None, progress: Progress) -> tuple[Ontology, str]:
    if obo is not None:
        return read_obo(obo)
    in_use = open_reference(progress=progress)
    names = (name for name in in_use.manifest.sources if name.startswith("Gene Ontology"))
    return in_use.ontology, next(names, "Gene Ontology")


@dataclass(frozen=True)
class SwissProtFiles:
    swissprot: Path
    obo: Path | None = None
    """By default, the ontology of the reference in use."""
    subcell: Path | None = None
    """Without it, there are no curated locations."""

    def write(self, folder: Path, progress: Progress) -> None:
        ontology, ontology_name = _ontology(self.obo, progress)
        vocabulary = read_subcell(self.subcell) if self.subcell else {}
        file = FlatFile(self.swissprot, vocabulary, progress)
        proteins = list(file)  # the title needs the date, which only the whole file tells
        title = f"Swiss-Prot {file.month}"
        write_reference(
            proteins,
            ontology,
            folder,
            title=title,
            date=file.month,
            sources=[title, ontology_name],
            level=3,
            progress=progress,
        )


@dataclass(frozen=True)
class LabFiles:
    fasta: Path
    gaf: Path
    obo: Path | None = None

    def write(self, folder: Path, progress: Progress) -> None:
        ontology, ontology_name = _ontology(self.obo, progress)
        write_reference(
            read_lab_files(self.fasta, self.gaf, progress),
            ontology,
            folder,
            title=f"{self.fasta.name} with {self.gaf.name}",
            date=f"{date.today():%Y-%m}",
            sources=[self.fasta.name, self.gaf.name, ontology_name],
            progress=progress,
        )
