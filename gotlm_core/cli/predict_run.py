"""The work of `gotlm predict`, apart from its options so that `--help` need not import it."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from secrets import token_hex

from gotlm_core.cli.console import note, progress_bars
from gotlm_core.cli.output import check_outputs, is_file, open_output, work_folder, write_output
from gotlm_core.cli.terms import supplied_terms, term_files
from gotlm_core.errors import InputError
from gotlm_core.features.term_sources import check_match
from gotlm_core.files import sha256_of, write_faults
from gotlm_core.inputs.sequences import read_sequences
from gotlm_core.inputs.sources import open_bytes
from gotlm_core.installed import default_model_path
from gotlm_core.options import Options
from gotlm_core.pipeline import open_predictor
from gotlm_core.report import exports
from gotlm_core.report.exports import Conditions, Scored
from gotlm_core.report.overview import Overview, overview_svg
from gotlm_core.report.table import with_calls
from gotlm_core.runner import Run, local_engine, run_key, scored_batches


@dataclass
class _Tally:
    """Filters the batches on their way to the writer, and counts both sides."""

    conditions: Conditions
    columns: list[int]
    whole: Overview = field(default_factory=Overview)
    written: Overview = field(default_factory=Overview)
    first_status: str = ""

    def filtered(self, batches: Iterable[Scored]) -> Iterator[Scored]:
        for batch in batches:
            table = with_calls(batch.scores, self.conditions.model, self.conditions.threshold)
            subset = exports.called_in(batch, self.columns, self.conditions)
            self.whole.add(table)
            self.written.add(table.loc[subset.scores.index])
            self.first_status = self.first_status or table["status"].iloc[0]
            yield subset


def _terms_identity(arguments: Namespace) -> list:
    # A pipe cannot be read again, so nothing shows that it held the same as last time.
    files = [sha256_of(p) if p.is_file() else token_hex() for p in term_files(arguments)]
    return [files, arguments.ebi, bool(arguments.email)]


def _report(tally: _Tally, arguments: Namespace) -> None:
    whole, written = tally.whole, tally.written
    if not whole.predicted:
        raise InputError(f"No record could be predicted. The first: {tally.first_status}.")
    extras = (
        (arguments.overview, overview_svg(written)),
        (arguments.methods, exports.methods_text(tally.conditions, whole.bases)),
    )
    for path, text in extras:
        if path is not None:
            write_output(path, text)
    note(f"Predicted {whole.predicted:,} of {whole.total:,} records.")
    if whole.fragments:
        note(f"Fragments, which may lack a targeting signal: {whole.fragments:,}.")
    if tally.columns:
        note(f"Written: the {written.total:,} in {' or '.join(arguments.location)}.")


def predict(arguments: Namespace, options: Options, kind: str) -> None:
    output, model_file = arguments.output, arguments.model or default_model_path()
    path = None if arguments.input == "-" else Path(arguments.input)
    check_outputs(
        [output, arguments.overview, arguments.methods],
        [path or 0, model_file, *term_files(arguments)],
    )
    with ExitStack() as stack:
        folder = stack.enter_context(work_folder(output.resolve())) if is_file(output) else None
        progress = stack.enter_context(progress_bars())
        source = stack.enter_context(open_bytes(path or sys.stdin.buffer))
        read = partial(read_sequences, source, translate=arguments.translate)
        next(iter(read()))  # an unusable file is refused before the model is loaded
        terms = supplied_terms(arguments, progress)
        if arguments.annotations:  # a file is checked against all records before any is written
            check_match(terms, list(read()))
        predictor = open_predictor(model_file, progress)
        conditions = Conditions(predictor, options, arguments.threshold)
        tally = _Tally(conditions, exports.location_columns(arguments.location, predictor.model))
        engine = local_engine(predictor, options, terms, arguments.threads)
        if arguments.scheduler:
            from gotlm_core.cluster import cluster_engine  # Dask is an optional extra

            remote = cluster_engine(arguments.scheduler, predictor, options, terms)
            engine = stack.enter_context(remote)
        if folder is None:
            total = sum(1 for _ in read())
            stream = stack.enter_context(open_output(output))
            batches = scored_batches(read(), engine, progress, total)
            exports.write_export(stream, kind, tally.filtered(batches), conditions, total)
        else:
            key = run_key(predictor, model_file, options, _terms_identity(arguments), progress)
            run = Run(read, folder, key, progress)
            exports.check_format(kind, predictor.model, run.total)
            if run.kept:
                note(f"Resuming: {run.kept:,} of {run.total:,} records are done.")
            with write_faults(output):
                run.finish(engine)
            whole = folder / ".output.partial"
            with write_faults(output), whole.open("wb") as stream:
                batches = tally.filtered(run.results())
                exports.write_export(stream, kind, batches, conditions, run.total)
                stream.flush()
                os.fsync(stream.fileno())
            if tally.whole.predicted or not output.exists():  # or a failure would cost a result
                whole.replace(output.resolve())
    _report(tally, arguments)
