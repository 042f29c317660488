"""Small inputs that the readers' tests share."""

import io

import openpyxl
from hypothesis import settings

PROTEIN = "MKVLAAGIVGLLLAQWPSEH"
OTHER = "MDEERTYFCNHHQIKLSSPA"

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
