"""Finds the first commit that is slower than a good one, or broken, without checking anything out."""

from collections.abc import Sequence
from dataclasses import dataclass

from curvebench.gate.comparison import REGRESSIONS, Change, Comparer
from curvebench.gate.repository import Commit
from curvebench.gate.revisions import Key, Revision, Revisions, UnreadableTreeError
from curvebench.results import Row


@dataclass
class Finding:
    culprits: list[Commit]  # none if the bad commit is not bad; several if some could not be tested
    rows: list[Row]  # a lone culprit against its parent; otherwise the bad commit against the good one
    changes: list[Change]
    head: Revision


def _key(row: Row) -> Key:
    return f"{row['operation']}/{row['primitive']}/{row['implementation']}", row["compiler"]


def _narrowed(revision: Revision, keys: set[Key]) -> Revision:
    return Revision(revision.commit, {key: build for key, build in revision.builds.items() if key in keys})


class _Search:
    """Follows the builds that got slower; if none did, those that broke or vanished."""

    def __init__(self, revisions: Revisions, comparer: Comparer, good: Revision, regressions: Sequence[Row]):
        self._revisions = revisions
        self._comparer = comparer
        self._slower = [row for row in regressions if row["verdict"] == "slower"]
        self._keys = {_key(row) for row in self._slower or regressions}
        self._good = _narrowed(good, self._keys)
        paths = {path for path, _ in self._keys}
        if not self._slower:  # a wrong result may show only beside the primitive's other implementations
            primitives = tuple("/".join(path.split("/")[:2]) + "/" for path in paths)
            paths |= {path for path, _ in good.builds if path.startswith(primitives)}
        revisions.only = paths

    def at(self, commit: Commit) -> Revision:
        return _narrowed(self._revisions.at(commit), self._keys)

    def is_bad(self, commit: Commit) -> bool | None:
        """None if it cannot be told. Too close to the threshold, the estimate decides."""
        try:
            revision = self.at(commit)
        except UnreadableTreeError:
            return None
        changes = self._comparer.changes(self._good, revision)
        if not self._slower:
            return any(change.verdict in REGRESSIONS for change in changes)
        self._comparer.time(changes)
        wanted = {(_key(row), row["metric"], row["bytes"]) for row in self._slower}
        ratios = [
            row["ratio"]
            for row in self._comparer.rows(changes, self._good, revision)
            if "metric" not in row or (_key(row), row["metric"], row["bytes"]) in wanted
        ]
        if any(ratio and ratio > 1 + self._comparer.policy.threshold_percent / 100 for ratio in ratios):
            return True
        return None if None in ratios else False


def bisect(revisions: Revisions, comparer: Comparer, good: Commit, bad: Commit) -> Finding:
    repository, progress = revisions.repository, revisions.pipeline.progress
    first, last = revisions.pair(good, bad)
    changes = comparer.compare(first, last)
    finding = Finding([], comparer.rows(changes, first, last), changes, last)
    broken_before = {key for key, build in first.builds.items() if build.result.is_finding}
    regressions = [r for r in finding.rows if r["verdict"] in REGRESSIONS and _key(r) not in broken_before]
    if not regressions:
        return finding
    search = _Search(revisions, comparer, first, regressions)
    goods, untestable = [good.hash], set()
    while True:
        suspects = repository.suspects(bad.hash, goods)
        untested = [name for name in suspects if name != bad.hash and name not in untestable]
        if not untested:
            break
        commit = repository.commit(untested[0])
        is_bad = search.is_bad(commit)
        state = {True: "bad", False: "good", None: "cannot be tested"}[is_bad]
        progress.note(f"{len(suspects)} commits left. {commit.short}: {state}")
        if is_bad:
            bad = commit
        elif is_bad is None:
            untestable.add(commit.hash)
        else:
            goods.append(commit.hash)
    finding.culprits = [repository.commit(name) for name in suspects]
    if len(suspects) == 1 and bad.parents:
        parent, finding.head = search.at(repository.commit(bad.parents[0])), search.at(bad)
        finding.changes = comparer.compare(parent, finding.head)
        finding.rows = comparer.rows(finding.changes, parent, finding.head)
    return finding
