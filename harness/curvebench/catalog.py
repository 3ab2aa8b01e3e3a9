"""Finds the primitives and implementations of a tree in the eBACS layout."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from curvebench import host
from curvebench.errors import UserError
from curvebench.features import require_known
from curvebench.operations import Operation, find_operation, operation_names
from curvebench.paths import builtin_tree
from curvebench.patterns import matching, may_match_in, select
from curvebench.peers import Peer
from curvebench.userfiles import read_text, read_toml, validate

MANIFEST = "curvebench.toml"
_PRIMITIVE_KEYS = {"security_bits": int, "vectors": str}
_IMPLEMENTATION_KEYS = {"cpu_features": list[str], "peer": dict}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # how Python spells such bytes
_PEER_KEYS = {"name": str, "header": str, "link": list[str], "install": str}


def _is_there(path: Path) -> bool:
    """A broken link counts, so that reading it is an error and no check is quietly dropped."""
    return os.path.lexists(path)


def _manifest(directory: Path, schema: dict[str, Any]) -> dict[str, Any]:
    return read_toml(directory / MANIFEST, schema) if _is_there(directory / MANIFEST) else {}


@dataclass(frozen=True)
class Primitive:
    operation: Operation
    name: str
    directory: Path

    @property
    def path(self) -> str:
        return f"{self.operation.name}/{self.name}"

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        return _manifest(self.directory, _PRIMITIVE_KEYS)

    @property
    def security_bits(self) -> int | None:
        return self._manifest.get("security_bits")

    @property
    def vectors_file(self) -> Path | None:
        path: Path = self.directory / self._manifest.get("vectors", "vectors.json")
        return path if "vectors" in self._manifest or _is_there(path) else None

    @cached_property
    def checksums(self) -> dict[str, str]:
        """The expected `small` and `big` checksums, as far as there are files for them."""
        expected = {}
        for size in self.operation.tests:
            if _is_there(path := self.directory / f"checksum{size}"):
                expected[size] = read_text(path).strip().lower()
                if not re.fullmatch("[0-9a-f]{64}", expected[size]):
                    raise UserError(f"{path} must hold 64 hexadecimal digits and nothing else.")
        return expected


@dataclass(frozen=True)
class Implementation:
    primitive: Primitive
    name: str
    directory: Path

    @property
    def operation(self) -> Operation:
        return self.primitive.operation

    @property
    def tree(self) -> Path:
        return self.primitive.directory.parents[1]

    @property
    def path(self) -> str:
        return f"{self.primitive.path}/{self.name}"

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        return _manifest(self.directory, _IMPLEMENTATION_KEYS)

    @property
    def declares_features(self) -> bool:
        return "cpu_features" in self._manifest

    @property
    def cpu_features(self) -> list[str]:
        return [feature.strip().lower() for feature in self._manifest.get("cpu_features", [])]

    @cached_property
    def peer(self) -> Peer | None:
        if "peer" not in self._manifest:
            return None
        where = f"{self.directory / MANIFEST} [peer]"
        table = validate(self._manifest["peer"], _PEER_KEYS, where, required=("name", "header"))
        return Peer(table["name"], table["header"], tuple(table.get("link", ())), table.get("install", ""))

    @cached_property
    def claims_constant_time(self) -> bool:
        return all((self.directory / f"goal-const{kind}").exists() for kind in ("branch", "index"))

    @cached_property
    def skip_reason(self) -> str | None:
        """Why this host cannot run it, as far as that is known without compiling."""
        if (path := self.directory / "architectures").exists():
            architectures = re.findall(r"\w+", read_text(path))
            if host.abi() not in architectures:
                return f"is for {', '.join(architectures) or 'no architecture'}, not {host.abi()}"
        if missing := [feature for feature in self.cpu_features if feature not in host.cpu_features()]:
            require_known(missing, self.directory / MANIFEST)
            return f"this CPU lacks {', '.join(missing)}"
        if (self.directory / "Cargo.toml").exists():
            return "is written in Rust, which curvebench does not build"
        return self.peer.why_missing() if self.peer else None


def _switched_on(directory: Path) -> bool:
    return directory.is_dir() and not directory.stat().st_mode & stat.S_ISVTX


def _directories(
    top: str, relative: str = "", ancestors: tuple[tuple[int, int], ...] = ()
) -> Iterator[tuple[str, list[str], int]]:
    """As `walk`, with each one's mode. It works on strings: pathlib would treble the time on a large tree."""
    directory = f"{top}/{relative}"
    status = os.stat(directory)  # noqa: PTH116
    if (identity := (status.st_dev, status.st_ino)) in ancestors:
        return
    files: list[str] = []
    folders: list[str] = []
    for entry in os.scandir(directory):
        if entry.name[0] != ".":
            (folders if entry.is_dir() else files).append(entry.name)
    yield relative, sorted(files), status.st_mode
    for name in sorted(folders):
        yield from _directories(top, f"{relative}/{name}" if relative else name, (*ancestors, identity))


