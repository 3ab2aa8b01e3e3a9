"""The files of one commit that a build can reach.

They come from git's objects, not from `git archive`, which would obey export-ignore and leave out submodules.
"""

import os
import posixpath
import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from curvebench.catalog import MANIFEST, implementation_paths
from curvebench.errors import UserError
from curvebench.gate.repository import LINK, SUBMODULE, Entry, GitError, Repository
from curvebench.operations import operation_names
from curvebench.patterns import matching

LARGE_TREE = 1000  # files
_SUBROUTINE = re.compile(rb"(crypto_[a-z]+)_([a-z0-9]+)(?:_publicinputs)?\.h")


class _Listing:
    """A commit's entries by path. A submodule's are added when a path leads into it."""

    def __init__(self, repository: Repository, commit: str) -> None:
        self.entries: dict[str, tuple[Repository, Entry]] = {}
        self._root = repository.root
        self._add("", repository, commit)

    def _add(self, prefix: str, repository: Repository, commit: str) -> None:
        self.entries |= {prefix + path: (repository, e) for path, e in repository.entries(commit).items()}
        self._paths = sorted(self.entries)

    def _open_submodule(self, path: str) -> None:
        _, entry = self.entries.pop(path)
        try:
            self._add(f"{path}/", Repository(self._root / path), entry.object)
        except GitError:
            raise UserError(
                f"The submodule {path} lacks the commit {entry.object[:10]}. "
                "Run `git submodule update --init --recursive`, and fetch its history."
            ) from None

    def reached_by(self, path: str) -> list[str]:
        """The file at `path`, or all under it, or the link that lies on the way to it."""
        parts = path.split("/")
        found = [step for n in range(len(parts)) if (step := "/".join(parts[: n + 1])) in self.entries]
        if not found:  # "0" follows "/"
            found = self._paths[bisect_left(self._paths, f"{path}/") : bisect_left(self._paths, f"{path}0")]
        for name in found:
            if self.entries[name][1].mode == SUBMODULE:
                self._open_submodule(name)
                return self.reached_by(path)
        return found


@dataclass
class Snapshot:
    root: Path  # of the repository
    tree: str  # the eBACS tree's path in it: empty, or ending in a slash
    tops: set[str]  # the paths that were asked for, whether or not the commit has them
    files: dict[str, bytes]
    links: dict[str, str]  # the target, relative to the root; or absolute, if it is outside the repository
    patterns: Sequence[str]  # if it holds only the primitives that these match

    def write(self, directory: Path) -> Path:
        """Returns the eBACS tree. Links come last, so that nothing is written through one."""
        names = [*self.files, *self.links]
        if any(".." in name.split("/") for name in names):
            raise UserError(f"A commit in {self.root} has a path with '..' in it. See `git fsck`.")
        for folder in {self.tree, *map(posixpath.dirname, names)}:
            (directory / folder).mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (directory / name).write_bytes(content)
        for name, target in self.links.items():
            (directory / name).symlink_to(directory / target)
        return directory / self.tree

    def equals_working_tree(self) -> bool:
        """Judged by content, so untracked and ignored files count."""
        paths = implementation_paths(self.root / self.tree, self.patterns) if self.patterns else []
        chosen_now = _primitives(self.tree, (path for p in self.patterns for path in matching(paths, p)))
        waiting, seen = [*self.tops, *chosen_now, *self.files, *self.links], set()
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            try:
                waiting += self._compare(name)
            except (OSError, ValueError):
                return False
        return True

    def _compare(self, name: str) -> list[str]:
        """A directory's members. Raises if the working tree differs here."""
        path = f"{self.root}/{name}"  # pathlib would double the time
        if name in self.links:
            same = _target(self.root, name, os.readlink(path)) == self.links[name]  # noqa: PTH115
        elif name in self.files:
            same = Path(path).read_bytes() == self.files[name]
        elif os.path.isdir(path):  # noqa: PTH112
            return [f"{name}/{member.name}" for member in os.scandir(path) if member.name[0] != "."]
        else:
            same = not os.path.lexists(path) or any(name.startswith(f"{link}/") for link in self.links)
        if not same:
            raise ValueError(name)
        return []


def _target(root: Path, link: str, text: str) -> str:
    return posixpath.normpath(posixpath.join(str(root), link, "..", text)).removeprefix(f"{root}/")


def _named_in(tree: str, path: str, content: bytes) -> Iterator[str]:
    """The subroutines that a source includes, and the vectors that a manifest names."""
    for operation, primitive in set(_SUBROUTINE.findall(content)):
        yield f"{tree}{operation.decode()}/{primitive.decode()}"
    if posixpath.basename(path) == MANIFEST:
        with suppress(ValueError, KeyError, TypeError):  # the catalogue will say what is wrong with it
            vectors = tomllib.loads(content.decode("utf-8-sig"))["vectors"]
            yield posixpath.normpath(posixpath.join(path, "..", vectors))


def _primitives(tree: str, names: Iterable[str]) -> set[str]:
    return {tree + "/".join(name.split("/")[:2]) for name in names}


def _matching_primitives(listing: _Listing, tree: str, patterns: Sequence[str]) -> set[str] | None:
    """Those that the patterns can match. None if all should be read: the tree is small, or near names are due."""
    paths = [path for name in operation_names() for path in listing.reached_by(tree + name)]
    if not patterns or len(paths) < LARGE_TREE:
        return None
    names = [path.removeprefix(tree) for path in paths]
    folders = {name.removesuffix("/api.h") for name in names if name.endswith("/api.h")}
    # A link outside an implementation may lead to more of them.
    links = {
        n for n in names if n.rpartition("/")[0] not in folders and listing.entries[tree + n][1].mode == LINK
    }
    matches = [matching(folders | links, pattern) for pattern in patterns]
    return _primitives(tree, links.union(*matches)) if all(matches) else None


def read_snapshot(repository: Repository, commit: str, tree: str, patterns: Sequence[str]) -> Snapshot:
    listing = _Listing(repository, commit)
    primitives = _matching_primitives(listing, tree, patterns)
    snapshot = Snapshot(repository.root, tree, set(), {}, {}, patterns if primitives else ())
    wanted = (primitives or {tree + name for name in operation_names()}) | {f"{tree}include"}
    while wanted:
        snapshot.tops |= wanted
        reached = {path for top in wanted for path in listing.reached_by(top)}
        fresh = {
            path: listing.entries[path] for path in reached - snapshot.files.keys() - snapshot.links.keys()
        }
        contents: dict[str, bytes] = {}
        for owner in {owner for owner, _ in fresh.values()}:
            contents |= owner.contents(entry.object for other, entry in fresh.values() if other is owner)
        wanted = set()
        for path, (_, entry) in fresh.items():
            if entry.mode == LINK:
                snapshot.links[path] = _target(repository.root, path, os.fsdecode(contents[entry.object]))
                wanted.add(snapshot.links[path])
            else:
                snapshot.files[path] = contents[entry.object]
                wanted.update(_named_in(tree, path, snapshot.files[path]))
        wanted = {path for path in wanted - snapshot.tops if not path.startswith("/")}
    return snapshot
