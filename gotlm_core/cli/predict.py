"""`gotlm predict`: sequences in, a CSV of locations out."""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path

from gotlm_core.cli.terms import add_term_options
from gotlm_core.errors import InputError
from gotlm_core.options import ORGANISMS, Options, check_threads, check_threshold

_SUFFIXES = {".xlsx": "xlsx"} | dict.fromkeys((".fasta", ".fa", ".faa", ".fas", ".pep"), "fasta")


def add_prediction_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, metavar="FILE", help="a model from `gotlm train`")
    add("--threshold", type=float, metavar="T", help="0 to 1 (default: the model's recommended)")
    add(
        "--organism", choices=ORGANISMS, type=str.lower, default="other", help="rules out locations"
    )
    add("--novel", action="store_true", help="hide each protein's own entry in the reference")
    add("--max-identity", type=float, metavar="P", help="also hide homologs above P%% identity")
    add(
        "--language-model",
        choices=("auto", "always", "never"),
        default="auto",
        help="auto leaves it out where a near-identical homolog has the same ends",
    )
    add("--threads", type=int, metavar="N", help="default: all cores")


def prediction_options(arguments: Namespace) -> Options:
    check_threshold(arguments.threshold)
    check_threads(arguments.threads)
    return Options(
        arguments.organism, arguments.novel, arguments.max_identity, arguments.language_model
    )


def register(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("predict", help="predict the locations of sequences")
    parser.add_argument("input", help="FASTA, GenPept, UniProt text or a table; - for stdin")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="default: stdout. With a file, a run that was stopped resumes",
    )
    parser.add_argument("--translate", action="store_true", help="translate DNA and RNA records")
    add_prediction_options(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add = parser.add_argument_group("exports").add_argument
    add(
        "--format",
        choices=("csv", "xlsx", "deeploc", "fasta"),
        help="default: by the suffix of -o, or else csv; deeploc is DeepLoc 2's CSV layout",
    )
    add(
        "--location",
        action="append",
        default=[],
        metavar="NAME",
        help="write only the proteins called there; may be repeated",
    )
    add("--overview", type=Path, metavar="FILE.svg", help="also draw the counts by compartment")
    add("--methods", type=Path, metavar="FILE", help="also write a methods sentence")
    add_term_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    options, output = prediction_options(arguments), arguments.output
    kind = arguments.format or _SUFFIXES.get(output.suffix.lower() if output else "", "csv")
    if kind == "xlsx" and output is None:
        raise InputError("A workbook needs a file. Add -o FILE.xlsx.")

    from gotlm_core.cli.predict_run import predict

    predict(arguments, options, kind)
