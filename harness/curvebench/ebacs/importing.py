"""Stores a SUPERCOP data file as one run for each host, whole or not at all.

A build's records may lie anywhere in the file, so they are first sorted by build in a temporary database on disk.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from curvebench.ebacs.builds import SERIES, ImportedBuild
from curvebench.ebacs.records import Record, RecordError, content_digest, records
from curvebench.errors import UserError
from curvebench.merge import printable
from curvebench.results import Run
from curvebench.store import Store

_NAMING_A_BUILD = {
    "tryfails",
    "fromcompiler",
    "objsize",
    "namespace",
    "timecop_pass",
    "timecop_fail",
    "timecop_error",
}
_TRY = re.compile(r"(?:^| )(crypto_\w+/\S+) (\S+)(?: [-+\d]+)?$")
_LONGEST_QUOTE = 300
_MOST_RUNS = 10_000
_MOST_HEADERS = 100

Note = tuple[int, str, str, str, str, int, str, str]  # run, path, compiler, model, date, line, kind, text


@dataclass
class Tally:
    runs: list[Run] = field(default_factory=list)
    builds: int = 0
    series: int = 0


class _Sorter:
    """Gives each record that says something of a build the name of that build."""

    def __init__(self, digest: str, host: str | None) -> None:
        self.runs: list[Run] = []
        self._digest, self._host = digest, host
        self._run_numbers: dict[tuple[str, str, str], int] = {}
        self._block: list[Record] = []  # the open measurement block, up to its `compiler` record
        self._measured: tuple[str, str] | None = None  # its build, from that record on

    def _run_number(self, record: Record) -> int:
        version, host, abi, date = record.head.split(" ")[:4]
        try:
            started = datetime.strptime(date, "%Y%m%d").replace(tzinfo=UTC).isoformat(timespec="milliseconds")
        except ValueError:
            raise RecordError(record.line, f"{date} is not a date") from None
        number = self._run_numbers.setdefault((version, host, abi), len(self.runs))
        if number == _MOST_RUNS:
            raise RecordError(record.line, f"a file may hold {_MOST_RUNS} hosts at most")
        if number == len(self.runs):
            uid = self._digest[:32] + (f"-{number}" if number else "")
            name = printable((self._host or host) + ("" if abi == "amd64" else f"-{abi}"))
            self.runs.append(Run(uid, started, name, {"supercop_version": version, "abi": printable(abi)}))
        self.runs[number].started = max(self.runs[number].started, started)
        return number

    def _in_block(self, record: Record) -> Iterator[tuple[str, str, Record]]:
        if record.kind == "implementation":
            self._block, self._measured = [record], None
        elif not self._block or self._block[0].head != record.head:
            if record.kind.endswith("cycles"):
                raise RecordError(record.line, "no `implementation` record says what this series measures")
        elif self._measured:
            if record.kind.endswith("cycles") or SERIES.fullmatch(record.text):
                yield *self._measured, record
        elif record.kind == "compiler":
            self._measured = (self._block[0].text.partition(" ")[0], record.text.partition(" ")[0])
            yield from (
                (*self._measured, header._replace(kind=f"={header.kind}"))
                for header in (*self._block, record)
            )
        elif record.kind.endswith("cycles"):
            raise RecordError(record.line, "no `compiler` record says how this series was built")
        elif len(self._block) < _MOST_HEADERS:
            self._block.append(record._replace(text=record.text[:_LONGEST_QUOTE]))

    def _attributed(self, record: Record) -> Iterable[tuple[str, str, Record]]:
        if record.kind in _NAMING_A_BUILD:
            path, compiler, text = [*record.text.split(" ", 2), "", ""][:3]
            if not compiler:
                raise RecordError(record.line, f"this `{record.kind}` record names no build")
            return [(path, compiler, record._replace(text=text[:_LONGEST_QUOTE]))]
        if record.kind == "try":  # it names no build if the implementation called exit(0)
            return [(match[1], match[2], record)] if (match := _TRY.search(record.text)) else []
        return [] if record.kind == "timecop_output" else self._in_block(record)

    def notes(self, path: Path) -> Iterator[Note]:
        head = ""
        for record in records(path):
            if record.head != head:
                head, run = record.head, self._run_number(record)
                *_, date, operation, primitive = head.split(" ")
                primitive, _, model = primitive.partition("/")
                prefix = f"{operation}/{primitive}/"
            for build, compiler, item in self._attributed(record):
                if build.startswith(prefix):
                    yield run, build, compiler, model, date, item.line, item.kind, item.text
                elif item.kind != "try":
                    raise RecordError(item.line, f"{build[:60]!r} is not an implementation of {prefix[:-1]}")


def _store_builds(store: Store, notes: Iterable[Note], tally: Tally) -> None:
    previous = None
    for (run, path, compiler, model), own in groupby(notes, key=lambda note: note[:4]):
        # SUPERCOP builds a claimant a second time if a subroutine has a faster, leaking implementation.
        label = f" ({model})" if previous == (run, path, compiler) else ""
        previous = (run, path, compiler)
        build = ImportedBuild(path, compiler, model, label)
        for *_, date, line, kind, text in own:
            tally.series += build.read(date, line, kind, text)
            if len(build.samples) >= 1000:
                store.save(tally.runs[run], [build.result], build.take_samples())
        build.conclude()
        tally.runs[run].facts |= build.host_facts
        store.save(tally.runs[run], [build.result], build.take_samples())
        tally.builds += 1


def import_data(store: Store, path: Path, host: str | None = None) -> Tally | None:
    """None if the store has this file's records already."""
    digest = content_digest(path)
    sorter = _Sorter(digest, host)
    with store.transaction() as database, closing(sqlite3.connect("")) as scratch:
        if database.execute("SELECT 1 FROM runs WHERE uid = ?", (digest[:32],)).fetchone():
            return None
        try:
            scratch.execute("CREATE TABLE notes (run, path, compiler, model, date, line, kind, text)")
            scratch.executemany("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", sorter.notes(path))
            tally = Tally(sorter.runs)
            _store_builds(
                store,
                scratch.execute("SELECT * FROM notes ORDER BY run, path, compiler, model, rowid"),
                tally,
            )
            if not tally.builds:
                raise RecordError(1, "no record of the file names a build")
        except RecordError as error:
            raise UserError(
                f"Cannot import {path}, {printable(str(error))}. Nothing of it was stored."
            ) from None
    return tally
