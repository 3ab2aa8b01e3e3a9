"""The little that the harness needs to know of a 64-bit little-endian ELF file."""

import hashlib
import struct
from dataclasses import dataclass

_LOADED, _EXECUTABLE = 2, 4
_NOTE, _NO_BITS = 7, 8


@dataclass(frozen=True)
class Section:
    kind: int
    flags: int
    address: int
    offset: int
    size: int

    @property
    def is_code(self) -> bool:
        return bool(self.flags & _EXECUTABLE)

    def content(self, image: bytes) -> bytes:
        return b"" if self.kind == _NO_BITS else image[self.offset : self.offset + self.size]


def loaded_sections(image: bytes) -> list[Section]:
    """Those that are in memory when it runs. Notes, such as the build's id, are left out."""
    (table,) = struct.unpack_from("<Q", image, 0x28)
    entry_size, count = struct.unpack_from("<HH", image, 0x3A)
    sections = [Section(*struct.unpack_from("<4xIQQQQ", image, table + n * entry_size)) for n in range(count)]
    return [section for section in sections if section.flags & _LOADED and section.kind != _NOTE]


def code_digest(image: bytes) -> str:
    """Equal for two programs that differ only in symbols and debugging information."""
    hashed = hashlib.sha256()
    for section in loaded_sections(image):
        hashed.update(struct.pack("<QQQ", section.flags, section.address, section.size))
        hashed.update(section.content(image))
    return hashed.hexdigest()


def sizes(image: bytes) -> tuple[int, int]:
    """Bytes of code, and bytes of tables and other initialised data."""
    sections = loaded_sections(image)
    code = sum(section.size for section in sections if section.is_code)
    return code, sum(section.size for section in sections if section.kind != _NO_BITS) - code
