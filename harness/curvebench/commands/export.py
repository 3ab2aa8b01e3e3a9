"""Check implementations as SUPERCOP will build them, and write a tarball to submit to eBACS."""

from pathlib import Path
from typing import Any

import click

from curvebench.catalog import find_tree
from curvebench.commands import _options
from curvebench.commands._building import chosen, conclude, open_pipeline
from curvebench.commands._output import write
from curvebench.ebacs.contents import GOALS
from curvebench.ebacs.submission import Entry, Submission
from curvebench.errors import FINDING, OK, UserError
from curvebench_reports.document import plain, table
from curvebench_reports.text import as_text


def _summary(entry: Entry) -> tuple[object, ...]:
    verdicts = {build.result.constant_time for build in entry.passed}
    claim = ("pass" if verdicts == {"pass"} else "unchecked") if entry.files.keys() >= GOALS else "unclaimed"
    return entry.path, len(entry.files), f"{len(entry.passed)} of {len(entry.builds)}", claim


@click.command(
    help=__doc__, epilog="The compiler lines are SUPERCOP's, unless --config or --compiler says otherwise."
)
@click.argument("patterns", nargs=-1, required=True, metavar="PATTERN...")
@click.option(
    "-o",
    "--output",
    type=_options.FILE,
    callback=_options.writable,
    required=True,
    metavar="FILE.tar.gz",
    help="The tarball. It is written only if every check passes.",
)
@click.option("--prefix", metavar="NAME", help="Put each implementation under this name: O/P/NAME/I.")
@click.option(
    "--keep-unchecked-goals", is_flag=True, help="Ship constant-time claims that could not be checked."
)
@_options.tree
@_options.building
@_options.verbose
def command(
    patterns: tuple[str, ...],
    output: Path,
    prefix: str | None,
    keep_unchecked_goals: bool,
    tree: Path | None,
    verbose: bool,
    **building: Any,
) -> int:
    if output.suffix not in ("", ".gz", ".tgz"):
        raise UserError(
            f"A submission is a gzipped tar file: name it {output.stem}.tar.gz, not {output.name}."
        )
    building["config"] = building["config"] or "supercop"
    with open_pipeline(**building) as pipeline:
        submission = Submission(pipeline, prefix, keep_unchecked_goals)
        submission.gather(chosen(find_tree(tree), patterns, pipeline.config))
        if submission.entries and not submission.faults:
            submission.check()
    for line in submission.faults or submission.notes:
        click.echo(f"{plain(line)}.", err=True)
    if not submission.entries:
        raise UserError("Nothing is left to export.")
    if submission.faults:
        status = conclude(submission.builds, verbose) if submission.builds else FINDING
        click.echo(f"curvebench: {output} was not written. Put the faults above right first.", err=True)
        return max(status, FINDING)
    write(submission.pack(), output)
    headers = ("implementation", "files", "compiler lines", "constant time")
    click.echo(
        f"{as_text([table(headers, map(_summary, submission.entries), right=[1, 2])])}\nWrote {output}."
    )
    return OK
