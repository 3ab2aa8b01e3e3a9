"""Products, keyed by all that went into them. Any number of processes may share a cache.

An entry is made in a scratch directory and renamed into place, so it is whole or absent.
"""

import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from curvebench.errors import UserError

_DAY = 86400
_DAYS_KEPT = {"scratch": 1, "entries": 30}


def digest(*parts: object) -> str:
    """A key for values whose repr is stable: strings, bytes, numbers, and lists of them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:40]


def stamp(paths: Iterable[Path | str | None]) -> str:
    """A key for installed files that are too large to read each time."""
    found = [Path(path).resolve() for path in paths if path]
    return digest([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in found])


class Cache:
    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        try:
            for name in _DAYS_KEPT:
                (self.directory / name).mkdir(parents=True, exist_ok=True)
            self._prune_daily()
        except OSError as error:
            raise UserError(f"Cannot use the cache {directory}: {error.strerror}. Try --cache DIR.") from None

    def _prune_daily(self) -> None:
        marker = self.directory / "pruned"
        if marker.exists() and marker.stat().st_mtime > time.time() - _DAY:
            return
        marker.touch()
        for name, days in _DAYS_KEPT.items():
            for path in (self.directory / name).glob("cb-*"):
                with suppress(FileNotFoundError):  # another process is pruning too
                    if path.stat().st_mtime < time.time() - days * _DAY:
                        (shutil.rmtree if path.is_dir() else os.unlink)(path)

    def _path(self, key: str, suffix: str) -> Path:
        return self.directory / "entries" / f"cb-{key}{suffix}"

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="cb-", dir=self.directory / "scratch") as name:
            yield Path(name)

    def find(self, key: str, suffix: str) -> Path | None:
        path = self._path(key, suffix)
        try:
            os.utime(path)  # keeps it from being pruned
            return path if path.stat().st_size else None  # a power cut can leave an empty file
        except FileNotFoundError:
            return None

    def file(self, key: str, suffix: str, make: Callable[[Path], Path]) -> Path:
        """The entry. If it is missing, `make` is given a scratch directory and returns the product."""
        if found := self.find(key, suffix):
            return found
        with self.scratch() as directory:
            return make(directory).replace(self._path(key, suffix))

    def value(self, key: str, compute: Callable[[], Any]) -> Any:
        """Likewise for a JSON value other than null. Nothing is kept if `compute` raises."""
        if (value := self.recall(key)) is None:
            self.remember(key, value := compute())
        return value

    def recall(self, key: str) -> Any:
        """What `remember` last kept under the key, or None."""
        found = self.find(key, ".json")
        return json.loads(found.read_text()) if found else None

    def remember(self, key: str, value: object) -> None:
        with self.scratch() as directory:
            (directory / "value").write_text(json.dumps(value))
            (directory / "value").replace(self._path(key, ".json"))
