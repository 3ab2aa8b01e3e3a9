"""Gathers a submission, unpacks it, checks it as SUPERCOP will build it, and settles what it may claim."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curvebench.build.builder import Build
from curvebench.build.dependencies import dependencies
from curvebench.catalog import MANIFEST, Implementation, Primitive, implementations_of
from curvebench.ebacs import contents, lint, tarball
from curvebench.pipeline import Pipeline

DEFAULT_PREFIX = "curvebench"


@dataclass(eq=False)
class Entry:
    """One implementation directory of the tarball."""

    source: Implementation
    name: str
    files: dict[str, bytes]
    builds: list[Build] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"{self.source.primitive.path}/{self.name}"

    @property
    def passed(self) -> list[Build]:
        return [build for build in self.builds if build.ok]


def _which(lines: Sequence[str], entry: Entry) -> str:
    """Names the compiler lines that a remark is about, unless it is about all."""
    if len(lines) == len(entry.builds):
        return ""
    return f" (with {lines[0]!r}{f' and {len(lines) - 1} more' if lines[1:] else ''})"


class Submission:
    """`gather`, then `check`; it may be shipped if neither leaves `faults`."""

    def __init__(self, pipeline: Pipeline, prefix: str | None, keep_unchecked_goals: bool) -> None:
        self._pipeline = pipeline
        self._prefix = prefix
        self._keep_unchecked_goals = keep_unchecked_goals
        self._primitives: dict[Primitive, dict[str, bytes]] = {}
        self.entries: list[Entry] = []
        self.builds: list[Build] = []
        self.faults: dict[str, None] = {}  # each once, in order
        self.notes: list[str] = []

    def _blame(self, path: str, faults: Iterable[str]) -> None:
        self.faults |= {f"{path}: {fault}": None for fault in faults}

    def _name(self, item: Implementation) -> str:
        if self._prefix:
            return f"{self._prefix}/{item.name}"
        if not contents.name_is_taken(item):
            return item.name
        self.notes.append(
            f"{item.path}: SUPERCOP has that name, so it is under {DEFAULT_PREFIX}/ (see --prefix)"
        )
        return f"{DEFAULT_PREFIX}/{item.name}"

    def gather(self, implementations: Sequence[Implementation]) -> None:
        """Adds these, and every subroutine that they call and SUPERCOP lacks."""
        queue, called = list(implementations), set()
        for item in queue:
            if reason := "wraps an installed library" if item.peer else item.skip_reason:
                self.notes.append(f"{item.path} is left out: {reason}")
                continue
            plan = self._pipeline.builder.planner.plan(item)
            entry = Entry(item, self._name(item), contents.implementation_files(plan))
            self.entries.append(entry)
            self._blame(item.path, lint.name_faults(item.primitive.name, entry.name))
            self._blame(item.path, lint.file_faults(plan, entry.files))
            for primitive in (callee.implementation.primitive for callee in plan.subroutines):
                if not contents.supercop_offers(primitive):
                    called.add(primitive)
                    queue += [other for other in implementations_of(primitive) if other not in queue]
        namespaces: dict[str, Entry] = {}
        for entry in self.entries:
            if (first := namespaces.setdefault(re.sub(r"\W", "_", entry.path), entry)) is not entry:
                self._blame(
                    entry.path, [f"its symbols would have the same names as {first.name}'s: rename one"]
                )
        for primitive in dict.fromkeys(entry.source.primitive for entry in self.entries):
            used = {"used": b""} if primitive in called else {}
            self._primitives[primitive] = contents.primitive_files(primitive) | used

    def pack(self) -> bytes:
        directories = {entry.path: entry.files for entry in self.entries}
        directories |= {
            entry.source.primitive.path: self._primitives[entry.source.primitive] for entry in self.entries
        }
        return tarball.pack(
            {
                f"{path}/{name}": content
                for path, files in directories.items()
                for name, content in files.items()
            }
        )

    def _stage(self, tree: Path) -> list[Implementation]:
        """Unpacks it, and adds only what SUPERCOP has anyway, and the vectors to check it with."""
        tarball.unpack(self.pack(), tree)
        for primitive in dependencies(entry.source for entry in self.entries)[0]:
            if contents.supercop_offers(primitive) and not (link := tree / primitive.path).exists():
                link.parent.mkdir(exist_ok=True)
                link.symlink_to(primitive.directory)
        if (stock_headers := self.entries[0].source.tree / "include").with_name("OPERATIONS").exists():
            (tree / "include").symlink_to(stock_headers)
        staged = {
            source: Primitive(source.operation, source.name, tree / source.path)
            for source in self._primitives
        }
        for source, copy in staged.items():
            if source.vectors_file:
                (copy.directory / MANIFEST).write_text(f"vectors = {json.dumps(str(source.vectors_file))}\n")
        return [Implementation(staged[e.source.primitive], e.name, tree / e.path) for e in self.entries]

    def check(self) -> None:
        with self._pipeline.cache.scratch() as tree:
            staged = self._stage(tree)
            self.builds = self._pipeline.check([item for item in staged if item.operation.tests])
            entries = dict(zip(staged, self.entries, strict=True))
        breaches: dict[Build, list[str]] = {build: [] for build in self.builds if build.ok}
        self._pipeline.workers.each(
            "Linting",
            lambda build: breaches[build].extend(lint.object_faults(build, self._pipeline.cache)),
            breaches,
        )
        for build in self.builds:
            entries[build.implementation].builds.append(build)
            self._blame(build.result.path, breaches.get(build, ()))
        for entry in self.entries:
            self._judge(entry)
        for primitive, files in self._primitives.items():
            self._complete(primitive, files)

    def _judge(self, entry: Entry) -> None:
        findings: dict[str | None, list[str]] = {}
        for build in entry.builds:
            if build.result.is_finding or not entry.passed:
                findings.setdefault(build.result.reason, []).append(build.compiler.line)
        for reason, lines in findings.items():
            self._blame(entry.path, [f"{reason}{_which(lines, entry)}"])
        unproven = [build.result for build in entry.passed if build.result.constant_time != "pass"]
        if not entry.builds:
            self.notes.append(
                f"{entry.path} was tried only through its callers: its operation has no test here"
            )
        if (unproven or not entry.builds) and entry.files.keys() & contents.GOALS:
            reason = (unproven[0].reason if unproven else None) or "constant time was not checked"
            reason += _which([result.compiler for result in unproven], entry)
            if self._keep_unchecked_goals:
                self.notes.append(f"{entry.path} keeps its goal files without a pass: {reason}")
            else:
                entry.files = {name: text for name, text in entry.files.items() if name not in contents.GOALS}
                self.notes.append(
                    f"{entry.path} goes without goal files, unless you give --keep-unchecked-goals: {reason}"
                )
        if "implementors" not in entry.files:
            self.notes.append(f"{entry.path} has no file implementors, with a name on each line")
        if "architectures" not in entry.files and any(name.endswith((".s", ".S")) for name in entry.files):
            self.notes.append(f"{entry.path} has assembly, but no file architectures")

    def _complete(self, primitive: Primitive, files: dict[str, bytes]) -> None:
        passed = [
            build for entry in self.entries if entry.source.primitive == primitive for build in entry.passed
        ]
        if passed and (missing := {f"checksum{size}" for size in primitive.operation.tests} - files.keys()):
            files |= {name: f"{passed[0].result.details[name]}\n".encode() for name in missing}
            self.notes.append(
                f"{primitive.path}: its checksums were computed now; `curvebench checksum` saves them"
            )
        self.notes += [
            f"{primitive.path} has no file {name}"
            for name in ("description", "designers")
            if name not in files
        ]
