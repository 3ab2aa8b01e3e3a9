"""Time two revisions side by side, and fail on a regression."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from curvebench.commands import _gate, _options
from curvebench.gate.revisions import locate
from curvebench.store import Store
from curvebench_reports.changes import comparison_page


@click.command(help=__doc__)
@_options.patterns
@click.option("--base", required=True, metavar="REV", help="The commit to compare with.")
@click.option("--head", metavar="REV", help="The commit to judge. Default: the working tree.")
@_options.tree
@_gate.judging
@_gate.optional_database
@_options.output
@_options.verbose
def command(
    patterns: tuple[str, ...],
    base: str,
    head: str | None,
    tree: Path | None,
    db: Path | None,
    format_name: str | None,
    output: Path | None,
    verbose: bool,
    **judging: Any,
) -> int:
    repository, tree = locate(tree)
    commits = repository.commit(base), None if head is None else repository.commit(head)
    with (
        Store(db) if db else nullcontext() as store,
        _gate.open_gate(repository, tree, patterns, **judging) as (revisions, comparer),
    ):
        old, new = revisions.pair(*commits)
        changes = comparer.compare(old, new)
        if store:
            _gate.record(store, tree, new, changes)
    rows = comparer.rows(changes, old, new)
    _gate.show(rows, comparison_page(rows), format_name, output)
    _gate.explain_faults(new, verbose)
    return _gate.status_of(rows)
