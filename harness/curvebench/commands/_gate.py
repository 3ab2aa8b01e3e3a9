"""What compare, history and bisect have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from curvebench.commands import _options
from curvebench.commands._building import conclude, explained, open_pipeline
from curvebench.commands._output import emit, write
from curvebench.gate.comparison import Change, Comparer, gate_status
from curvebench.gate.duel import Policy
from curvebench.gate.repository import Repository
from curvebench.gate.revisions import Revision, Revisions
from curvebench.pipeline import new_run
from curvebench.results import Row
from curvebench.store import OwnedSample, Store
from curvebench_reports.changes import Page, as_markdown
from curvebench_reports.formats import format_for

# Pass the options of `judging` on to `open_gate` as keyword arguments.
judging = _options.together(
    click.option(
        "--threshold",
        type=_options.positive(1000),
        default=Policy.threshold_percent,
        metavar="PERCENT",
        help=f"A larger slowdown fails. Default: {Policy.threshold_percent:g}.",
    ),
    click.option(
        "--budget",
        type=_options.positive(3600),
        default=Policy.budget_seconds,
        metavar="SECONDS",
        help=f"The most to spend on timing one changed build. Default: {Policy.budget_seconds:g}.",
    ),
    _options.building,
)
optional_database = click.option(
    "--db", type=_options.FILE, help="Also store the head's figures and samples in this database."
)


@contextmanager
def open_gate(
    repository: Repository,
    tree: Path,
    patterns: Sequence[str],
    *,
    threshold: float,
    budget: float,
    **building: Any,
) -> Iterator[tuple[Revisions, Comparer]]:
    with open_pipeline(**building) as pipeline:
        yield Revisions(repository, tree, patterns, pipeline), Comparer(pipeline, Policy(threshold, budget))


def show(rows: list[Row], page: Page, format_name: str | None, output: Path | None) -> None:
    if (format_name or format_for(output)) == "markdown":
        write(as_markdown(page), output)
    else:
        emit(rows, lambda _: page.document(), format_name, output)


def status_of(rows: Sequence[Row]) -> int:
    return explained(gate_status(rows))


def explain_faults(head: Revision, verbose: bool) -> None:
    if faulty := [build for build in head.builds.values() if build.result.is_finding]:
        conclude(faulty, verbose)


def record(store: Store, tree: Path, head: Revision, changes: Sequence[Change]) -> None:
    """Stores the builds of the head that were timed."""
    run = new_run(tree, [])
    if head.commit:
        run.facts |= {"commit": head.commit.hash, "dirty": False, "committed": head.commit.date}
    samples: list[OwnedSample] = []
    for change in changes:
        if change.head and change.outcomes:
            result = replace(change.head.result, measurements=[outcome.head for outcome in change.outcomes])
            run.results.append(result)
            samples += [(result, o.head.metric, o.head.bytes, s) for o in change.outcomes for s in o.samples]
    store.save(run, run.results, samples)
