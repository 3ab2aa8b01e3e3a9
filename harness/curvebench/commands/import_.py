"""Add SUPERCOP data files (plain or gzipped) and other curvebench databases to the stored results."""

from pathlib import Path

import click

from curvebench.commands import _options
from curvebench.ebacs.importing import import_data
from curvebench.errors import UserError
from curvebench.merge import merge
from curvebench.store import Store, is_database
from curvebench_reports.document import plain


def _add(store: Store, path: Path, host: str | None) -> str | None:
    """What was new, if anything."""
    if is_database(path):
        runs = merge(store, path, host)
        return f"{sum(runs.values())} of its {len(runs)} runs" if any(runs.values()) else None
    if not (tally := import_data(store, path, host)):
        return None
    hosts = ", ".join(dict.fromkeys(run.host for run in tally.runs))
    return f"{tally.builds} builds and {tally.series} series of {hosts}"


@click.command(help=__doc__, epilog="If one file is refused, nothing is stored.")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--host", metavar="NAME", help="Store the results under this host's name, not the file's.")
@_options.database
def command(files: tuple[Path, ...], host: str | None, db: Path) -> None:
    for path in files:
        if not path.is_file():
            raise UserError(f"{path} is read twice, so it cannot be a pipe. Save it as a file first.")
    with Store(db) as store, store.transaction():
        added = [_add(store, path, host) for path in files]
    for path, news in zip(files, added, strict=True):
        click.echo(plain(f"{path}: added {news}." if news else f"{path}: nothing new."))
