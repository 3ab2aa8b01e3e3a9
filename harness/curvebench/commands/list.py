"""Show the implementations, and why any would be skipped."""

from pathlib import Path

import click

from curvebench import host
from curvebench.catalog import Implementation, choose, find_tree
from curvebench.commands import _options
from curvebench.commands._output import emit
from curvebench.results import Row
from curvebench_reports.tables import listing


def _row(implementation: Implementation) -> Row:
    return {
        "operation": implementation.operation.name,
        "primitive": implementation.primitive.name,
        "implementation": implementation.name,
        "host": host.name(),
        "status": "skipped" if implementation.skip_reason else "ok",
        "reason": implementation.skip_reason,
        "constant_time": "unchecked" if implementation.claims_constant_time else "unclaimed",
        "security_bits": implementation.primitive.security_bits,
        "cpu_features": " ".join(implementation.cpu_features),
        "peer": implementation.peer.name if implementation.peer else None,
    }


@click.command(help=__doc__)
@_options.patterns
@_options.tree
@_options.output
def command(
    patterns: tuple[str, ...], tree: Path | None, format_name: str | None, output: Path | None
) -> None:
    emit([_row(item) for item in choose(find_tree(tree), patterns)], listing, format_name, output)
