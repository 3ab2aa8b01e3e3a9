"""Results go to stdout or to a file; messages go to stderr."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from curvebench.errors import UserError
from curvebench.results import Row
from curvebench.store import is_database
from curvebench_reports.document import Document
from curvebench_reports.formats import format_for, render


def write(content: str | bytes, output: Path | None) -> None:
    """A file is replaced whole, so a full disk leaves the old one."""
    if output is None:
        click.echo(content, nl=False, color=True)  # or click would strip escape sequences from the data
        return
    if is_database(output):
        raise UserError(f"{output} is a database, and its results would be lost. Write to another file.")
    data = content.encode() if isinstance(content, str) else content
    if output.exists() and not output.is_file():
        output.write_bytes(data)
    else:
        target = output.resolve()
        with tempfile.TemporaryDirectory(prefix=".curvebench-", dir=target.parent) as scratch:
            draft = Path(scratch) / target.name
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def emit(
    rows: list[Row], layout: Callable[[list[Row]], Document], format_name: str | None, output: Path | None
) -> None:
    write(render(rows, layout, format_name or format_for(output)), output)
