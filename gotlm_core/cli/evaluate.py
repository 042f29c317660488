"""`gotlm evaluate`: how well a method does on labelled proteins that it has not seen."""

import json
from argparse import Namespace, _SubParsersAction
from pathlib import Path

from gotlm_core.cli.console import progress_bars
from gotlm_core.cli.output import check_outputs, write_output
from gotlm_core.cli.terms import supplied_terms, term_files
from gotlm_core.cli.train import add_training_options, comma_list, training_options
from gotlm_core.options import PROTOCOLS


def register(commands: _SubParsersAction) -> None:
    parser = commands.add_parser("evaluate", help="cross-validate a method, or score a test set")
    add = parser.add_argument
    add("--test", type=Path, metavar="LABELLED", help="score this table, not five folds")
    add("--protocol", choices=PROTOCOLS, default="grouped", help="paper: random locative folds")
    add("--multi-labelling", action="store_true", help="test only proteins with several locations")
    add("--locations", default="", metavar="A,B,...", help="score only these")
    add("--matches", type=Path, metavar="FILE", help="write each protein's true and predicted set")
    add("--json", action="store_true", help="print one JSON object")
    add_training_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from gotlm_core.api import evaluate
    from gotlm_core.report.scorecard import evaluation_text
    from gotlm_core.report.table import csv_text

    check_outputs([arguments.matches], [arguments.labelled, arguments.test, *term_files(arguments)])
    with progress_bars() as progress:
        result = evaluate(
            arguments.labelled,
            test=arguments.test,
            protocol=arguments.protocol,
            multi_labelling=arguments.multi_labelling,
            locations=comma_list(arguments.locations),
            annotations=supplied_terms(arguments, progress),
            progress=progress,
            **training_options(arguments),
        )
    print(json.dumps(result.summary(), indent=2) if arguments.json else evaluation_text(result))
    if arguments.matches:
        write_output(arguments.matches, csv_text(result.validation.matches()))
