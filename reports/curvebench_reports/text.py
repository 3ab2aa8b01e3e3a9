"""Documents for the terminal, and as Markdown."""

import re
from collections.abc import Callable

from tabulate import tabulate

from curvebench_reports.document import Block, Document, Heading, Notes, Table, plain

# An underscore inside a word is no markup. A colon, a dot or an @ could start a link or an emoji.
_MARKUP = re.compile(r"[\\`*\[\]<>&|#~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")


def _grid(block: Table, style: str, escape: Callable[[str], str]) -> str:
    text = tabulate(
        [list(map(escape, line)) for line in block.lines],
        list(map(escape, block.headers)),
        style,
        disable_numparse=True,
        colalign=["right" if is_numeric else "left" for is_numeric in block.numeric],
    )
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


def _text(block: Block) -> str:
    match block:
        case Heading():
            return "".join(f"{plain(line)}\n" for line in (block.text, *block.notes))
        case Notes():
            return "".join(f"{plain(line)}\n" for line in block.lines)
        case Table():
            return (block.title and f"{block.title}\n") + _grid(block, "simple", str)
    return ""


def as_text(document: Document) -> str:
    return "\n".join(filter(None, map(_text, document)))


def _escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", plain(text).strip()))


def _markdown(block: Block) -> str:
    match block:
        case Heading():
            notes = _markdown(Notes(block.notes))
            return f"## {_escaped(block.text)}\n" + (notes and f"\n{notes}")
        case Notes():
            return "".join(f"- {_escaped(line)}\n" for line in block.lines)
        case Table():
            return (block.title and f"### {_escaped(block.title)}\n\n") + _grid(block, "pipe", _escaped)
    return ""


def as_markdown(document: Document) -> str:
    return "\n".join(filter(None, map(_markdown, document)))
