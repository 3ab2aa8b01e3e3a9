"""Run on many hosts, through Ansible or Slurm, and merge the results."""

import shlex
from functools import partial
from pathlib import Path
from typing import Any

import click

from curvebench.catalog import find_tree
from curvebench.commands import _options
from curvebench.commands._building import chosen, configure
from curvebench.commands._hosts import shown_hosts
from curvebench.commands._lengths import lengths
from curvebench.commands._output import emit
from curvebench.errors import FINDING, INCOMPLETE, UNUSABLE, UserError
from curvebench.results import Run, exit_status
from curvebench.rows import rows_of
from curvebench.store import Store
from curvebench.sweep.cluster import run_cluster
from curvebench.sweep.fleet import run_fleet
from curvebench.sweep.job import pack
from curvebench.sweep.state import Sweep, open_sweep
from curvebench_reports.tables import rankings


def _words(_context: click.Context, _parameter: click.Parameter, lines: tuple[str, ...]) -> list[str]:
    try:
        return [word for line in lines for word in shlex.split(line)]
    except ValueError:
        raise click.BadParameter("a quote is not closed.") from None


def _conclude(sweep: Sweep, runs: list[Run]) -> int:
    results = [result for run in runs for result in run.results]
    status = exit_status(results)
    if sweep.complete:
        if status == UNUSABLE:
            click.echo("curvebench: Nothing could run: every host skipped every implementation.", err=True)
        return status
    missing = sum(host.state != "done" for host in sweep.hosts.values())
    click.echo(
        f"curvebench: No results from {missing} of {len(sweep.hosts)} hosts. The same command again collects what "
        "has finished and resumes the rest; with --fresh it starts over.",
        err=True,
    )
    if not any(host.reached for host in sweep.hosts.values()):
        return UNUSABLE
    return FINDING if status == FINDING else INCOMPLETE


@click.command(help=__doc__)
@_options.patterns
@click.option("-i", "--inventory", type=click.Path(exists=True, path_type=Path), help="An Ansible inventory.")
@click.option("--limit", metavar="HOSTS", help="Only these of its hosts: an Ansible host pattern.")
@click.option("--slurm", is_flag=True, help="Submit to Slurm: by default one job, to the default partition.")
@click.option(
    "--node", "nodes", multiple=True, metavar="NODES", help="A job on each, as in n[1-4]. Repeatable."
)
@click.option("--partition", "partitions", multiple=True, metavar="NAME", help="A job there. Repeatable.")
@click.option(
    "--constraint", "constraints", multiple=True, metavar="FEATURE", help="A job on such a node. Repeatable."
)
@click.option("--sbatch", multiple=True, callback=_words, metavar="OPTIONS", help="More options for sbatch.")
@click.option(
    "--fresh", is_flag=True, help="Start over, although an earlier try of this sweep is unfinished."
)
@_options.tree
@_options.database
@_options.building
@lengths
@_options.output
@_options.all_builds
def command(
    *,
    patterns: tuple[str, ...],
    inventory: Path | None,
    limit: str | None,
    slurm: bool,
    nodes: tuple[str, ...],
    partitions: tuple[str, ...],
    constraints: tuple[str, ...],
    sbatch: list[str],
    fresh: bool,
    tree: Path | None,
    db: Path,
    cache: Path,
    jobs: int | None,
    format_name: str | None,
    output: Path | None,
    all_builds: bool,
    **settings: Any,
) -> int:
    if slurm == bool(inventory):
        raise UserError("Give either --inventory FILE or --slurm.")
    if inventory and (nodes or partitions or constraints or sbatch):
        raise UserError("--node, --partition, --constraint and --sbatch go with --slurm. Use --limit.")
    if slurm and limit:
        raise UserError("--limit goes with --inventory. Use --node, --partition or --constraint.")
    tree, config = find_tree(tree), configure(**settings)
    job = pack(tree, chosen(tree, patterns, config), config, jobs)
    where = [str(inventory.resolve()), limit] if inventory else [nodes, partitions, constraints]

    with Store(db) as store:
        with shown_hosts() as show, open_sweep(job, where, cache, store, fresh, show) as sweep:
            if sweep.resumed:
                click.echo("Resuming an unfinished sweep. --fresh starts over.", err=True)
            try:
                if inventory:
                    run_fleet(sweep, inventory, limit)
                else:
                    run_cluster(sweep, nodes, partitions, constraints, sbatch)
            except KeyboardInterrupt:
                click.echo("The hosts' jobs go on: the same command again collects them.", err=True)
                raise
        uids = {uid for name in sweep.hosts for uid in sweep.collected.get(name, ())}
        runs = store.runs(uids)
    if runs:
        rows = [row for run in runs for row in rows_of(run)]
        emit(rows, partial(rankings, all_builds=all_builds), format_name, output)
    return _conclude(sweep, runs)
