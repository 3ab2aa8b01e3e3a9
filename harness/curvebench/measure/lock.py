"""One measurement at a time on a host, whoever runs it."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from curvebench.errors import UserError


def lock_path() -> str:
    return os.environ.get("CURVEBENCH_LOCK") or "/tmp/curvebench.lock"


def _open(path: str) -> int:
    """Linux refuses O_CREAT on another user's file in /tmp, so creating is a step of its own."""
    with suppress(FileExistsError):
        created = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL, 0o644)
        os.fchmod(created, 0o644)
        return created
    return os.open(path, os.O_RDONLY)


@contextmanager
def host_lock(on_wait: Callable[[], None] = lambda: None, suffix: str = "") -> Iterator[None]:
    """The kernel drops the lock when its holder ends, however it ends. Each suffix is a lock of its own."""
    path = lock_path() + suffix
    try:
        descriptor = _open(path)
    except OSError as error:
        raise UserError(f"Cannot open {path}: {error.strerror}. Name another in CURVEBENCH_LOCK.") from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
    time.sleep(0.001)  # lets a waiting run in before our next round
