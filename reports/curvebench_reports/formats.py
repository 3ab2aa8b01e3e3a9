"""The output formats. Every command imports this module, so it must load quickly."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path

from curvebench.results import Row
from curvebench_reports.document import Document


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


FORMATS = ("table", "json", "csv", "markdown", "latex", "html")
_SUFFIXES = {
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
}


def render(rows: list[Row], layout: Callable[[list[Row]], Document], format_name: str) -> str:
    """JSON and CSV hold the rows themselves; the other formats, the command's layout of them."""
    match format_name:
        case "json":
            return as_json(rows)
        case "csv":
            return as_csv(rows)
        case "html":
            from curvebench_reports.page import as_html

            return as_html(layout(rows))
        case "latex":
            from curvebench_reports.latex import as_latex

            return as_latex(layout(rows))
    from curvebench_reports.text import as_markdown, as_text

    return (as_markdown if format_name == "markdown" else as_text)(layout(rows))


def format_for(output: Path | None) -> str:
    return _SUFFIXES.get(output.suffix.lower(), "table") if output else "table"
