"""What a command shows, before it takes a format. All its text is raw: each format escapes it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter


@dataclass
class Heading:
    text: str
    notes: Sequence[str] = ()
    is_section: bool = False  # a page links to its sections


@dataclass
class Notes:
    lines: Sequence[str]


@dataclass
class Table:
    title: str
    headers: list[str]
    lines: list[list[str]]
    numeric: list[bool]
    keys: int  # the leading columns that name a line, and that each part of a divided table repeats
    stressed: Collection[str] = ()  # cells that Markdown puts in bold


@dataclass
class Picture:
    """Only a page shows it."""

    description: str
    svg: bytes


Block = Heading | Notes | Table | Picture
Document = list[Block]


def plain(value: object) -> str:
    """Text from a tree or a database, without characters that a terminal would act on."""
    text = "" if value is None else str(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def without_columns(block: Table, hidden: Collection[str]) -> Table:
    lines = (
        ["" if name in hidden else cell for name, cell in zip(block.headers, line, strict=True)]
        for line in block.lines
    )
    right = [n for n, is_numeric in enumerate(block.numeric) if is_numeric]
    return table(block.headers, lines, right, block.title, block.keys)


def table(
    headers: Sequence[str],
    lines: Iterable[Sequence[object]],
    right: Iterable[int] = (),
    title: str = "",
    keys: int = 1,
) -> Table:
    """Columns that are empty throughout are left out. `right` lists those that hold numbers."""
    cells = [["" if value is None else str(value) for value in line] for line in lines]
    cells = [line if "".join(line).isprintable() else list(map(plain, line)) for line in cells]
    shown = [n for n in range(len(headers)) if any(map(itemgetter(n), cells))]
    numeric = set(right)
    return Table(
        plain(title),
        [plain(headers[n]) for n in shown],
        [[line[n] for n in shown] for line in cells],
        [n in numeric for n in shown],
        sum(n < keys for n in shown),
    )
