"""`gotlm reference`: describe, export, update or build the proteins that are searched."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

from gotlm_core.cli.console import note, progress_bars
from gotlm_core.cli.output import check_outputs, open_output, write_output
from gotlm_core.errors import InputError


def register(commands: _SubParsersAction) -> None:
    summary = "describe, export, update or build the annotated proteins that are searched"
    parser = commands.add_parser("reference", help=summary, description=summary.capitalize())
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")

    actions.add_parser("info", help="show the date, sources and size").set_defaults(run=_info)

    export = actions.add_parser("export", help="write every distinct sequence as FASTA")
    export.add_argument(
        "-o", "--output", type=Path, metavar="FILE.fasta", help="default: standard output"
    )
    export.set_defaults(run=_export)

    actions.add_parser("list", help="show those on this machine").set_defaults(run=_list)
    use = actions.add_parser("use", help="switch to another one, with its default model")
    use.add_argument("name", metavar="ID|bundled", help="as `list` shows it")
    use.set_defaults(run=_use)

    update = actions.add_parser(
        "update",
        help="download today's Swiss-Prot and GO, retrain, and switch",
        description="Download today's Swiss-Prot and GO (about 730 MB), build a reference, train "
        "its default model, and switch to both. It takes an hour or two. If it stops, run it "
        "again: it goes on from what is done.",
    )
    update.set_defaults(run=_update)

    build = actions.add_parser(
        "build",
        help="the same from files of your own",
        description="Build a reference from local files, train its default model, and switch to "
        "both. Files may be gzipped.",
    )
    source = build.add_mutually_exclusive_group(required=True)
    for group, option, meaning in (
        (source, "--swissprot", "a UniProt flat file, such as uniprot_sprot.dat.gz"),
        (source, "--fasta", "your own proteins"),
        (build, "--gaf", "with --fasta: their GO annotations"),
        (build, "--subcell", "with --swissprot: UniProt's subcell.txt, for curated locations"),
        (build, "--obo", "the Gene Ontology (default: that of the reference in use)"),
    ):
        group.add_argument(option, type=Path, metavar="FILE", help=meaning)
    source.add_argument(
        "--debian-root",
        type=Path,
        metavar="DIR",
        help="the bundled reference's Debian packages, unpacked (docs/data.md); needs -o",
    )
    build.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="only write the reference, to this new folder: no training and no switch",
    )
    build.set_defaults(run=_build)
    for action in (update, build):
        action.add_argument(
            "--labels",
            metavar="TABLE|bundled",
            help="train on this labelled table, or on the bundled model's proteins (default: the "
            "new reference's experimental locations)",
        )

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
    from gotlm_core.installed import open_reference

    check_outputs([options.output], [])
    with progress_bars() as progress:
        reference = open_reference(progress=progress)
    with open_output(options.output) as fasta:
        fasta.writelines(map(str.encode, reference.fasta_records()))
    if options.output:
        note(f"Wrote {len(reference):,} sequences to {options.output}.")


def _labels(options: Namespace) -> None:
    from gotlm_core.installed import open_reference
    from gotlm_core.reference.labels import registry_training_set

    check_outputs([options.output], [options.scl2205])
    labelled = registry_training_set(open_reference(), options.scl2205)
    write_output(options.output, labelled.as_tsv())
    note(f"Wrote {len(labelled.records):,} proteins to {options.output}.")


def _list(options: Namespace) -> None:
    from gotlm_core.installed import list_references

    for each in list_references():
        facts = each.manifest and f"{each.manifest.title}; {each.manifest.proteins:,} proteins"
        print(f"{each.name:<18}{'in use' if each.in_use else '':<8}{facts or each.problem}")


def _use(options: Namespace) -> None:
    from gotlm_core.installed import use_reference

    use_reference(options.name)
    _info(options)


def _switched(folder: Path) -> None:
    _describe(folder)
    note("It is now in use, with its own default model. `gotlm reference list` shows the earlier")
    note("ones, and `gotlm reference use` goes back.")


def _check_files(options: Namespace) -> None:
    """A slip would otherwise come to light only after the sources have been read."""
    for name in ("swissprot", "fasta", "gaf", "subcell", "obo", "labels"):
        given = getattr(options, name, None)
        if given not in (None, "bundled") and not Path(given).is_file():
            raise InputError(f"Cannot read {given}: no such file.")


def _update(options: Namespace) -> None:
    _check_files(options)
    from gotlm_core.reference.update import update

    with progress_bars() as progress:
        folder = update(options.labels, progress)
    _switched(folder)


def _build(options: Namespace) -> None:
    if bool(options.fasta) != bool(options.gaf):
        raise InputError("--fasta and --gaf go together: the proteins, and their GO annotations.")
    if options.subcell and not options.swissprot:
        raise InputError("--subcell goes with --swissprot.")
    if options.output and options.labels:
        raise InputError("With -o nothing is trained. Leave out either -o or --labels.")
    if options.output and options.output.exists():
        raise InputError(f"{options.output} exists already. Name a new folder for the reference.")
    _check_files(options)
    (_build_bundled if options.debian_root else _build_own)(options)


def _build_own(options: Namespace) -> None:
    from gotlm_core.reference.install import Sources, install
    from gotlm_core.reference.sources import LabFiles, SwissProtFiles

    sources: Sources
    if options.fasta:
        sources = LabFiles(options.fasta, options.gaf, options.obo)
    else:
        sources = SwissProtFiles(options.swissprot, options.obo, options.subcell)
        if not options.subcell:
            note("Without --subcell, Swiss-Prot's curated locations are left out.")
    if options.output:
        with progress_bars() as progress:
            sources.write(options.output, progress)
        _describe(options.output)
        return
    with progress_bars() as progress:
        folder = install(sources, options.labels, progress)
    _switched(folder)


def _build_bundled(options: Namespace) -> None:
    from shutil import which

    from gotlm_core.reference.registry_sources import build_bundled_reference

    if not options.output:
        raise InputError("--debian-root needs -o, a new folder for the reference.")
    if not which("blastdbcmd"):
        raise InputError("Building needs blastdbcmd. On Debian or Ubuntu, install ncbi-blast+.")
    with progress_bars() as progress:
        build_bundled_reference(options.debian_root, options.output, progress)
    _describe(options.output)
