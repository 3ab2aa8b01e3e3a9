"""Merges another results database into a store. The other file is data from anywhere: it is only read, every
value is validated, and it is merged whole or not at all."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime
from itertools import chain
from pathlib import Path
from types import UnionType
from typing import Any

from curvebench.errors import UserError
from curvebench.store import Store

LARGEST_FILE = 4 << 30
_LONGEST_VALUE = 4 << 20
_BATCH = 150  # rows in one statement; older SQLites take 999 values
_TABLES = ("runs", "results", "measurements", "samples")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMBER = r"-?(?:0|[1-9]\d*+)(?:\.\d++)?+(?:e[-+]\d\d)?+"
_SLICE = rf"\[{_NUMBER}, {_NUMBER}, {_NUMBER}\]"
_SLICES = re.compile(rf"\[(?:{_SLICE}(?:, {_SLICE})*+)?\]", re.ASCII)
_CHOICES = {
    "status": ("ok", "failed", "skipped"),
    "verified": ("checksum", "majority", "none"),
    "constant_time": ("pass", "fail", "unchecked", "unclaimed"),
}
_Kinds = dict[str, UnionType | type]
_COMMIT_KINDS: _Kinds = {"commit": str, "committed": str, "subject": str, "threshold": int | float}
_STEP_KINDS: _Kinds = {
    **dict.fromkeys(("operation", "primitive", "implementation", "compiler"), str),
    **dict.fromkeys(("ratio", "ratio_low", "ratio_high", "drift"), int | float | None),
}
# Each query finds rows that contradict the rest.
_CONTRADICTIONS = {
    "a result belongs to no run": "SELECT 1 FROM results WHERE run NOT IN (SELECT id FROM runs)",
    "a figure belongs to no build that passed": (
        "SELECT 1 FROM measurements WHERE result NOT IN (SELECT id FROM results WHERE status = 'ok')"
    ),
    "a sample belongs to no result": "SELECT 1 FROM samples WHERE result NOT IN (SELECT id FROM results)",
    "a figure is not positive": "SELECT 1 FROM measurements WHERE cycles <= 0",
    "a figure is there twice": "SELECT 1 FROM measurements GROUP BY result, metric, bytes HAVING count(*) > 1",
}


def printable(text: str) -> str:
    """Text from another machine, without what a terminal would obey."""
    return text if text.isprintable() else _CONTROL.sub("\ufffd", text)


def _flat(table: object, kinds: _Kinds) -> dict[str, Any]:
    """`kinds` has the types of the keys that reports compute with. A key that is absent counts as null."""
    if not isinstance(table, dict) or any(isinstance(value, dict | list) for value in table.values()):
        raise ValueError("it is not a flat JSON object")
    for key, kind in kinds.items():
        if not isinstance(table.get(key), kind):
            raise ValueError(f"{key} is missing or of the wrong type")
    return {printable(key): printable(v) if isinstance(v, str) else v for key, v in table.items()}


def _details(text: str) -> str:
    return json.dumps(_flat(json.loads(text), {}), allow_nan=False)


def _facts(text: str) -> str:
    """A run of `history` keeps its steps. Its comparisons only spare that host some timing, and are dropped."""
    facts, history = json.loads(text), {}
    if isinstance(facts, dict) and isinstance(facts.get("steps"), list):
        history["steps"] = [_flat(step, _STEP_KINDS) for step in facts.pop("steps")]
        facts.pop("comparisons", None)
    elif isinstance(facts, dict) and "steps" in facts:
        raise ValueError("steps is not a list")
    kinds: _Kinds = {"yardstick_cycles": int | float | None, **(_COMMIT_KINDS if history else {})}
    return json.dumps(_flat(facts, kinds) | history, allow_nan=False)


def _time(text: str) -> str:
    datetime.fromisoformat(text)
    return printable(text)


_CLEANERS: dict[str, Callable[[str], str]] = {"facts": _facts, "details": _details, "started": _time}


def _columns(database: sqlite3.Connection, table: str) -> list[Any]:
    """Name, type, whether it is required, and whether it is computed."""
    query = 'SELECT name, type, "notnull" OR pk, hidden FROM pragma_table_xinfo(?)'
    return database.execute(query, (table,)).fetchall()


def _check_shape(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    for stamp in ("application_id", "user_version"):
        theirs, ours = (database.execute(f"PRAGMA {stamp}").fetchone() for database in (source, target))
        if theirs != ours:
            raise ValueError(
                "it is not a curvebench database"
                if stamp == "application_id"
                else f"it has format {theirs[0]} and this curvebench has {ours[0]}: use one version for both"
            )
    # A view, a virtual table or a computed column would run the file's own SQL.
    plain = source.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0").fetchall()
    for table in _TABLES:
        if (table,) not in plain or _columns(source, table) != _columns(target, table):
            raise ValueError(f"its table {table} is not the one that curvebench makes")


def _check_values(source: sqlite3.Connection) -> None:
    for table in _TABLES:
        faults = []
        for name, kind, required, _ in _columns(source, table):
            valid = f"typeof({name}) = '{kind.lower()}'"
            if kind == "REAL":
                valid += f" AND abs({name}) < 1e30"
            if name in _CHOICES:
                valid += f" AND {name} IN {_CHOICES[name]}"
            faults.append(f"WHEN NOT ({valid}{'' if required else f' OR {name} IS NULL'}) THEN '{name}'")
        query = f"SELECT CASE {' '.join(faults)} END AS fault FROM {table} WHERE fault IS NOT NULL"
        if found := source.execute(query).fetchone():
            raise ValueError(f"{table}.{found[0]} holds a value that it cannot have")
    for contradiction, query in _CONTRADICTIONS.items():
        if source.execute(query).fetchone():
            raise ValueError(contradiction)


def _rows(source: sqlite3.Connection, table: str) -> Iterator[list[Any]]:
    texts = [
        (index, name, _CLEANERS.get(name, printable))
        for index, (name, kind, *_) in enumerate(_columns(source, table))
        if kind == "TEXT"
    ]
    for row in map(list, source.execute(f"SELECT * FROM {table} ORDER BY rowid")):
        for index, name, clean in texts:
            try:
                row[index] = None if row[index] is None else clean(row[index])
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{table}.{name} holds a value that it cannot have ({error})") from None
        yield row


def _insertion(target: sqlite3.Connection, table: str) -> str:
    return f"INSERT INTO {table} VALUES ({', '.join('?' * len(_columns(target, table)))})"


def _extent(database: sqlite3.Connection, run: int) -> int:
    """Grows as a run goes on."""
    query = """SELECT count(*) + total((SELECT count(*) FROM samples WHERE result = results.id))
               FROM results WHERE run = ?"""
    return int(database.execute(query, (run,)).fetchone()[0])


def _forget(target: sqlite3.Connection, run: int) -> None:
    for table in ("samples", "measurements"):
        target.execute(f"DELETE FROM {table} WHERE result IN (SELECT id FROM results WHERE run = ?)", (run,))
    target.execute("DELETE FROM results WHERE run = ?", (run,))
    target.execute("DELETE FROM runs WHERE id = ?", (run,))


def _copy_samples(source: sqlite3.Connection, target: sqlite3.Connection, results: dict[int, Any]) -> None:
    """Samples are nearly all of a file, so no line of Python runs for each."""
    if not all(map(_SLICES.fullmatch, chain.from_iterable(source.execute("SELECT slices FROM samples")))):
        raise ValueError("samples.slices holds what is not a list of triples of numbers")
    if any(map(_CONTROL.search, chain.from_iterable(source.execute("SELECT DISTINCT metric FROM samples")))):
        raise ValueError("samples.metric holds a control character")
    source.execute("CREATE TEMP TABLE ids (theirs INTEGER PRIMARY KEY, ours)")
    source.executemany("INSERT INTO temp.ids VALUES (?, ?)", results.items())
    rest = ", ".join(name for name, *_ in _columns(source, "samples")[1:])
    rows = source.execute(f"SELECT ours, {rest} FROM samples CROSS JOIN temp.ids ON theirs = result")
    marks = f"({', '.join('?' * len(rows.description))})"
    while batch := rows.fetchmany(_BATCH):
        values = list(chain.from_iterable(batch))
        target.execute(f"INSERT INTO samples VALUES {', '.join([marks] * len(batch))}", values)


def _copy(source: sqlite3.Connection, target: sqlite3.Connection, host: str | None) -> dict[str, bool]:
    added, runs, results = {}, {}, {}
    for their_id, uid, started, their_host, *rest in _rows(source, "runs"):
        name = their_host if host is None else printable(host)
        known = target.execute("SELECT id, started, host FROM runs WHERE uid = ?", (uid,)).fetchone()
        # A run that was merged while it was still going is replaced. No host replaces another's.
        if known and known[1:] == (started, name) and _extent(source, their_id) > _extent(target, known[0]):
            _forget(target, known[0])
            known = None
        added[uid] = not known
        if not known:
            runs[their_id] = target.execute(
                _insertion(target, "runs"), (None, uid, started, name, *rest)
            ).lastrowid
    if runs:
        insertion = _insertion(target, "results")
        for their_id, run, *rest in _rows(source, "results"):
            if run in runs:
                results[their_id] = target.execute(insertion, (None, runs[run], *rest)).lastrowid
        rows = ((results[old], *rest) for old, *rest in _rows(source, "measurements") if old in results)
        target.executemany(_insertion(target, "measurements"), rows)
        _copy_samples(source, target, results)
    return added


def merge(store: Store, path: Path, host: str | None = None) -> dict[str, bool]:
    """Adds the runs of the database at `path`, under the name `host` if one is given. Returns the uid of each
    run in the file, and whether it was new. Merging a file again changes nothing."""
    if not path.is_file() or path.stat().st_size > LARGEST_FILE:
        raise UserError(f"Cannot merge {path}: it is not a file of at most {LARGEST_FILE >> 30} GiB.")
    if path.samefile(store.path):
        raise UserError(f"Cannot merge {path} into itself. Give another database with --db.")
    with store.transaction() as target:
        try:
            with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as source:
                source.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
                source.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; BEGIN")
                _check_shape(source, target)
                _check_values(source)
                return _copy(source, target, host)
        except (ValueError, sqlite3.DatabaseError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise  # the store explains a full disk
            raise UserError(
                f"Cannot merge {path}: {printable(str(error))}. Nothing of it was stored."
            ) from None
