"""`gotlm reference`: describe, export or build the annotated proteins that are searched."""

import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path

from gotlm_core.cli.console import note, progress_bars
from gotlm_core.errors import InputError


def register(commands: _SubParsersAction) -> None:
    summary = "describe, export or build the annotated proteins that are searched"
    parser = commands.add_parser("reference", help=summary, description=summary.capitalize())
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")

    actions.add_parser("info", help="show the date, sources and size").set_defaults(run=_info)

    export = actions.add_parser("export", help="write every distinct sequence as FASTA")
    export.add_argument(
        "-o", "--output", type=Path, metavar="FILE.fasta", help="default: standard output"
    )
    export.set_defaults(run=_export)

    build = actions.add_parser("build", help="build a reference folder from its sources")
    build.add_argument(
        "--debian-root",
        type=Path,
        required=True,
        metavar="DIR",
        help="where the three Debian packages of docs/data.md are unpacked",
    )
    build.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new folder"
    )
    build.set_defaults(run=_build)

    labels = actions.add_parser("labels", help="write the bundled model's training table")
    labels.add_argument("scl2205", type=Path, metavar="ARCHIVE", help="p-scldata's .tar.gz")
    labels.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.tsv")
    labels.set_defaults(run=_labels)


def _describe(folder: Path) -> None:
    from gotlm_core.reference.manifest import read_manifest

    manifest = read_manifest(folder)
    facts = {
        "Reference": manifest.title,
        "Id": manifest.id,
        "Date": manifest.date,
        "Sources": "; ".join(manifest.sources),
        "Proteins": f"{manifest.proteins:,}",
        "Distinct sequences": f"{manifest.entries:,}",
        "Residues": f"{manifest.residues:,}",
        "GO annotations": f"{manifest.annotations:,}",
        "GO terms": f"{manifest.terms:,}",
        "Folder": folder,
    }
    for name, value in facts.items():
        print(f"{name:<20}{value}")


def _info(options: Namespace) -> None:
    from gotlm_core.installed import reference_folder

    _describe(reference_folder())


def _export(options: Namespace) -> None:
    from gotlm_core.files import atomic_path
    from gotlm_core.installed import open_reference

    output = options.output
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(f"Cannot write {output}. Name a file in a folder that exists.")
    with progress_bars() as progress:
        reference = open_reference(progress=progress)
    if output is None:
        sys.stdout.writelines(reference.fasta_records())
        return
    with atomic_path(output) as scratch, scratch.open("w", encoding="utf-8", newline="") as fasta:
        fasta.writelines(reference.fasta_records())
    note(f"Wrote {len(reference):,} sequences to {output}.")


def _labels(options: Namespace) -> None:
    from gotlm_core.files import atomic_path
    from gotlm_core.installed import open_reference
    from gotlm_core.reference.labels import registry_training_set

    labelled = registry_training_set(open_reference(), options.scl2205)
    with atomic_path(options.output) as scratch:
        scratch.write_bytes(labelled.as_tsv().encode())
    note(f"Wrote {len(labelled.records):,} proteins to {options.output}.")


def _build(options: Namespace) -> None:
    from shutil import which

    from gotlm_core.reference.registry_sources import build_bundled_reference

    # Both would otherwise come to light only after the sources have been read.
    if options.output.exists():
        raise InputError(f"{options.output} exists already. Name a new folder for the reference.")
    if not which("blastdbcmd"):
        raise InputError("Building needs blastdbcmd. On Debian or Ubuntu, install ncbi-blast+.")
    with progress_bars() as progress:
        build_bundled_reference(options.debian_root, options.output, progress)
    _describe(options.output)
