"""A sweep's progress on stderr: a live table on a terminal, and a line for each piece of news in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from curvebench.merge import printable
from curvebench.sweep.state import Host

_STYLES = {"connecting": "dim", "running": "", "done": "green"}


def _line(name: str, host: Host) -> str:
    return f"{printable(name)}: {host.state}{': ' if host.detail else ''}{host.detail}"


@contextmanager
def shown_hosts() -> Iterator[Callable[[str, Host], None]]:
    """Yields the function to call with each piece of news. Every host's fate is left as one line."""
    said: dict[str, str] = {}

    def log(name: str, host: Host) -> None:
        if said.get(name) != (line := _line(name, host)) and host.state != "connecting":
            said[name] = line
            click.echo(line, err=True)

    if not sys.stderr.isatty():
        yield log
        return

    active: dict[str, Host] = {}
    with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:

        def draw(name: str, host: Host) -> None:
            active[name] = host
            if host.ended:
                del active[name]
                live.console.print(Text(_line(name, host), _STYLES.get(host.state, "red")), soft_wrap=True)
            table = Table.grid(padding=(0, 2))
            for other, news in active.items():
                table.add_row(Text(printable(other)), Text(news.detail or news.state, _STYLES[news.state]))
            live.update(table, refresh=True)

        yield draw
