"""Documents as booktabs tables, in a file that compiles alone and can also be given to \\input."""

import re
from collections.abc import Iterator

from curvebench_reports.document import Block, Document, Heading, Notes, Table, plain

_OPENING = r"""% From curvebench. Compile this file, or \input it in a paper that loads booktabs and graphicx.
\def\curvebenchbegin{}\def\curvebenchend{}
\expandafter\ifx\csname @nodocument\endcsname\relax\else
\def\curvebenchbegin{\documentclass{article}\usepackage[landscape,margin=15mm,footskip=8mm]{geometry}%
\usepackage{booktabs,graphicx}\begin{document}\def\curvebenchend{\end{document}}}\fi
\curvebenchbegin
"""
# These spellings hold in any font encoding.
_SPELLINGS = {
    **{character: f"\\{character}" for character in "&%#_"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ they would be its arguments
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"$\\{character}$" for character in "${}"},
    **{character: f"\\texttt{{\\char{ord(character)}}}" for character in '\\^"`'},
    "~": r"$\sim$",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
}
_SPECIAL = re.compile(f"[{re.escape(''.join(_SPELLINGS))}]|([-',])(?=\\1)")  # doubled, these are ligatures
_NOT_IN_FONT = re.compile("[^ -~±À-ÏÑ-Ýß-ïñ-öø-ýÿ]")
# In characters and lines of \small type on a landscape page.
_WRAP = 70
_WIDTH = 190
_HEIGHT = 36
_LONGEST_TEXT = 1500  # TeX cannot measure a much longer word


def _escaped(value: str) -> str:
    text = _NOT_IN_FONT.sub(lambda found: ascii(found[0])[1:-1], plain(value))
    text = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
    return _SPECIAL.sub(lambda found: _SPELLINGS.get(found[0], f"{found[0]}{{}}"), text)


def _column_groups(block: Table, widths: list[int]) -> Iterator[list[int]]:
    group = keys = list(range(block.keys))
    for column in range(block.keys, len(widths)):
        if group != keys and sum(min(widths[n], _WRAP) + 2 for n in (*group, column)) > _WIDTH:
            yield group
            group = keys
        group = [*group, column]
    yield group


def _line_groups(lines: list[list[str]]) -> Iterator[list[list[str]]]:
    start = height = 0
    for n, line in enumerate(lines):
        own = 1 + max(map(len, line)) // _WRAP
        if height and height + own > _HEIGHT:
            yield lines[start:n]
            start, height = n, 0
        height += own
    yield lines[start:]


def _tabulars(block: Table) -> Iterator[str]:
    """A table is divided into parts that fit a page."""
    widths = [max(map(len, column)) for column in zip(block.headers, *block.lines, strict=True)]
    kinds = [
        "r" if is_numeric else "p{32em}" if width > _WRAP else "l"
        for is_numeric, width in zip(block.numeric, widths, strict=True)
    ]
    for columns in _column_groups(block, widths):
        for lines in _line_groups(block.lines):
            header, *body = (
                " & ".join(_escaped(line[n]) for n in columns) + r" \\" for line in (block.headers, *lines)
            )
            opening = rf"\begin{{tabular}}{{@{{}}{''.join(kinds[n] for n in columns)}@{{}}}}"
            yield "\n".join(
                [opening, r"\toprule", header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
            )


def _latex(block: Block) -> str:
    match block:
        case Heading():
            return f"\\subsection*{{{_escaped(block.text)}}}\n{_latex(Notes(block.notes))}"
        case Notes():
            return "".join(f"{{\\small\\noindent {_escaped(line)}\\par}}\n" for line in block.lines)
        case Table() if block.headers:
            title = block.title and _escaped(block.title)
            return "\n".join(
                "\\par\\medskip\\noindent\\begin{minipage}{\\linewidth}\\small\n"
                + (title and f"\\textbf{{{title}}}{' (continued)' if n else ''}\\par\\smallskip\n")
                + "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
                + f"{tabular}}}\n\\end{{minipage}}\\par\\medskip\n"
                for n, tabular in enumerate(_tabulars(block))
            )
    return ""


def as_latex(document: Document) -> str:
    return "\n".join([_OPENING, *filter(None, map(_latex, document)), "\\curvebenchend\n"])
