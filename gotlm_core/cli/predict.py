"""`gotlm predict`: sequences in, a CSV of locations out."""

import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction
from contextlib import ExitStack
from pathlib import Path

from gotlm_core.cli.console import note, progress_bars
from gotlm_core.cli.terms import add_term_options, supplied_terms
from gotlm_core.errors import InputError
from gotlm_core.files import atomic_path
from gotlm_core.options import ORGANISMS, Options, check_threshold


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
    return Options(
        arguments.organism, arguments.novel, arguments.max_identity, arguments.language_model
    )


def register(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("predict", help="predict the locations of sequences")
    parser.add_argument("input", help="FASTA, GenPept, UniProt text or a table; - for stdin")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: stdout")
    parser.add_argument("--translate", action="store_true", help="translate DNA and RNA records")
    add_prediction_options(parser)
    add_term_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    options = prediction_options(arguments)

    from gotlm_core.features.term_sources import check_match
    from gotlm_core.inputs.sequences import read_sequences
    from gotlm_core.pipeline import open_predictor
    from gotlm_core.report.rows import OK
    from gotlm_core.report.table import csv_text, with_calls

    source = sys.stdin.buffer if arguments.input == "-" else Path(arguments.input)
    records = read_sequences(source, translate=arguments.translate)
    rows = predicted = 0
    with ExitStack() as stack:
        progress = stack.enter_context(progress_bars())
        terms = supplied_terms(arguments, progress)
        if arguments.annotations:  # a file is checked against all records before any is written
            whole = list(records)
            check_match(terms, whole)
            records = iter(whole)
        output = sys.stdout
        if arguments.output:
            scratch = stack.enter_context(atomic_path(arguments.output))
            output = stack.enter_context(scratch.open("w", encoding="utf-8", newline=""))
        predictor = open_predictor(arguments.model, progress)
        for scores in predictor.score(
            records, options, annotations=terms, threads=arguments.threads, progress=progress
        ):
            table = with_calls(scores, predictor.model, arguments.threshold)
            output.write(csv_text(table, header=rows == 0))
            rows, predicted = rows + len(table), predicted + (table["status"] == OK).sum()
    if not predicted:
        raise InputError("No record could be predicted. The status column says why.")
    note(f"Predicted {predicted:,} of {rows:,} records.")
