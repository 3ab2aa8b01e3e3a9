"""Reads commits and their files from git. Nothing here writes to a repository or looks at its index."""

import io
import os
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from curvebench.errors import UserError

LINK, SUBMODULE = "120000", "160000"
MOST_COMMITS = 10_000
_SET_BY_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_DEEPEN = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"


class GitError(UserError):
    """git refused. The message is its own."""


@dataclass(frozen=True)
class Commit:
    hash: str
    parents: tuple[str, ...]
    date: str  # the committer's, ISO 8601
    subject: str

    @property
    def short(self) -> str:
        return self.hash[:10]


@dataclass(frozen=True)
class Entry:
    mode: str
    object: str


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def around(cls, directory: Path) -> Self:
        try:
            return cls(Path(cls(directory)._text("rev-parse", "--show-toplevel")))
        except GitError as error:
            raise UserError(
                f"Cannot use {directory} as a git repository ({error}). Go to one, or give --tree DIR."
            ) from None

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        environment = {name: value for name, value in os.environ.items() if name not in _SET_BY_HOOKS}
        command = ["git", "-C", str(self.root), *arguments]
        try:
            done = subprocess.run(command, input=stdin, capture_output=True, env=environment, check=False)
        except FileNotFoundError:
            raise UserError("git is not installed, and revisions are read with it. Install it.") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(f"git: {said.removeprefix('fatal: ') or f'{arguments[0]} failed'}")
        return done.stdout

    def _text(self, *arguments: str) -> str:
        return os.fsdecode(self._run(*arguments)).removesuffix("\n")

    @property
    def is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository") == "true"

    def _log(self, *arguments: str) -> list[Commit]:
        listing = self._run(
            "rev-list", "--encoding=UTF-8", "--format=%H%x00%P%x00%cI%x00%s", *arguments, "--"
        ).decode(errors="replace")
        records = (line.split("\0") for line in listing.split("\n") if "\0" in line)
        return [Commit(name, tuple(parents.split()), date, text) for name, parents, date, text in records]

    def commit(self, revision: str) -> Commit:
        try:
            found = self._text("rev-parse", "--verify", "--end-of-options", revision)
            name = self._text("rev-parse", "--verify", f"{found}^{{commit}}")
            (commit,) = self._log("--max-count=1", name)
        except (GitError, ValueError):
            advice = f"It is a shallow clone: {_DEEPEN}" if self.is_shallow else "Check the name, or fetch it"
            raise UserError(f"There is no commit {revision!r} in {self.root}. {advice}.") from None
        return commit

    def require_ancestor(self, older: Commit, newer: Commit) -> None:
        if self._text("rev-list", "--max-count=1", older.hash, f"^{newer.hash}", "--"):
            advice = "Give the older commit first; `git merge-base` finds where two branches part"
            if self.is_shallow:
                advice = f"Give the older commit first; or, since this is a shallow clone, {_DEEPEN}"
            raise UserError(f"{older.short} is not an ancestor of {newer.short}. {advice}.")

    def line(self, revisions: str) -> list[Commit]:
        """OLD..NEW along first parents, oldest first, starting with the commit that the rest build on.
        One revision alone stands for its whole history."""
        old, dots, new = revisions.partition("..")
        if new.startswith("."):
            raise UserError(f"Write the range {revisions!r} with two dots, as in main~20..main.")
        last = self.commit((new or "HEAD") if dots else old)
        bounds = [last.hash]
        if dots:
            first = self.commit(old or "HEAD")
            self.require_ancestor(first, last)
            bounds.append(f"^{first.hash}")
        elif self.is_shallow:
            raise UserError(f"A shallow clone lacks the history of {old!r}: give OLD..NEW, or {_DEEPEN}.")
        commits = self._log("--first-parent", f"--max-count={MOST_COMMITS + 1}", *bounds) or [last]
        if len(commits) > MOST_COMMITS:
            raise UserError(f"{revisions!r} has more than {MOST_COMMITS:,} commits. Give a shorter range.")
        if dots and first != last and commits[-1].parents:
            commits.append(self.commit(commits[-1].parents[0]))
        return commits[::-1]

    def suspects(self, bad: str, good: Iterable[str]) -> list[str]:
        """`bad` and those of its ancestors that no good commit has; the best one to test comes first."""
        listing = self._text("rev-list", "--bisect-all", bad, *(f"^{name}" for name in good), "--")
        return [line.split()[0] for line in listing.splitlines()]

    def entries(self, commit: str) -> dict[str, Entry]:
        """Every file, link and submodule, by its path."""
        found = {}
        for record in self._text("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1]:
            description, _, path = record.partition("\t")
            mode, _, name = description.split()
            found[path] = Entry(mode, name)
        return found

    def contents(self, objects: Iterable[str]) -> dict[str, bytes]:
        names = list(dict.fromkeys(objects))
        request = "".join(f"{name}\n" for name in names).encode()
        replies = io.BytesIO(self._run("cat-file", "--batch", "--buffer", stdin=request) if names else b"")
        found = {}
        for name in names:
            if not (size := replies.readline().split()[-1]).isdigit():
                raise UserError(f"{self.root} lacks the object {name}. Fetch it, or see `git fsck`.")
            found[name] = replies.read(int(size) + 1)[:-1]
        return found
