"""Shows runs that are in the database."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from curvebench.commands._output import emit, write
from curvebench.results import Run
from curvebench.rows import rows_of
from curvebench.store import Store
from curvebench_reports.supercop import as_records
from curvebench_reports.tables import rankings


def emit_runs(
    runs: Sequence[Run], db: Path, all_builds: bool, format_name: str | None, output: Path | None
) -> None:
    if format_name == "supercop":  # its records hold samples, which rows lack
        with Store(db, create=False) as store:
            write(as_records(runs, store.samples), output)
    else:
        rows = [row for run in runs for row in rows_of(run)]
        emit(rows, partial(rankings, all_builds=all_builds), format_name, output)
