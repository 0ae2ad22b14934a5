"""Results as a CSV file."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from outlearn.files import write_atomically

FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@]")


def write_table(rows: Sequence[Mapping[str, object]], path: Path, exact: Sequence[str] = ()) -> None:
    """A spreadsheet reads no name as a formula, and by the byte-order mark gets accents right.

    Figures are rounded, but for those in the `exact` columns.
    """

    def cell(name: str, value: object) -> object:
        if isinstance(value, str) and FORMULA_START.match(value):
            return f"'{value}"
        return round(value, 4) if isinstance(value, float) and name not in exact else value

    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], None, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({name: cell(name, value) for name, value in row.items()} for row in rows)
    write_atomically(path, text.getvalue().encode("utf-8-sig", "backslashreplace"))
