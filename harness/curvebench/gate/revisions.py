"""Builds and validates a tree as it is at a commit, or as it is now."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from curvebench.build.builder import Build
from curvebench.catalog import Implementation, Primitive, discover, surrounding_tree
from curvebench.errors import UserError
from curvebench.gate.repository import Commit, Repository
from curvebench.gate.snapshot import Snapshot, read_snapshot
from curvebench.patterns import matching, select
from curvebench.pipeline import Pipeline

Key = tuple[str, str]  # an implementation's path, and a compiler line


class UnreadableTreeError(UserError):
    """A commit has a manifest, a checksum or vectors that cannot be read."""


@dataclass(frozen=True)
class Revision:
    commit: Commit | None  # None for the working tree
    builds: dict[Key, Build]

    @property
    def name(self) -> str:
        return self.commit.short if self.commit else "the working tree"

    @property
    def primitives(self) -> dict[str, Primitive]:
        primitives = (build.implementation.primitive for build in self.builds.values())
        return {primitive.path: primitive for primitive in primitives}


def locate(tree: Path | None) -> tuple[Repository, Path]:
    """The given tree, else the one around the current directory, else the top of its repository."""
    start = (tree or Path.cwd()).resolve()
    repository = Repository.around(start)
    if tree:
        return repository, start
    around = surrounding_tree()
    return repository, around if around and around.is_relative_to(repository.root) else repository.root


class Revisions:
    def __init__(
        self, repository: Repository, tree: Path, patterns: Sequence[str], pipeline: Pipeline
    ) -> None:
        self.repository = repository
        self.tree = tree
        self.pipeline = pipeline
        self.patterns = patterns or pipeline.config.patterns
        self.only: Collection[str] | None = None  # paths, to narrow the patterns' choice
        self._paths_seen: set[str] = set()
        self._prefix = "".join(f"{part}/" for part in tree.relative_to(repository.root).parts)
        self._last: tuple[Snapshot, Revision] | None = None

    def _snapshot(self, commit: Commit) -> Snapshot:
        return read_snapshot(self.repository, commit.hash, self._prefix, self.patterns)

    def _chosen(self, tree: Path) -> list[Implementation]:
        """Unlike catalog.choose, this allows a pattern to match nothing: another revision may have it."""
        everything = discover(tree)
        paths = {implementation.path for implementation in everything}
        self._paths_seen |= paths
        patterns = [pattern for pattern in self.patterns if matching(paths, pattern)]
        chosen = (
            select(paths, patterns, self.pipeline.config.exclude) if patterns or not self.patterns else set()
        )
        return [
            item for item in everything if item.path in chosen and (not self.only or item.path in self.only)
        ]

    def _check(self, commit: Commit | None, implementations: Sequence[Implementation]) -> Revision:
        builds = self.pipeline.check(implementations)
        return Revision(commit, {(build.result.path, build.result.compiler): build for build in builds})

    def _check_snapshot(self, commit: Commit, snapshot: Snapshot) -> Revision:
        if self._last and self._last[0] == snapshot:
            return replace(self._last[1], commit=commit)
        with self.pipeline.cache.scratch() as directory:
            try:
                revision = self._check(commit, self._chosen(snapshot.write(directory)))
            except UserError as error:
                if f"{directory}/" not in str(error):
                    raise
                raise UnreadableTreeError(str(error).replace(f"{directory}/", f"{commit.short}:")) from None
        self._last = (snapshot, revision)
        return revision

    def at(self, commit: Commit) -> Revision:
        return self._check_snapshot(commit, self._snapshot(commit))

    def pair(self, base: Commit, head: Commit | None) -> tuple[Revision, Revision]:
        """If the files are the same on both sides, one check serves both."""
        snapshot = self._snapshot(base)
        if head:
            pair = self._check_snapshot(base, snapshot), self.at(head)
        else:
            now = self._check(None, self._chosen(self.tree))
            same = snapshot.equals_working_tree()
            pair = replace(now, commit=base) if same else self._check_snapshot(base, snapshot), now
        self.require_matches(f"at {pair[0].name} or {pair[1].name}", any(side.builds for side in pair))
        return pair

    def require_matches(self, where: str, any_chosen: bool) -> None:
        """Each pattern must have matched in one of the revisions so far."""
        if not self._paths_seen:
            raise UserError(
                f"{self.tree} has no implementation {where}: "
                "one is a directory OPERATION/PRIMITIVE/NAME with an api.h. Name the tree with --tree DIR."
            )
        select(self._paths_seen, self.patterns, where=where)
        if not any_chosen:
            raise UserError("The config's `exclude` leaves nothing to run.")
