"""Name the commit between GOOD and BAD that made the code slower, or broke it."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from curvebench.commands import _gate, _options
from curvebench.errors import FINDING, INCOMPLETE
from curvebench.gate.bisection import bisect
from curvebench.gate.revisions import locate
from curvebench.store import Store
from curvebench_reports.changes import bisection_page


@click.command(help=__doc__)
@click.argument("good")
@click.argument("bad")
@_options.patterns
@_options.tree
@_gate.judging
@_gate.optional_database
@_options.output
def command(
    good: str,
    bad: str,
    patterns: tuple[str, ...],
    tree: Path | None,
    db: Path | None,
    format_name: str | None,
    output: Path | None,
    **judging: Any,
) -> int:
    repository, tree = locate(tree)
    ends = repository.commit(good), repository.commit(bad)
    repository.require_ancestor(*ends)
    with (
        Store(db) if db else nullcontext() as store,
        _gate.open_gate(repository, tree, patterns, **judging) as gate,
    ):
        finding = bisect(*gate, *ends)
        if store:
            _gate.record(store, tree, finding.head, finding.changes)
    culprits = {commit.hash: commit.subject for commit in finding.culprits}
    rows = [row | {"culprit": " ".join(culprits) or None} for row in finding.rows]
    _gate.show(rows, bisection_page(rows, culprits), format_name, output)
    if not culprits:
        return _gate.status_of(rows)
    return FINDING if len(culprits) == 1 else INCOMPLETE