def walk(top: Path) -> Iterator[tuple[str, list[str]]]:
    """Each directory under `top`, relative to it, with its files. Follows links, but not in circles."""
    return ((relative, files) for relative, files, _ in _directories(str(top)))


def _names_in(directory: str, path: str) -> list[str]:
    """Of the implementations of the primitive `path`. The sticky bit switches a directory off."""
    names = []
    for name, files, mode in _directories(directory):
        if mode & stat.S_ISVTX:
            if not name:
                break
        elif name and "api.h" in files:
            if _NOT_UTF8.search(whole := f"{path}/{name}"):
                raise UserError(f"The name {os.fsencode(whole)!r} is not UTF-8. Rename it.")
            names.append(name)
    return names


def implementations_of(primitive: Primitive) -> list[Implementation]:
    if not (primitive.directory.is_dir() and _switched_on(primitive.directory.parent)):
        return []
    names = _names_in(str(primitive.directory), primitive.path)
    return [Implementation(primitive, name, primitive.directory / name) for name in names]


def subroutine_named(header: str, tree: Path) -> Primitive | None:
    """The primitive that a name such as crypto_hash_sha512.h stands for, whether or not the tree has it."""
    match = re.fullmatch(r"(crypto_[a-z]+)_([a-z0-9]+)(_publicinputs)?\.h", header)
    operation = match and find_operation(match[1])
    return Primitive(operation, match[2], tree / match[1] / match[2]) if match and operation else None


def implementation_paths(tree: Path, patterns: Sequence[str] = ()) -> list[str]:
    """Of the implementations that can be timed, in the primitives where a pattern may match."""
    paths = []
    operations = operation_names()
    for operation in (name for name in operations if _switched_on(tree / name)):
        for entry in sorted(os.scandir(tree / operation), key=lambda entry: entry.name):
            is_wanted = not patterns or any(
                may_match_in(p, operation, entry.name, operations) for p in patterns
            )
            if is_wanted and entry.is_dir():
                primitive = f"{operation}/{entry.name}"
                paths += [f"{primitive}/{name}" for name in _names_in(entry.path, primitive)]
    return paths


def _implementations(tree: Path, paths: Iterable[str]) -> list[Implementation]:
    found = []
    for (name, primitive_name), own in groupby(
        (path.split("/", 2) for path in paths), lambda parts: parts[:2]
    ):
        operation = find_operation(name)
        assert operation
        primitive = Primitive(operation, primitive_name, tree / name / primitive_name)
        found += [Implementation(primitive, parts[2], primitive.directory / parts[2]) for parts in own]
    return found


def discover(tree: Path) -> list[Implementation]:
    """Every implementation of every operation that can be timed."""
    return _implementations(tree, implementation_paths(tree))


def _is_tree(directory: Path) -> bool:
    return any((directory / name).is_dir() for name in operation_names())


def surrounding_tree() -> Path | None:
    here = Path.cwd()
    return next(filter(_is_tree, (here, *here.parents)), None)


def find_tree(given: Path | None = None) -> Path:
    """The given tree, else the one around the current directory, else the built-in one."""
    if given is None:
        return surrounding_tree() or builtin_tree()
    if not given.exists():
        raise UserError(f"There is no directory {given}.")
    if not _is_tree(given):
        raise UserError(
            f"{given} is not an eBACS tree: it has no directory {' or '.join(operation_names())}."
        )
    return given.resolve()


def choose(tree: Path, patterns: Sequence[str] = (), exclude: Sequence[str] = ()) -> list[Implementation]:
    paths = implementation_paths(tree, patterns)
    if not all(matching(paths, pattern) for pattern in patterns):
        paths = implementation_paths(tree)  # for the near names
    if not paths:
        raise UserError(
            f"{tree} has no implementation: one is a directory OPERATION/PRIMITIVE/NAME with an api.h."
        )
    chosen = select(paths, patterns, exclude, f"in {tree}")
    if not chosen:
        raise UserError("The config's `exclude` leaves nothing to run.")
    return _implementations(tree, (path for path in paths if path in chosen))
