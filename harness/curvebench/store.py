"""The results database: one SQLite file. Every write is a transaction, so a crash loses none before it."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Self

from curvebench.errors import UserError
from curvebench.results import Measurement, Result, Run, Sample

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"cbch")
_SQLITE = b"SQLite format 3\0"
_SCHEMA = """
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, started TEXT NOT NULL, host TEXT NOT NULL,
    facts TEXT NOT NULL);
CREATE TABLE results (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs,
    operation TEXT NOT NULL, primitive TEXT NOT NULL, implementation TEXT NOT NULL, compiler TEXT NOT NULL,
    status TEXT NOT NULL, reason TEXT, verified TEXT NOT NULL, constant_time TEXT NOT NULL,
    disputed INTEGER NOT NULL, details TEXT NOT NULL,
    UNIQUE (run, operation, primitive, implementation, compiler));
CREATE INDEX results_by_name ON results (operation, primitive, implementation, run);
CREATE TABLE measurements (
    result INTEGER NOT NULL REFERENCES results, metric TEXT NOT NULL, bytes INTEGER,
    cycles REAL NOT NULL, low REAL, high REAL, counter TEXT NOT NULL, processes INTEGER NOT NULL,
    stopped TEXT NOT NULL, disturbed INTEGER NOT NULL, selection REAL);
CREATE INDEX measurements_by_result ON measurements (result);
CREATE TABLE samples (
    result INTEGER NOT NULL REFERENCES results, metric TEXT NOT NULL, bytes INTEGER,
    round INTEGER NOT NULL, layout INTEGER NOT NULL, slices TEXT NOT NULL);
