"""Talks to a running driver (native/): one implementation, confined in a process of its own."""

import os
import signal
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import TimeoutExpired
from typing import Self

from curvebench.errors import UserError
from curvebench.host import read_setting
from curvebench.processes import kill, release, spawn

_BATCH = 64  # requests in flight: few enough that their replies never fill the socket
_LONGEST_REPLY = 1 << 20


@dataclass(frozen=True)
class Limits:
    seconds: float  # for one process, not counting time spent waiting for a CPU
    memory_bytes: int  # 0 for none


class DriverError(Exception):
    """The implementation misbehaved. `kind` is failed, illegal, crashed, ended, timeout or error."""

    def __init__(self, kind: str, reason: str, errors: str = "") -> None:
        super().__init__(reason)
        self.kind = kind
        self.errors = errors  # what the process wrote to stderr


class Driver:
    def __init__(self, executable: Path, limits: Limits, wrapper: Sequence[str] = ()) -> None:
        self._limits = limits
        self._waited = 0.0
        self._unread = b""
        self._peak_bytes = 0
        self._stdout, self._stderr = os.memfd_create("stdout"), os.memfd_create("stderr")
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._child = spawn(
                [*wrapper, executable, str(theirs.fileno()), str(limits.memory_bytes)],
                pass_fds=[theirs.fileno()],
                stdout=self._stdout,
                stderr=self._stderr,
                cwd="/",
            )
        self.pid = self._child.pid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        release(self._child)
        self._socket.close()
        os.close(self._stdout)
        os.close(self._stderr)

    def ask(self, *words: object) -> list[str]:
        """Sends one request, and returns the words of the reply."""
        return next(self.ask_each([" ".join(map(str, words))]))

    def ask_each(self, requests: Sequence[str]) -> Iterator[list[str]]:
        for start in range(0, len(requests), _BATCH):
            batch = requests[start : start + _BATCH]
            self._socket.settimeout(self._limits.seconds)
            with suppress(OSError):  # if it has died or hangs, the reply will tell
                self._socket.sendall("".join(f"{request}\n" for request in batch).encode())
            for _ in batch:
                yield self._reply()

    def finish(self) -> None:
        """Lets the process end by itself, so that a wrapper can write its files."""
        self._socket.shutdown(socket.SHUT_WR)
        self._read_line()
        with suppress(TimeoutExpired):
            self._child.wait(self._limits.seconds)

    def errors(self) -> str:
        return os.pread(self._stderr, 1 << 16, 0).decode(errors="replace")

    def _reply(self) -> list[str]:
        kind, _, text = self._read_line().partition(" ")
        if junk := os.pread(self._stdout, 40, 0):
            raise self._error("failed", f"writes to stdout: {junk.decode(errors='replace')!r}")
        if kind == "ok":
            return text.split()
        if kind not in ("failed", "illegal", "crashed", "error", ""):
            raise self._error("failed", "writes to the harness's own channel")
        status = self._reap()
        if kind in ("crashed", "") and self._peak_bytes > 0.7 * self._limits.memory_bytes > 0:
            raise self._error("failed", f"needs more than {self._limits.memory_bytes >> 20} MiB of memory")
        if kind:
            raise self._error(kind, text)
        if status == -signal.SIGXFSZ:
            raise self._error("failed", "floods its output")
        if status == 127 and "error while loading shared libraries" in self.errors():
            raise self._error("ended", self.errors().partition(": ")[2].strip())
        how = f"is killed: {signal.strsignal(-status)}" if status < 0 else f"exits with status {status}"
        raise self._error("ended", f"{how} in the middle of a call")

    def _error(self, kind: str, reason: str) -> DriverError:
        return DriverError(kind, reason, self.errors())

    def _reap(self) -> int:
        """The exit status. One that has only closed the channel gets a second, and is then ended."""
        deadline = time.monotonic() + 1
        while not (ended := os.wait4(self.pid, os.WNOHANG))[0]:
            if time.monotonic() > deadline + self._seconds_without_cpu():
                kill(self._child)
            time.sleep(0.002)
        self._peak_bytes = ended[2].ru_maxrss << 10
        self._child.returncode = os.waitstatus_to_exitcode(ended[1])
        return self._child.returncode

    def _seconds_without_cpu(self) -> float:
        fields = (read_setting(f"/proc/{self.pid}/schedstat") or "0 0").split()
        return int(fields[1]) / 1e9

    def _read_line(self) -> str:
        """The next line, or nothing if the process has gone."""
        while b"\n" not in self._unread:
            if len(self._unread) > _LONGEST_REPLY:
                return "junk"
            left = self._limits.seconds - self._waited
            if left <= 0 and (left := left + self._seconds_without_cpu()) <= 0:
                raise self._error("timeout", f"does not finish in {self._limits.seconds:g} s (see --timeout)")
            began = time.monotonic()
            self._socket.settimeout(min(max(left, 0.01), 1))  # short, so that Ctrl-Z does not count
            try:
                if not (received := self._socket.recv(1 << 16)):
                    return ""
                self._unread += received
            except TimeoutError:
                pass
            except ConnectionError:
                return ""
            self._waited += min(time.monotonic() - began, 1)
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace")


def blame_environment(error: DriverError) -> None:
    """Raises if the fault is the host's, not the implementation's."""
    if error.kind == "error":
        raise UserError(f"The driver cannot go on: {error}. See `curvebench doctor`.")
