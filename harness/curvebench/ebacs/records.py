"""Reads a SUPERCOP data file, plain or gzipped, one record at a time."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

LONGEST_LINE = 1 << 22
_DAMAGED = (EOFError, zlib.error, gzip.BadGzipFile)
# version host abi date operation primitive/model, then the kind and its fields
_RECORD = re.compile(r"(\d{8} \S+ \S+ \d{8} crypto_\w+ \S+) (\S+) ?(.*)", re.ASCII | re.DOTALL)
# These quote a compiler or a program, whose text can spill over into lines of its own.
_QUOTING = ("try", "fromcompiler", "timecop_output", "timecop_fail", "timecop_error")


class RecordError(Exception):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line}: {fault}")


class Record(NamedTuple):
    line: int
    head: str  # the six fields before the kind
    kind: str
    text: str


def _open(path: Path) -> io.BufferedIOBase:
    with path.open("rb") as file:
        is_gzipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if is_gzipped else path.open("rb")


def content_digest(path: Path) -> str:
    """The same for a file and its gzipped copy. Damage is left for `records` to locate."""
    hashed = hashlib.sha256()
    with _open(path) as file, suppress(*_DAMAGED):
        while block := file.read(1 << 20):
            hashed.update(block)
        return hashed.hexdigest()
    return "damaged"


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    number = 0
    with _open(path) as file, io.TextIOWrapper(file, "utf-8-sig", "replace", newline="\n") as text:  # type: ignore[type-var]
        try:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
                if len(line) == LONGEST_LINE:
                    raise RecordError(
                        number, f"it is longer than {LONGEST_LINE >> 20} MiB, so it is no SUPERCOP record"
                    )
                if line[-1] != "\n" and (number > 1 or _RECORD.match(line)):
                    raise RecordError(
                        number, "it has no end, so the file is cut short (if it is whole, add a newline)"
                    )
                yield number, line
        except _DAMAGED:
            raise RecordError(number + 1, "the compressed data is cut short or damaged") from None


def records(path: Path) -> Iterator[Record]:
    """Leaves out the log, and joins a `try` record that is broken over lines. Raises RecordError."""
    held = None
    for number, line in _lines(path):
        if match := _RECORD.match(line):
            if held:
                yield held
            held = Record(number, match[1], match[2], match[3].rstrip())
        elif line.isspace() or line[:2].rstrip() == "+":
            continue
        elif not held or not held.kind.startswith(_QUOTING) or (held.kind == "try" and _is_whole(held)):
            raise RecordError(number, f"{line.strip()[:40]!r} is not a SUPERCOP record")
        elif held.kind == "try":
            held = held._replace(text=f"{held.text} {line.strip()}"[-1000:].lstrip())
    if not held:
        raise RecordError(1, "the file holds no SUPERCOP record")
    yield held


def _is_whole(record: Record) -> bool:
    return bool(re.fullmatch(r"\S+ (ok|unknown|fails) \d+ \d+ \d+ \S+ \S+( \S+)?", record.text))