CREATE INDEX samples_by_result ON samples (result)
"""
_RESULT_COLUMNS = [field.name for field in fields(Result) if field.name != "measurements"]
_MEASUREMENT_COLUMNS = [field.name for field in fields(Measurement)]
_key = attrgetter("operation", "primitive", "implementation", "compiler")
_HAS_KEY = "(operation, primitive, implementation, compiler) = (?, ?, ?, ?)"
AMONG = "IN (SELECT value FROM json_each(?))"  # takes a JSON list of any length

# The result, the metric and the message length that a sample belongs to.
OwnedSample = tuple[Result, str, int | None, Sample]


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


class Store:
    def __init__(self, path: Path, create: bool = True) -> None:
        self.path = path
        if not create and not path.exists():
            raise UserError(f"There are no results in {path} yet. `curvebench run` measures and stores some.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=120, isolation_level=None)
        try:
            self._check_format(create)
        except BaseException:
            self._connection.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            is_full = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
            advice = "What was stored before is safe. Free some space, or give" if is_full else "Give"
            raise UserError(
                f"Cannot use the database {self.path}: {error}. {advice} another with --db."
            ) from None

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing. One inside another joins it."""
        if self._connection.in_transaction:
            yield self._connection
            return
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self._connection

    def _check_format(self, create: bool) -> None:
        with self.transaction(write=create) as database:
            application, version, tables = (
                database.execute(query).fetchone()[0]
                for query in (
                    "PRAGMA application_id",
                    "PRAGMA user_version",
                    "SELECT count(*) FROM sqlite_master",
                )
            )
            if not (tables or application or version):
                if not create:
                    raise UserError(f"There are no results in {self.path} yet. `curvebench run` stores some.")
                stamps = [
                    f"PRAGMA application_id = {_APPLICATION_ID}",
                    f"PRAGMA user_version = {FORMAT_VERSION}",
                ]
                for statement in [*_SCHEMA.split(";"), *stamps]:
                    database.execute(statement)
            elif application != _APPLICATION_ID:
                raise UserError(f"{self.path} is not a curvebench database. Give another with --db.")
            elif version > FORMAT_VERSION:
                raise UserError(
                    f"{self.path} is from a newer curvebench (format {version}; this one reads {FORMAT_VERSION}). "
                    "Upgrade, or give another with --db."
                )

    def save(self, run: Run, results: Iterable[Result], samples: Iterable[OwnedSample] = ()) -> None:
        """Adds or updates the run and these results of it, and adds new samples of those results."""
        with self.transaction() as database:
            database.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?) ON CONFLICT (uid) DO UPDATE SET facts = excluded.facts",
                (run.uid, run.started, run.host, json.dumps(run.facts)),
            )
            (run_id,) = database.execute("SELECT id FROM runs WHERE uid = ?", (run.uid,)).fetchone()
            ids = {id(result): self._save_result(database, run_id, result) for result in results}
            database.executemany(
                "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?)",
                (
                    (ids[id(result)], metric, length, sample.round, sample.layout, json.dumps(sample.slices))
                    for result, metric, length, sample in samples
                ),
            )

    @staticmethod
    def _save_result(database: sqlite3.Connection, run_id: int, result: Result) -> int:
        query = f"SELECT id FROM results WHERE run = ? AND {_HAS_KEY}"
        (known,) = database.execute(query, (run_id, *_key(result))).fetchone() or (None,)
        values = [*(getattr(result, name) for name in _RESULT_COLUMNS[:-1]), json.dumps(result.details)]
        marks = ", ?" * len(values)
        result_id = database.execute(
            f"REPLACE INTO results VALUES (?, ?{marks})", (known, run_id, *values)
        ).lastrowid
        assert result_id is not None
        database.execute("DELETE FROM measurements WHERE result = ?", (result_id,))
        database.executemany(
            f"INSERT INTO measurements VALUES (?{', ?' * len(_MEASUREMENT_COLUMNS)})",
            ((result_id, *vars(measurement).values()) for measurement in result.measurements),
        )
        if result.status != "ok":
            database.execute("DELETE FROM samples WHERE result = ?", (result_id,))
        return result_id

    def runs(self, uids: Collection[str] | None = None) -> list[Run]:
        """These, or else all, whole and oldest first. queries.py loads less."""
        choice = ("1",) if uids is None else (f"uid {AMONG}", json.dumps(list(uids)))
        with self.transaction(write=False):
            runs = self.empty_runs(*choice)
            for run_id, run in runs.items():
                run.results = self.results("run = ?", run_id)
        return [run for run in runs.values() if run.results]

    def empty_runs(self, condition: str, *values: object) -> dict[int, Run]:
        """Those that meet an SQL condition, by id, oldest first, without their results."""
        with self.transaction(write=False) as database:
            rows = database.execute(f"SELECT * FROM runs WHERE {condition} ORDER BY started, id", values)
            return {
                key: Run(uid, started, host, json.loads(facts)) for key, uid, started, host, facts in rows
            }

    def results(self, condition: str, *values: object) -> list[Result]:
        """Those that meet an SQL condition, with their figures, in the order of their arrival."""
        with self.transaction(write=False) as database:
            rows = database.execute(f"SELECT * FROM results WHERE {condition} ORDER BY +id", values)
            results = {}
            for row in rows:
                result = results[row[0]] = Result(*row[2:])
                result.disputed, result.details = bool(result.disputed), json.loads(row[-1])
            query = f"SELECT * FROM measurements WHERE result {AMONG} ORDER BY result, rowid"
            for row in database.execute(query, (json.dumps(list(results)),)):
                measurement = Measurement(*row[1:])
                measurement.disturbed = bool(measurement.disturbed)
                results[row[0]].measurements.append(measurement)
        return list(results.values())

    def samples(self, run: Run) -> Iterator[OwnedSample]:
        """Those of the results that `run` holds."""
        query = f"""SELECT metric, bytes, round, layout, slices FROM samples WHERE result = (
            SELECT id FROM results WHERE run = (SELECT id FROM runs WHERE uid = ?) AND {_HAS_KEY})"""
        for result in run.results:
            with self.transaction(write=False) as database:
                rows = database.execute(query, (run.uid, *_key(result))).fetchall()
            for metric, length, round_number, layout, slices in rows:
                yield (
                    result,
                    metric,
                    length,
                    Sample(round_number, layout, list(map(tuple, json.loads(slices)))),
                )
