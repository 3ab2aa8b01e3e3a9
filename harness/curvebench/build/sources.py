"""Source files as they were when first read, and the files that each one includes."""

import hashlib
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from curvebench.catalog import walk

# Finds #include, __has_include, .include and .incbin. Conditionals are not evaluated: a name too many is harmless.
_INCLUDE = re.compile(rb'inc(?:lude|bin)(?:_next)?[ \t(]*(?:\\?["<]([^">\n\\]+)|(?<=[ \t])\w)')
_OPTIMISATION_MACROS = (b"__OPTIMIZE", b"__NO_INLINE__")
_SECURITY_MODELS = (b"_constbranchindex", b"_timingleaks")


@dataclass(frozen=True, eq=False)
class Source:
    content: bytes
    digest: str
    includes: tuple[str, ...]
    includes_by_macro: bool
    sees_optimisation: bool
    spells_namespace: bool


class SourcePool:
    """Reads each file once, and keeps each content once."""

    def __init__(self) -> None:
        self._by_digest: dict[str, Source] = {}
        self._by_path: dict[Path, Source] = {}

    def read(self, path: Path) -> Source:
        if path not in self._by_path:
            self._by_path[path] = self.add(path.read_bytes())
        return self._by_path[path]

    def add(self, content: bytes) -> Source:
        digest = hashlib.sha256(content).hexdigest()
        if digest not in self._by_digest:
            names, by_macro = [], False
            for match in _INCLUDE.finditer(content):
                if match[1]:
                    names.append(match[1].decode(errors="surrogateescape"))
                else:
                    line_start = content.rfind(b"\n", 0, match.start()) + 1
                    by_macro |= content[line_start : match.start()].strip() == b"#"
            self._by_digest[digest] = Source(
                content=content,
                digest=digest,
                includes=tuple(dict.fromkeys(names)),
                includes_by_macro=by_macro,
                sees_optimisation=any(macro in content for macro in _OPTIMISATION_MACROS),
                spells_namespace=any(model in content for model in _SECURITY_MODELS),
            )
        return self._by_digest[digest]


def files_under(directory: Path) -> dict[str, Path]:
    """By relative name. Broken links are left out."""
    names = (posixpath.join(relative, name) for relative, files in walk(directory) for name in files)
    return {name: path for name in names if (path := directory / name).is_file()}


@cache
def _places(name: str, include: str) -> list[str]:
    """Where the file `name` may find `include`. A tree asks the same few questions thousands of times."""
    return [posixpath.normpath(posixpath.join(base, include)) for base in (posixpath.dirname(name), "")]


class Folder:
    """The directory that a compiler would be shown: files on disk, and generated ones."""

    def __init__(
        self,
        pool: SourcePool,
        files: Mapping[str, Path | bytes],
        find_more: Callable[[str], bytes | None] = lambda name: None,
    ) -> None:
        self._pool = pool
        self._files = dict(files)
        self._find_more = find_more

    def _source(self, name: str) -> Source:
        file = self._files[name]
        return self._pool.read(file) if isinstance(file, Path) else self._pool.add(file)

    def _included(self, name: str, source: Source) -> Iterator[str]:
        if source.includes_by_macro:
            yield from list(self._files)
        for include in source.includes:
            places = _places(name, include)
            if not any(place in self._files for place in places) and (content := self._find_more(include)):
                self._files[include] = content
            yield from (place for place in places if place in self._files)

    def closure(self, name: str) -> dict[str, Source]:
        """The file and all that it may include. The compiler sees no others, so none can be missed in a key."""
        found: dict[str, Source] = {}
        waiting = [name]
        while waiting:
            if (current := waiting.pop()) not in found:
                found[current] = self._source(current)
                waiting += self._included(current, found[current])
        return found
