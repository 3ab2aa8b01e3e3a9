"""A tarball whose bytes depend on nothing but the names and contents of its files."""

import gzip
import io
import tarfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

_TIME = 946684800  # 2000-01-01; tar warns of 1970


def pack(files: Mapping[str, bytes]) -> bytes:
    directories = {str(parent) for name in files for parent in PurePosixPath(name).parents[:-1]}
    packed = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w", format=tarfile.GNU_FORMAT) as archive,
    ):
        for name in sorted(directories | files.keys()):
            member = tarfile.TarInfo(name)
            member.mtime = _TIME
            if name in directories:
                member.type, member.mode = tarfile.DIRTYPE, 0o755
            member.size = len(files.get(name, b""))
            archive.addfile(member, io.BytesIO(files.get(name, b"")))
    return packed.getvalue()


def unpack(packed: bytes, directory: Path) -> None:
    """For what `pack` made."""
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        for member in archive:
            if content := archive.extractfile(member):
                (directory / member.name).write_bytes(content.read())
            else:
                (directory / member.name).mkdir()
