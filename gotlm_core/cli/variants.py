"""`gotlm variants`: what isoforms or mutations do to a protein's predicted locations."""

import os
import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path

from gotlm_core.cli.console import note, progress_bars
from gotlm_core.cli.predict import add_prediction_options, prediction_options
from gotlm_core.files import atomic_path


def register(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("variants", help="compare isoforms or mutants with a wild type")
    add = parser.add_argument
    add(
        "input",
        help="sequences, the wild type first (- for stdin); or accessions or symbols, with commas",
    )
    add(
        "edits",
        nargs="*",
        metavar="EDIT",
        help="a variant each: K128T, p.Lys128Thr, 'R213*', 'del 1-24', or together 'K5A+R6A'",
    )
    add("-o", "--output", type=Path, metavar="FILE", help="default: stdout")
    add_prediction_options(parser)
    parser.set_defaults(run=run, language_model="always")


def run(arguments: Namespace) -> None:
    options = prediction_options(arguments)

    from gotlm_core.inputs.sequences import read_sequences
    from gotlm_core.inputs.variants import make_variants, named_proteins
    from gotlm_core.pipeline import open_predictor
    from gotlm_core.reference.names import names_of
    from gotlm_core.report.table import csv_text
    from gotlm_core.variants import compare

    given = arguments.input
    with progress_bars() as progress:
        predictor = open_predictor(arguments.model, progress)
        is_file = given == "-" or os.path.exists(given) or "." in given  # noqa: PTH110 (may be long)
        named = [] if is_file else named_proteins(given, names_of(predictor.reference))
        source = sys.stdin.buffer if given == "-" else given
        variants = make_variants(named or list(read_sequences(source)), arguments.edits)
        comparison = compare(
            predictor, variants, options, threads=arguments.threads, progress=progress
        )
    text = csv_text(comparison.table(arguments.threshold))
    if arguments.output:
        with atomic_path(arguments.output) as scratch:
            scratch.write_bytes(text.encode())
    else:
        sys.stdout.write(text)
    for row in range(1, len(variants)):
        note(f"{variants[row].record.id}: {comparison.sentence(row)}")
    for caveat in comparison.caveats():
        note(caveat)
