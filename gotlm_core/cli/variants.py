"""`gotlm variants`: what isoforms or mutations do to a protein's predicted locations."""

import os
import sys
from argparse import Namespace, _SubParsersAction
from itertools import islice
from pathlib import Path

from gotlm_core.cli.console import note, progress_bars
from gotlm_core.cli.output import check_outputs, write_output
from gotlm_core.cli.predict import add_prediction_options, prediction_options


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
    from gotlm_core.inputs.variants import MAX_VARIANTS, make_variants, named_proteins
    from gotlm_core.pipeline import open_predictor
    from gotlm_core.reference.names import names_of
    from gotlm_core.report.table import csv_text
    from gotlm_core.variants import compare

    given = arguments.input
    check_outputs([arguments.output], [0 if given == "-" else given, arguments.model])
    with progress_bars() as progress:
        predictor = open_predictor(arguments.model, progress)
        is_file = given == "-" or os.path.exists(given) or "." in given  # noqa: PTH110 (may be long)
        named = [] if is_file else named_proteins(given, names_of(predictor.reference))
        source = sys.stdin.buffer if given == "-" else given
        records = named or list(islice(read_sequences(source), MAX_VARIANTS + 2))
        variants = make_variants(records, arguments.edits)
        comparison = compare(
            predictor, variants, options, threads=arguments.threads, progress=progress
        )
    write_output(arguments.output, csv_text(comparison.table(arguments.threshold)))
    for row in range(1, len(variants)):
        note(f"{variants[row].record.id}: {comparison.sentence(row)}")
    for caveat in comparison.caveats():
        note(caveat)
