"""Say what on this host will hurt a measurement, and what to do."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from curvebench import doctor
from curvebench.catalog import discover, find_tree
from curvebench.commands import _options
from curvebench.commands._building import open_pipeline
from curvebench.commands._output import emit
from curvebench.errors import OK, UNUSABLE, UserError
from curvebench.results import Row
from curvebench_reports.document import Document, table


def _table(rows: list[Row]) -> Document:
    lines = []
    for row in rows:
        lines.append((row["topic"], row["status"], row["finding"]))
        if row["advice"]:
            lines.append(("", "", f"-> {row['advice']}"))
    return [table(("topic", "status", "finding"), lines)]


@click.command(help=__doc__)
@_options.tree
@_options.building
@_options.output
def command(tree: Path | None, format_name: str | None, output: Path | None, **building: Any) -> int:
    findings = [*doctor.settings(), *doctor.tools(), *doctor.peers(discover(find_tree(tree)))]
    try:
        with open_pipeline(**building) as pipeline:
            findings += doctor.trial_measurement(pipeline)
    except UserError as error:
        findings.append(doctor.Finding("building", "problem", str(error)))
    emit([asdict(finding) for finding in findings], _table, format_name, output)
    return UNUSABLE if any(finding.status == "problem" for finding in findings) else OK
