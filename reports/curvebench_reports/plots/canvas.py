"""What the plots share: the style, the axes, and the files."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, TypeVar

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from curvebench.errors import UserError
from curvebench_reports.document import plain

Item = TypeVar("Item")

# Okabe and Ito's colours, without the yellow. No meaning rests on colour alone.
BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"
_COLOURS = (BLUE, VERMILION, GREEN, "#000000", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^DvP<X>*"
_DASHES = ("-", "--", "-.", ":")
MOST_LINES = len(_MARKERS)
ROW_INCHES = 0.19
_WIDTH_INCHES = 5.0
_ABOVE_INCHES = 0.65
_MOST_STACKED = 40
_MOST_PAGES = 1000
_LONGEST_LABEL = 60
_STYLE: Any = {
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "curvebench",
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "savefig.bbox": "tight",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E2E2E2",
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 4.5,
    "hatch.linewidth": 0.6,
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}


@dataclass
class Panel:
    title: str
    subtitle: str
    height: float  # of the axes, in inches
    marks: int  # roughly how many labels it has
    paint: Callable[[Axes], None]
    below: float = 0.7  # inches for the labels under the axes


def label(text: str) -> str:
    """A long name loses its middle, since names tend to differ at their ends."""
    text, half = plain(text), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def parts(items: Sequence[Item], most: int) -> Iterator[tuple[str, Sequence[Item]]]:
    """Nearly equal parts, each with what its title gains."""
    count = ceil(len(items) / most)
    for n in range(count):
        part = items[n * len(items) // count : (n + 1) * len(items) // count]
        yield (f" ({n + 1} of {count})" if count > 1 else ""), part


def line_style(n: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[n % len(_COLOURS)],
        "marker": _MARKERS[n],
        "linestyle": _DASHES[n % len(_DASHES)],
    }


def legend(axes: Axes, lines: Sequence[Artist], names: Sequence[str]) -> None:
    box = axes.legend(
        lines, ["name"] * len(lines), loc="upper left", bbox_to_anchor=(1.01, 1), handlelength=3
    )
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set_text(label(name))  # given directly, a name that starts with _ would be dropped


def rows_axis(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), list(map(label, names)))
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def short(value: float, _position: int = 0) -> str:
    size, suffix = next(((n, s) for n, s in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if value >= n), (1, ""))
    return f"{value / size:g}{suffix}"


def figure_axis(axis: Axis, name: str, span: float = 1) -> None:
    """It is logarithmic if the largest figure is `span` > 4 times the smallest."""
    axes, is_logarithmic = axis.axes, span > 4
    if is_logarithmic:
        (axes.set_xscale if axis is axes.xaxis else axes.set_yscale)("log")
        axis.set_major_locator(
            LogLocator(subs=(1, 2, 3, 5) if span < 20 else (1, 3) if span < 2000 else (1,))
        )
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(MaxNLocator(6, steps=(1, 2, 5, 10), integer=True))
    axis.set_major_formatter(FuncFormatter(short))
    axis.set_label_text(plain(name) + (" (logarithmic)" if is_logarithmic else ""))
    axis.grid(True)


def _figure(panels: Sequence[Panel]) -> Figure:
    """Labels lie outside the figure, which grows around them when it is saved."""
    top = height = sum(_ABOVE_INCHES + panel.height + panel.below for panel in panels)
    figure = Figure((_WIDTH_INCHES, height))
    for panel in panels:
        top -= _ABOVE_INCHES + panel.height
        axes = figure.add_axes((0, top / height, 1, panel.height / height))
        top -= panel.below
        axes.set_title(plain(panel.title), loc="left", y=1, pad=19, size=9, weight="bold")
        axes.annotate(
            plain(panel.subtitle), (0, 1), (0, 7), "axes fraction", "offset points", size=7, color=GREY
        )
        panel.paint(axes)
    return figure


def draw(panels: Sequence[Panel], kind: str) -> bytes:
    """A PDF has a page for each panel. In the other kinds they are stacked."""
    if len(panels) > (_MOST_PAGES if kind == "pdf" else _MOST_STACKED):
        raise UserError(
            f"This plot has {len(panels)} panels; an image holds {_MOST_STACKED} and a PDF {_MOST_PAGES}. "
            "Narrow it with patterns, --host or --metric."
        )
    file = io.BytesIO()
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        if kind == "pdf":
            with PdfPages(file, metadata=_UNDATED[kind]) as pages:
                for panel in panels:
                    _figure([panel]).savefig(pages, format=kind)
        else:
            _figure(panels).savefig(file, format=kind, metadata=_UNDATED[kind])
    return file.getvalue()
