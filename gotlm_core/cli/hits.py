"""`gotlm hits`: identifiers in, the same rows out with locations, and their enrichment."""

import sys
from argparse import Namespace, _SubParsersAction
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from gotlm_core.cli.console import note, progress_bars
from gotlm_core.cli.output import check_outputs, open_output, write_output
from gotlm_core.cli.predict import add_prediction_options, prediction_options
from gotlm_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from gotlm_core.hits import Hits


def register(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("hits", help="locate a list of identifiers, and test enrichment")
    add = parser.add_argument
    add("input", help="a list, or a CSV, TSV or Excel table; - for stdin")
    add("-o", "--output", type=Path, metavar="FILE", help="CSV, or .xlsx (default: stdout)")
    add("--column", metavar="NAME", help="the identifiers' column (default: found by content)")
    add("--background", type=Path, metavar="FILE", help="default: annotated human proteins")
    add("--background-column", metavar="NAME")
    add("--enrichment", type=Path, metavar="FILE", help="write the tests as CSV")
    add("--uniprot", action="store_true", help="send unresolved identifiers to UniProt")
    add_prediction_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    options = prediction_options(arguments)
    check_outputs(
        [arguments.output, arguments.enrichment],
        [0 if arguments.input == "-" else arguments.input, arguments.background, arguments.model],
    )

    from gotlm_core.hits import Hits
    from gotlm_core.inputs.hit_lists import read_hit_list
    from gotlm_core.pipeline import open_predictor
    from gotlm_core.reference.names import names_of
    from gotlm_core.report.hit_exports import hits_workbook
    from gotlm_core.report.table import csv_text

    source = sys.stdin.buffer if arguments.input == "-" else Path(arguments.input)
    with progress_bars() as progress:
        predictor = open_predictor(arguments.model, progress)
        recognises, background = names_of(predictor.reference).recognises, None
        hit_list = read_hit_list(source, recognises, column=arguments.column)
        if arguments.background:
            column = arguments.background_column
            background = read_hit_list(arguments.background, recognises, column=column)
        hits = Hits(predictor, options, hit_list, background)
        if arguments.uniprot:
            hits.ask_uniprot(progress)
        hits.predict(arguments.threads, progress)
    threshold, output = arguments.threshold, arguments.output
    has_calls = not hits.counts(threshold).empty
    if has_calls or not (output and output.is_file()):  # or a failure would cost a result
        with open_output(output) as stream:  # a workbook needs the disk while it is made
            if output and output.suffix.lower() == ".xlsx":
                stream.write(hits_workbook(hits, threshold))
            else:
                stream.write(csv_text(hits.table(threshold)).encode())
    tests, words = hits.enrichment(threshold)
    _summarize(hits, threshold, tests, words)
    if not has_calls:
        raise InputError("No row could be predicted. The match and status columns say why.")
    if arguments.enrichment:
        if tests is None:
            raise InputError(f"{arguments.enrichment} was not written: there is no test.")
        write_output(arguments.enrichment, csv_text(tests))


def _summarize(
    hits: "Hits", threshold: float | None, tests: "pd.DataFrame | None", words: str
) -> None:
    outcomes = Counter(match.outcome for match in hits.hit_matches).most_common()
    note(f"Rows of {hits.hit_list.column!r}: {', '.join(f'{n:,} {o}' for o, n in outcomes)}.")
    if warning := hits.species_warning():
        note(warning)
    if hits.unresolved() and not hits.asked_uniprot:
        note(f"--uniprot looks up what is unresolved ({len(hits.unresolved()):,} rows).")
    if len(counts := hits.counts(threshold)):
        note(f"Predicted: {', '.join(f'{name} {n:,}' for name, n in counts.items())}.")
    note(f"Enrichment. {words}")
    for test in () if tests is None else tests[tests["verdict"] != ""].itertuples():
        note(f"  {test.location}: {test.verdict}, {test.fold:.2f}-fold, FDR {test.fdr:.1g}")
