"""What implementations need from the rest of their tree, on whichever host they are built."""

from collections.abc import Iterable
from pathlib import Path

from curvebench.build.sources import SourcePool, files_under
from curvebench.catalog import Implementation, Primitive, implementations_of, subroutine_named


def dependencies(implementations: Iterable[Implementation]) -> tuple[list[Primitive], set[Path]]:
    """The tree's primitives that they may call, directly or not, and the headers of its include directory."""
    pool = SourcePool()
    primitives: dict[Primitive, None] = {}
    headers: set[Path] = set()
    waiting = [(path, item.tree) for item in implementations for path in files_under(item.directory).values()]
    while waiting:
        path, tree = waiting.pop()
        for name in pool.read(path).includes:
            if called := subroutine_named(name, tree):
                if called not in primitives and called.directory.is_dir():
                    primitives[called] = None
                    directories = [item.directory for item in implementations_of(called)]
                    waiting += [(file, tree) for top in directories for file in files_under(top).values()]
            elif "/" not in name and (header := tree / "include" / name) not in headers and header.is_file():
                headers.add(header)
                waiting.append((header, tree))
    return list(primitives), headers
