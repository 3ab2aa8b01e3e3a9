"""Documents for the terminal, and as Markdown."""

import re
from collections.abc import Sequence
from functools import lru_cache

from curvebench_reports.document import Block, Document, Heading, Notes, Table, plain

# GitHub finds mentions, references, links and emoji in the rendered text, so only a code span stops them.
_LIVE_WORD = r"(?<![\w.-])[\w.-]*?(?:[@#:]|www\.|GH-)[\w/+-][\w/.:@#+-]*"
# An underscore inside a word is no markup.
_MARKUP = re.compile(rf"({_LIVE_WORD})|[\\`*\[\]<>&|#~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")


def _widths(headers: Sequence[str], lines: Sequence[Sequence[str]]) -> list[int]:
    return [
        max(len(name) + 2, *map(len, cells)) for name, *cells in zip(headers, headers, *lines, strict=True)
    ]


def _fields(widths: Sequence[int], numeric: Sequence[bool]) -> list[str]:
    """One format string lays out a whole line, ten times as fast as a table library does."""
    return [f"%{width if right else -width}s" for width, right in zip(widths, numeric, strict=True)]


def _grid(block: Table) -> str:
    widths = _widths(block.headers, block.lines)
    layout = "  ".join(_fields(widths, block.numeric))
    lines = (block.headers, ["-" * width for width in widths], *block.lines)
    return "".join([f"{(layout % tuple(line)).rstrip()}\n" for line in lines])


def _text(block: Block) -> str:
    match block:
        case Heading():
            return "".join(f"{plain(line)}\n" for line in (block.text, *block.notes))
        case Notes():
            return "".join(f"{plain(line)}\n" for line in block.lines)
        case Table():
            return (block.title and f"{block.title}\n") + (_grid(block) if block.headers else "")
    return ""


def as_text(document: Document) -> str:
    return "\n".join(filter(None, map(_text, document)))


@lru_cache(maxsize=4096)
def _escaped(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: f"`{found[1]}`" if found[1] else f"\\{found[0]}", plain(text).strip())
    return _LIST_NUMBER.sub(r"\g<0>\\", escaped)


def _pipes(block: Table) -> str:
    """A last column of text, such as reasons, is not padded."""
    headers = list(map(_escaped, block.headers))
    lines = [
        [f"**{_escaped(c)}**" if c in block.stressed else _escaped(c) for c in line] for line in block.lines
    ]
    widths = _widths(headers, lines)
    if not block.numeric[-1]:
        widths[-1] = 3
    rules = [
        "-" * (width - 1) + (":" if right else "-")
        for width, right in zip(widths, block.numeric, strict=True)
    ]
    layout = f"| {' | '.join(_fields(widths, block.numeric))} |\n"
    return "".join([layout % tuple(line) for line in (headers, rules, *lines)])


def _markdown(block: Block) -> str:
    match block:
        case Heading():
            notes = _markdown(Notes(block.notes))
            return f"## {_escaped(block.text)}\n" + (notes and f"\n{notes}")
        case Notes():
            return "".join(f"- {_escaped(line)}\n" for line in block.lines)
        case Table():
            return (block.title and f"### {_escaped(block.title)}\n\n") + (
                _pipes(block) if block.headers else ""
            )
    return ""


def as_markdown(document: Document) -> str:
    return "\n".join(filter(None, map(_markdown, document)))
