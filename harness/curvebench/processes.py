"""Child processes: run on every core, and ended when the user interrupts."""

import os
import random
import re
import signal
import subprocess
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from curvebench.errors import UserError
from curvebench.progress import Progress

Item = TypeVar("Item")

TOOL_TIMEOUT = 900
# The word alone is not enough: it may be in a function's name, a warning or a quoted line.
CAUSE = re.compile(
    r"^(?!\d+ \|)(.*: )?((fatal |internal compiler )?error:|undefined reference|multiple definition"
    r"|cannot find|relocation)",
    re.IGNORECASE,
)
_children: set[subprocess.Popen[bytes]] = set()
_stopping = threading.Event()


class ToolError(Exception):
    """A tool refused its input."""

    def __init__(self, output: str) -> None:
        self.output = output
        lines = [line.strip() for line in output.splitlines() if line.strip()] or ["no message"]
        super().__init__(next(filter(CAUSE.match, lines), lines[-1]))


def spawn(command: Sequence[str | Path], **options: Any) -> subprocess.Popen[bytes]:
    """Starts a child in its own process group, out of Ctrl-C's reach. Pair it with `release`."""
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, process_group=0, **options)
    except (FileNotFoundError, PermissionError) as error:
        raise UserError(f"Cannot run {command[0]}: {error.strerror}. See `curvebench doctor`.") from None
    _children.add(child)
    if _stopping.is_set():
        kill(child)
    return child


def kill(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)


def release(child: subprocess.Popen[bytes]) -> None:
    kill(child)
    child.wait()
    _children.discard(child)


def run_tool(command: Sequence[str | Path], directory: Path | None = None) -> str:
    """Runs a compiler or the like, with its temporary files in `directory`, and returns what it printed."""
    environment = os.environ | {"LC_ALL": "C"} | ({"TMPDIR": str(directory)} if directory else {})
    child = spawn(command, cwd=directory, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    try:
        output = child.communicate(timeout=TOOL_TIMEOUT)[0].decode(errors="replace")
    except subprocess.TimeoutExpired:
        raise ToolError(f"{command[0]} did not finish in {TOOL_TIMEOUT} s") from None
    finally:
        release(child)
    if child.returncode == 0:
        return output
    if any(
        cause in output for cause in ("No space left on device", "Disk quota exceeded", "File size limit")
    ):
        raise UserError("There is no room left for the cache. Free some space, or give --cache DIR.")
    raise ToolError(output or f"{command[0]} ended with status {child.returncode}")


class Workers:
    def __init__(self, jobs: int, progress: Progress) -> None:
        self.jobs = jobs
        self.progress = progress

    def each(self, stage: str, work: Callable[[Item], object], items: Iterable[Item]) -> None:
        """Does all the work, `jobs` items at a time. An exception or an interrupt ends it at once."""
        queue = list(items)
        if not queue:
            return
        # Neighbours cost alike, which would mislead the estimate of the time left.
        random.Random(0).shuffle(queue)
        self.progress.start(stage, len(queue))
        pool = ThreadPoolExecutor(self.jobs)
        try:
            for done, future in enumerate(as_completed([pool.submit(work, item) for item in queue]), 1):
                future.result()
                self.progress.update(done)
        except BaseException:
            _stopping.set()
            pool.shutdown(wait=False, cancel_futures=True)
            for child in list(_children):
                kill(child)
            raise
        finally:
            pool.shutdown()
            _stopping.clear()
