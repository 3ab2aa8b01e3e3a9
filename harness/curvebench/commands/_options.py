"""The options that several commands have."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from curvebench.paths import default_cache, default_database
from curvebench_reports.formats import FORMATS

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(dir_okay=False, path_type=Path)
DIRECTORY = click.Path(file_okay=False, path_type=Path)


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def positive(limit: int) -> Callable[[str], float]:
    def number(text: str) -> float:
        try:
            if 0 < (value := float(str(text).removesuffix("%"))) <= limit:
                return value
        except ValueError:
            pass
        raise ValueError(f"{text!r} is not a number above 0 and at most {limit:,}.")

    return number


def writable(_context: click.Context, _parameter: click.Parameter, path: Path | None) -> Path | None:
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no directory {path.parent}.")
    return path


patterns: Decorator = click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
tree: Decorator = click.option(
    "--tree",
    type=DIRECTORY,
    metavar="DIR",
    help="An eBACS tree. Default: the one around the current directory, else the built-in one.",
)
database: Decorator = click.option(
    "--db",
    type=FILE,
    default=default_database,
    help="The results database. Default: ~/.local/share/curvebench/results.sqlite.",
)
cache: Decorator = click.option(
    "--cache", type=DIRECTORY, metavar="DIR", default=default_cache, help="Default: ~/.cache/curvebench."
)
config: Decorator = click.option(
    "--config", metavar="FILE", help="A config file, or the name of a built-in one, such as supercop."
)
# Pass these on to _building.open_pipeline as keyword arguments.
building = together(
    config,
    click.option(
        "--compiler",
        "compilers",
        multiple=True,
        metavar="LINE",
        help="A compiler line, such as 'gcc -O2'. Repeatable; replaces the configured ones.",
    ),
    click.option(
        "--timeout",
        type=positive(10**6),
        metavar="SECONDS",
        help="For one run of one implementation.",
    ),
    click.option(
        "--constant-time/--no-constant-time",
        default=None,
        help="Whether to check constant-time claims (default: yes).",
    ),
    click.option(
        "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Parallel builds. Default: all cores."
    ),
    cache,
)
destination: Decorator = click.option(
    "-o", "--output", type=FILE, callback=writable, metavar="PATH", help="Write there, not to stdout."
)


def _output(*more_formats: str) -> Decorator:
    choice = click.Choice([*FORMATS, *more_formats])
    explanation = "Default: by the suffix of -o, else table."
    return together(click.option("--format", "format_name", type=choice, help=explanation), destination)


output = _output()  # pass these on to _output.emit
stored_output = _output("supercop")  # pass these on to _stored.emit_runs
verbose: Decorator = click.option(
    "-v", "--verbose", is_flag=True, help="Show all that the compiler or the checker said about each fault."
)
all_builds: Decorator = click.option(
    "--all-builds",
    is_flag=True,
    help="In a table, show every compiler line, not only each implementation's best.",
)
