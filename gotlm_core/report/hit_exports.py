"""A hit list as an Excel workbook, in which gene symbols stay text."""

import io

import pandas as pd
from openpyxl import Workbook

from gotlm_core.hits import Hits
from gotlm_core.report.methods_text import Conditions, methods_text, settings_rows
from gotlm_core.report.sheets import append_rows, write_header

_PLAIN_NUMBER = r"-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]\d\d?)?"


def hits_workbook(hits: Hits, threshold: float | None = None) -> bytes:
    """The user's rows with their results, the counts, the tests and the settings."""
    table = hits.table(threshold)
    for name in hits.hit_list.table.columns.drop(hits.hit_list.column):
        # The reader gives text; a measurement goes back as a number, and "007" stays as it is.
        is_number = table[name].str.fullmatch(_PLAIN_NUMBER)
        numbers = pd.to_numeric(table[name].where(is_number))
        table[name] = table[name].astype(object).mask(is_number, numbers)
    conditions = Conditions(hits.predictor, hits.options, threshold)
    tests, words = hits.enrichment(threshold)
    settings = [
        *settings_rows(conditions),
        ("Enrichment", words),
        ("Methods", methods_text(conditions, set(hits.scores.get("basis", ())))),
    ]
    sheets = {
        "Hits": table,
        "Counts": hits.counts(threshold).rename_axis("location").reset_index(),
        "Enrichment": tests,
        "Settings": pd.DataFrame(settings, columns=["setting", "value"]),
    }
    book = Workbook(write_only=True)
    for title, content in sheets.items():
        if content is not None:
            write_header(sheet := book.create_sheet(title), list(content))
            append_rows(sheet, content.to_numpy(object).tolist())
    book.save(stream := io.BytesIO())
    return stream.getvalue()
