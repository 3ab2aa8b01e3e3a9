"""The output formats. Every command imports this module, so it must load quickly."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path

from curvebench.results import Row


def as_json(rows: list[Row]) -> str:
    """One array, with an object on each line."""
    return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) and value != "-"
    return f"'{value}" if is_formula else value


def as_csv(rows: list[Row]) -> str:
    widest_first = sorted({tuple(row): None for row in rows}, key=len, reverse=True)
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list({key: None for keys in widest_first for key in keys}), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


# None: each command lays out its own.
FORMATS: dict[str, Callable[[list[Row]], str] | None] = {"table": None, "json": as_json, "csv": as_csv}
_SUFFIXES = {".json": "json", ".csv": "csv"}


def format_for(output: Path | None) -> str:
    return _SUFFIXES.get(output.suffix.lower(), "table") if output else "table"
