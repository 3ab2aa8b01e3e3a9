"""Finds stored results through the indexes, so that an answer loads only the rows that it needs."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from curvebench.results import Measurement, Result, Run
from curvebench.store import AMONG, Store

Name = tuple[str, str, str]  # an operation, a primitive and an implementation
Parts = dict[tuple[int, str, str], list[str]]  # implementations, by run id, operation and primitive

_NAME = "operation, primitive, implementation"
# A run of a past commit is as old as that commit, so that it does not hide the figures of newer code.
_RUNS_BY_AGE = """
SELECT id, host, started FROM runs WHERE EXISTS (SELECT 1 FROM results WHERE run = runs.id)
ORDER BY julianday(coalesce(json_extract(facts, '$.committed'), started)), started, id
"""
_RUNS_OF_HISTORY = f"""
id IN (SELECT id FROM (
    SELECT id, dense_rank() OVER (
        PARTITION BY host
        ORDER BY julianday(json_extract(facts, '$.committed')) DESC, json_extract(facts, '$.commit')) AS age
    FROM runs WHERE host {AMONG} AND json_type(facts, '$.steps') IS NOT NULL)
WHERE age <= ?)
"""
_ON_MACHINE = "host = ? AND json_extract(facts, '$.cpu_model') = ?"
_SOUND_RESULT_WITH_CODE = f"""
id = (SELECT results.id FROM results CROSS JOIN runs ON runs.id = run
    WHERE ({_NAME}) = (?, ?, ?) AND instr(details, ?) AND json_extract(details, '$.code') = ?
        AND {_ON_MACHINE}
        AND (SELECT min(stopped != 'interrupted' AND NOT disturbed) FROM measurements WHERE result = results.id)
    ORDER BY run DESC LIMIT 1)
"""


class Latest:
    """Each implementation as it is in its newest run on each host."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._names: dict[tuple[str, str], list[str]] = {}
        with store.transaction(write=False) as database:
            runs = database.execute(_RUNS_BY_AGE).fetchall()
            for operation, primitive, name in database.execute(f"SELECT DISTINCT {_NAME} FROM results"):
                self._names.setdefault((operation, primitive), []).append(name)
        self._ages = {run: age for age, (run, _, _) in enumerate(runs)}
        self._hosts = {run: host for run, host, _ in runs}
        self._starts = {run: started for run, _, started in runs}
        self._security_bits = cache(self._stated_security_bits)
        self.hosts: set[str] = set(self._hosts.values())
        self.paths = {"/".join((*key, name)) for key, names in self._names.items() for name in names}

    def _newest(self, name: Name) -> Collection[int]:
        """A run for each host. Any that was added since `__init__` is passed over."""
        with self._store.transaction(write=False) as database:
            found = database.execute(f"SELECT DISTINCT run FROM results WHERE ({_NAME}) = (?, ?, ?)", name)
            runs = sorted((run for (run,) in found if run in self._ages), key=self._ages.__getitem__)
        return {self._hosts[run]: run for run in runs}.values()

    def _stated_security_bits(self, operation: str, primitive: str) -> int | None:
        query = f"""SELECT json_extract(details, '$.security_bits') AS bits FROM results
                    WHERE ({_NAME}) = (?, ?, ?) AND run = ? AND bits"""
        with self._store.transaction(write=False) as database:
            names = [(operation, primitive, name) for name in self._names[operation, primitive]]
            places = [(*name, run) for name in names for run in self._newest(name)]
            places.sort(key=lambda place: -self._ages[place[-1]])
            return next((bits for place in places for (bits,) in database.execute(query, place)), None)

    def find(self, paths: Collection[str], hosts: Collection[str]) -> Parts:
        parts: Parts = {}
        with self._store.transaction(write=False):
            for key, names in self._names.items():
                for name in names:
                    for run in self._newest((*key, name)) if "/".join((*key, name)) in paths else ():
                        if self._hosts[run] in hosts:
                            parts.setdefault((run, *key), []).append(name)
        return parts

    def load(self, parts: Parts) -> Iterator[Run]:
        """One primitive of one run at a time, oldest first. No lock is held between them.
        SUPERCOP's data has no security levels: it takes those stored for the same primitive."""
        runs: dict[int, Run] = {}
        condition = f"run = ? AND operation = ? AND primitive = ? AND implementation {AMONG}"
        for part in sorted(parts, key=lambda part: (self._starts[part[0]], part)):
            run, *primitive = part
            with self._store.transaction(write=False):
                runs = runs if run in runs else self._store.empty_runs("id = ?", run)
                results = self._store.results(condition, *part, json.dumps(parts[part]))
            for result in results:
                if not result.details.get("security_bits") and (bits := self._security_bits(*primitive)):
                    result.details["security_bits"] = bits
            if results:  # a merge may have replaced the run since `find`
                yield replace(runs[run], results=results)


def history(store: Store, commits: int, paths: Collection[str], hosts: Collection[str]) -> Iterator[Run]:
    """The runs that `history` stored for the newest `commits` on each host, with the results of `paths`."""
    condition = f"run = ? AND operation || '/' || primitive || '/' || implementation {AMONG}"
    wanted = json.dumps(list(paths))
    for run_id, run in store.empty_runs(_RUNS_OF_HISTORY, json.dumps(list(hosts)), commits).items():
        yield replace(run, results=store.results(condition, run_id, wanted))


def comparisons(store: Store, host: str, cpu_model: str) -> dict[str, Any]:
    """What `history` has timed against each other on this machine."""
    query = f"""SELECT json_extract(facts, '$.comparisons') AS found FROM runs
                WHERE {_ON_MACHINE} AND found IS NOT NULL ORDER BY started, id"""
    with store.transaction(write=False) as database:
        tables = (json.loads(text) for (text,) in database.execute(query, (host, cpu_model)))
        return {key: value for table in tables for key, value in table.items()}


def figures(store: Store, result: Result, code: str, host: str, cpu_model: str) -> list[Measurement]:
    """The last undisturbed figures that this machine stored for this implementation with this machine code."""
    name = (result.operation, result.primitive, result.implementation)
    found = store.results(_SOUND_RESULT_WITH_CODE, *name, code, code, host, cpu_model)
    return found[0].measurements if found else []
