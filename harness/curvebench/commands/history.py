"""Measure each commit of a range such as v1..main, and name the steps."""

from pathlib import Path
from typing import Any

import click

from curvebench.commands import _gate, _options
from curvebench.gate.history import History, history_rows
from curvebench.gate.revisions import locate
from curvebench.store import Store
from curvebench_reports.changes import history_page


@click.command(help=__doc__)
@click.argument("revisions", metavar="RANGE")
@_options.patterns
@_options.tree
@_options.database
@_gate.judging
@_options.output
def command(
    revisions: str,
    patterns: tuple[str, ...],
    tree: Path | None,
    db: Path,
    format_name: str | None,
    output: Path | None,
    **judging: Any,
) -> int:
    repository, tree = locate(tree)
    commits = repository.line(revisions)
    with Store(db) as store, _gate.open_gate(repository, tree, patterns, **judging) as gate:
        rows = history_rows(History(*gate, store).walk(commits))
    _gate.show(rows, history_page(rows), format_name, output)
    return _gate.status_of(rows)
