"""A figure for each commit of a line, and the commits at which it moved.

Each commit is stored as a run. Its facts hold `steps` (what `history_rows` shows) and `comparisons` (what a
later call need not time again).
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from typing import Any

from curvebench import host, queries
from curvebench.build.builder import Build
from curvebench.cache import digest
from curvebench.gate.comparison import Change, Comparer
from curvebench.gate.decision import Ratio
from curvebench.gate.duel import Outcome
from curvebench.gate.repository import Commit
from curvebench.gate.revisions import Key, Revision, Revisions, UnreadableTreeError
from curvebench.measure.session import all_series
from curvebench.pipeline import new_run
from curvebench.results import Measurement, Row, Run
from curvebench.rows import rows_of
from curvebench.store import Store

_IDENTITY = ("operation", "primitive", "implementation", "compiler", "metric", "bytes")
_STEP_KEYS = (*_IDENTITY, "status", "reason", "verdict", "ratio", "ratio_low", "ratio_high")
_MOVED = ("slower", "faster")


@dataclass(frozen=True)
class _Mark:
    build: Build
    commit: Commit


def _outcome(stored: dict[str, Any]) -> Outcome:
    return Outcome(Ratio(**stored["ratio"]), stored["base_cycles"], Measurement(**stored["head"]), seconds=0)


def _identity(row: Row) -> tuple[object, ...]:
    return tuple(row.get(key) for key in _IDENTITY)


class History:
    def __init__(self, revisions: Revisions, comparer: Comparer, store: Store) -> None:
        self._revisions = revisions
        self._comparer = comparer
        self._pipeline = revisions.pipeline
        self._store = store
        self._figures: dict[str, list[Measurement]] = {}  # by machine code
        self._previous: dict[Key, _Mark] = {}  # the last build that ran
        self._levels: dict[tuple[Key, int], _Mark] = {}  # where each metric last moved
        self._machine = host.name(), host.cpu_model()
        for key, outcomes in queries.comparisons(store, *self._machine).items():
            comparer.known[key] = [_outcome(outcome) for outcome in outcomes]

    def walk(self, commits: Sequence[Commit]) -> Iterator[Run]:
        """Each run is stored before the next commit is begun."""
        any_chosen = False
        for position, commit in enumerate(commits):
            self._pipeline.progress.note(f"Commit {position + 1} of {len(commits)}: {commit.short}")
            try:
                revision = self._revisions.at(commit)
            except UnreadableTreeError as error:
                if commit is commits[-1]:
                    raise
                self._pipeline.progress.note(f"It is left out. {error}")
                continue
            any_chosen |= bool(revision.builds)
            run, was_timed = self._measure(commit, revision)
            steps, keys = self._steps(commit, revision, len(commits))
            if position == 0 and commit.parents:
                steps = [
                    step | {"verdict": "baseline"} if step["verdict"] == "added" else step for step in steps
                ]
            if not was_timed:  # so that asking again adds nothing more to the database
                run.uid = digest(run.host, commit.hash, steps, [asdict(result) for result in run.results])[
                    :32
                ]
            run.facts |= {"steps": steps, "comparisons": self._settled(keys)}
            self._store.save(run, run.results)
            yield run
        self._revisions.require_matches("in these commits", any_chosen)

    def _known_figures(self, build: Build) -> list[Measurement] | None:
        if not self._figures.get(build.code):
            self._figures[build.code] = queries.figures(self._store, build.result, build.code, *self._machine)
        known = {(m.metric, m.bytes): m for m in self._figures[build.code]}
        wanted = all_series(build.implementation.operation, self._pipeline.config.message_bytes)
        found = [known.get((series.metric, series.bytes)) for series in wanted]
        return [figure for figure in found if figure] if all(found) else None

    def _measure(self, commit: Commit, revision: Revision) -> tuple[Run, bool]:
        """The commit's run, and whether anything had to be timed."""
        builds = list(revision.builds.values())
        for build in builds:  # a commit that changed no file shares its builds with the one before
            build.result = deepcopy(build.result)
            build.result.measurements = (build.ok and self._known_figures(build)) or []
        run = new_run(self._revisions.tree, builds)
        run.facts |= {"commit": commit.hash, "dirty": False, "committed": commit.date}
        run.facts |= {"subject": commit.subject, "parent": next(iter(commit.parents), None)}
        run.facts["threshold"] = self._comparer.policy.threshold_percent
        if fresh := [build for build in builds if build.ok and not build.result.measurements]:
            self._pipeline.measure(run, fresh, self._store)
            self._figures |= {build.code: build.result.measurements for build in fresh}
        return run, bool(fresh)

    def _settled(self, keys: Iterable[str]) -> dict[str, list[dict[str, Any]]]:
        threshold = self._comparer.policy.threshold_percent
        return {
            key: [asdict(replace(outcome, samples=[])) for outcome in outcomes]
            for key in keys
            if (outcomes := self._comparer.known.get(key))
            and all(outcome.ratio.verdict(threshold) != "inconclusive" for outcome in outcomes)
        }

    def _steps(self, commit: Commit, revision: Revision, commits: int) -> tuple[list[Row], list[str]]:
        """Compares each build with the one before it, and with the one at which its figure last moved."""
        before = Revision(None, {key: mark.build for key, mark in self._previous.items()})
        changes = self._comparer.changes(before, revision)
        drifts = {
            (key, n): Change(level.build, revision.builds[key])
            for (key, n), level in self._levels.items()
            if key in revision.builds and revision.builds[key].code != self._previous[key].build.code
        }
        self._comparer.time([*changes, *drifts.values()], commits)
        steps = []
        for change in changes:
            build = change.build
            key = (build.result.path, build.result.compiler)
            since = self._previous[key].commit.hash if key in self._previous else None
            for n, row in enumerate(self._comparer.rows([change], before, revision)):
                steps.append({name: row.get(name) for name in _STEP_KEYS} | {"since": since})
                if change.outcomes:
                    self._add_drift(steps[-1], drifts[key, n], (key, n), _Mark(build, commit))
            self._advance(key, change, commit)
        pairs = (change.needs_timing for change in [*changes, *drifts.values()])
        return steps, [self._comparer.key(*pair) for pair in pairs if pair]

    def _add_drift(self, step: Row, drift: Change, place: tuple[Key, int], here: _Mark) -> None:
        """Small steps that add up to more than the threshold get the verdict of their sum."""
        level = self._levels[place]
        if drift.outcomes and level.build.code != self._previous[place[0]].build.code:
            ratio = drift.outcomes[place[1]].ratio
            step |= {"drift": round(ratio.value, 5), "drift_since": level.commit.hash}
            verdict = ratio.verdict(self._comparer.policy.threshold_percent)
            if step["verdict"] in ("unchanged", "inconclusive") and verdict != "unchanged":
                step["verdict"] = verdict
                step["reason"] = f"the steps since {level.commit.short} add up to {ratio.value - 1:+.2%}"
        if step["verdict"] in _MOVED:
            self._levels[place] = here

    def _advance(self, key: Key, change: Change, commit: Commit) -> None:
        """A failed build is passed over, so that its repair is compared with the last one that ran."""
        head = change.head
        if change.verdict == "removed":
            del self._previous[key]
            self._levels = {place: mark for place, mark in self._levels.items() if place[0] != key}
        elif head and head.ok:
            self._previous[key] = _Mark(head, commit)
            for n in range(len(head.result.measurements)):
                self._levels.setdefault((key, n), self._previous[key])


def history_rows(runs: Iterable[Run]) -> list[Row]:
    """Each commit's figures with its steps, from the runs that `history` stored. Others are passed over.
    Where a commit was stored more than once, the later rows count, unless it only began their range."""
    rows: dict[tuple[object, ...], Row] = {}
    for row in (row for run in runs if "steps" in run.facts for row in _rows_with_steps(run)):
        key = (row["host"], row["commit"], *_identity(row))
        if key not in rows or row["verdict"] != "baseline":
            rows[key] = row
    return list(rows.values())


def _rows_with_steps(run: Run) -> Iterator[Row]:
    context = {key: run.facts[key] for key in ("commit", "committed", "subject", "parent", "threshold")}
    steps = {_identity(step): step for step in run.facts["steps"]}
    for row in rows_of(run):
        step = steps.get(_identity(row)) or steps[_identity(row | {"metric": None, "bytes": None})]
        yield row | {key: value for key, value in step.items() if key not in _IDENTITY} | context
    present = {(result.path, result.compiler) for result in run.results}
    for step in steps.values():
        if ("/".join(step[key] for key in _IDENTITY[:3]), step["compiler"]) not in present:
            yield step | {"host": run.host} | context
