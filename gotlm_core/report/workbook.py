"""The Excel workbook, streamed row by row so that memory stays flat."""

from collections.abc import Iterable
from dataclasses import replace
from typing import BinaryIO

import pandas as pd
from openpyxl import Workbook

from gotlm_core.errors import InputError
from gotlm_core.report import details
from gotlm_core.report.details import Scored
from gotlm_core.report.methods_text import Conditions, methods_text, settings_rows
from gotlm_core.report.sheets import append_rows, write_header
from gotlm_core.report.table import with_calls

MAX_ROWS = 2**20 - 1
DETAIL_ROWS = 180_000
"""Shared among the proteins on each sheet of details, or a proteome would take many minutes."""


def check_fits(proteins: int) -> None:
    if proteins > MAX_ROWS:
        raise InputError(
            f"An Excel sheet holds {MAX_ROWS:,} proteins, and there are {proteins:,}. Use CSV."
        )


def _details(batch: Scored, conditions: Conditions) -> pd.DataFrame:
    if batch.details is not None:
        return batch.details
    search_only = replace(conditions.options, language_model="never")
    return pd.concat(conditions.predictor.score(batch.records, search_only, details=True))


def write_workbook(
    stream: BinaryIO, batches: Iterable[Scored], conditions: Conditions, total: int
) -> None:
    check_fits(total)
    predictor, most = conditions.predictor, max(DETAIL_ROWS // max(total, 1), 1)
    model, reference = predictor.model, predictor.reference
    book, bases = Workbook(write_only=True), set()
    predictions, homologs, terms, settings = (
        book.create_sheet(name) for name in ("Predictions", "Homologs", "GO terms", "Settings")
    )
    write_header(homologs, details.HOMOLOG_COLUMNS)
    write_header(terms, details.TERM_COLUMNS)
    write_header(settings, ["setting", "value"])
    for number, batch in enumerate(batches):
        table = with_calls(batch.scores, model, conditions.threshold)
        if number == 0:
            write_header(predictions, list(table))
        if table.empty:
            continue
        append_rows(predictions, table.to_numpy(object).tolist())
        ids, kept = table["id"].tolist(), _details(batch, conditions)
        append_rows(
            homologs, details.homolog_rows(ids, kept, model, reference, predictor.places, most)
        )
        append_rows(terms, details.term_rows(ids, kept, model, reference, most))
        bases.update(table["basis"])
    append_rows(settings, settings_rows(conditions))
    limit = ("Homologs and terms listed", f"up to {most:,} of each for a protein, best first")
    append_rows(settings, [limit, ("Methods", methods_text(conditions, bases))])
    book.save(stream)
