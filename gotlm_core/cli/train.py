"""`gotlm train`: a labelled table in, a model file out."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gotlm_core.cli.console import note, progress_bars
from gotlm_core.cli.output import check_outputs, write_output
from gotlm_core.cli.terms import add_term_options, supplied_terms, term_files
from gotlm_core.errors import InputError
from gotlm_core.options import CASES, METHODS, check_threads
from gotlm_core.progress import Progress

if TYPE_CHECKING:
    from gotlm_core.inputs.labelled import LabelledSet


def add_training_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("labelled", type=Path, metavar="LABELLED", help="a table of id, labels and sequence")
    add("--method", choices=METHODS, type=str.lower, default="default")
    add("--max-identity", type=float, default=100, metavar="P", help="hide homologs above P%%")
    add("--map", action="append", default=[], metavar="LABEL=LOCATION", help="what a label means")
    add("--no-language-model", action="store_true", help="default method: homologs alone")
    add("--without", default="", metavar="K,...", help="leave out kernels, such as go_C")
    add("--threads", type=int, metavar="N", help="default: all cores")
    add = parser.add_argument_group("the papers' methods").add_argument
    add("--case", choices=CASES, type=str.lower, default="moderate", help="who has own GO terms")
    add("--homologs", type=int, metavar="H", help="homologs whose terms are taken (default: 1)")
    add("--grid", action="store_true", help="choose H, C, gamma and folds inside the training set")
    add_term_options(parser)


def comma_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def training_options(arguments: Namespace) -> dict[str, Any]:
    check_threads(arguments.threads)
    if not all(part.strip() for pair in arguments.map for part in pair.rpartition("=")):
        raise InputError("--map takes LABEL=LOCATION, such as --map 'Periplasm=GO:0042597'.")
    names = ("method", "case", "max_identity", "homologs", "grid", "threads")
    return {name: getattr(arguments, name) for name in names} | {
        "language_model": not arguments.no_language_model,
        "without": tuple(comma_list(arguments.without)),
        "location_map": dict(pair.rsplit("=", 1) for pair in arguments.map),
    }


def register(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("train", help="train a model on labelled proteins")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--title", help="the model's name in the app (default: the table's)")
    add_training_options(parser)
    parser.set_defaults(run=run)


def _reviewed(path: Path, options: dict[str, Any], progress: Progress) -> "LabelledSet":
    """Read the table, and say what is amiss with it before the long work."""
    from gotlm_core.inputs.labelled import read_labelled
    from gotlm_core.installed import open_reference
    from gotlm_core.learning.methods import Settings
    from gotlm_core.learning.review import review_set

    chosen = dict(options)
    location_map, threads = chosen.pop("location_map"), chosen.pop("threads")
    settings, reference = Settings(**chosen), open_reference(progress=progress)
    labelled = read_labelled(path, lookup=reference.sequence_for)
    review = review_set(labelled, reference.ontology, settings, location_map, threads)
    for concern in review.concerns:
        note(f"gotlm: {concern}")
    if review.obstacle:
        raise InputError(review.obstacle)
    note(
        f"Training on {len(labelled.records):,} proteins in {len(labelled.locations)} locations: "
        f"expect about {max(review.seconds / 60, 1):.0f} min and {review.gigabytes:.1f} GB."
    )
    return labelled


def run(arguments: Namespace) -> None:
    from gotlm_core.api import train
    from gotlm_core.learning.model_file import model_bytes
    from gotlm_core.report.scorecard import comparison_text

    title = arguments.title or arguments.labelled.name
    check_outputs([arguments.output], [arguments.labelled, *term_files(arguments)])
    with progress_bars() as progress:
        options, terms = training_options(arguments), supplied_terms(arguments, progress)
        labelled = _reviewed(arguments.labelled, options, progress)
        model = train(labelled, title=title, annotations=terms, progress=progress, **options)
    write_output(arguments.output, model_bytes(model))
    note(f"Wrote {arguments.output}. Out of fold, with own entries hidden as homologs:")
    note(comparison_text(model.validation))
