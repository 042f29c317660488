"""How much input is taken. Each limit is well above what real work brings."""

from gotlm_core.errors import InputError

MAX_UPLOAD_BYTES = 200 * 2**20
MAX_UNPACKED_UPLOAD_BYTES = 2**30
"""For a shared server to pass as `max_bytes`."""
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_LINE_BYTES = MAX_UPLOAD_BYTES
"""A line is held in memory whole, and a JSON file may be one line."""

MAX_RECORDS = 20_000_000
MIN_SEQUENCE_LENGTH = 10
MAX_SEQUENCE_LENGTH = 40_000
"""Titin has about 36,000 residues."""
MAX_RECORD_CHARACTERS = 2_000_000
"""One record as written, with its gaps and numbering, or as DNA."""

MAX_TABLE_BYTES = 2**30
MAX_TABLE_ROWS = 2_000_000
MAX_TABLE_CELLS = 50_000_000

MAX_LABELLED_PROTEINS = 50_000
"""Training on as many stays under 8 GB."""
MAX_LOCATIONS = 500


def check_table_size(*, rows: int = 0, cells: int = 0) -> None:
    if rows > MAX_TABLE_ROWS:
        raise InputError(f"The table has more than the limit of {MAX_TABLE_ROWS:,} rows.")
    if cells > MAX_TABLE_CELLS:
        raise InputError(f"The table has more than the limit of {MAX_TABLE_CELLS:,} cells.")
