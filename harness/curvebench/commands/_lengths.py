"""The option that says which message lengths to time."""

from collections.abc import Iterator

import click

from curvebench.commands._options import Decorator
from curvebench.config import LONGEST_MESSAGE


def supercop_lengths() -> Iterator[int]:
    """The 48 at which SUPERCOP times signatures."""
    length = 0
    while length <= 100_000:
        yield length
        length += 1 + length // 4


def _parse(_context: click.Context, _parameter: click.Parameter, text: str | None) -> list[int] | None:
    if text is None:
        return None
    if text == "supercop":
        return list(supercop_lengths())
    try:
        return [click.IntRange(0, LONGEST_MESSAGE)(part) for part in text.split(",")]
    except click.BadParameter:
        raise click.BadParameter(
            f"give supercop, or byte counts from 0 to {LONGEST_MESSAGE} with commas between, such as 59,1536."
        ) from None


lengths: Decorator = click.option(
    "--lengths",
    callback=_parse,
    metavar="N,...|supercop",
    help="The message lengths to sign and open, or SUPERCOP's whole series. Default: 59.",
)
