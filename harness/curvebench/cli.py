"""The command line. A command is a module of curvebench.commands that defines `command`; it is
imported only when it is used, and its docstring's first line is its line in --help."""

import importlib
import signal
import sys
from pathlib import Path
from typing import NoReturn

import click

from curvebench.errors import UNUSABLE, UserError, did_you_mean

_COMMANDS = Path(__file__).parent / "commands"
_INTERRUPTED = 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem.rstrip("_") for path in _COMMANDS.glob("[a-z]*.py"))

    @staticmethod
    def _module(name: str) -> str:
        """A command named like a keyword has a module with an underscore after it: import_.py."""
        return name if (_COMMANDS / f"{name}.py").exists() else f"{name}_"

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (names := self.list_commands(ctx)):
            if ctx.resilient_parsing:
                return None
            raise UserError(
                f"There is no command {cmd_name!r}.{did_you_mean(cmd_name, names) or ' See --help.'}"
            )
        command: click.Command = importlib.import_module(
            f"curvebench.commands.{self._module(cmd_name)}"
        ).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sources = {name: _COMMANDS / f"{self._module(name)}.py" for name in self.list_commands(ctx)}
        with formatter.section("Commands"):
            formatter.write_dl(
                [(name, path.read_text().partition("\n")[0].strip('"')) for name, path in sources.items()]
            )


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="curvebench", prog_name="curvebench")
def _curvebench() -> None:
    """Compiles, validates, cycle-counts and tabulates eBACS implementations.

    A PATTERN is a run of whole parts of operation/primitive/implementation, with shell wildcards:
    glv256, crypto_dh, 'gls*/amd64-*'.
    """


def _leave(message: str, status: int) -> NoReturn:
    click.echo(f"curvebench: {message}", err=True)
    sys.exit(status)


def main() -> NoReturn:
    """A command returns its exit status, or raises UserError."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
    try:
        sys.exit(_curvebench.main(prog_name="curvebench", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(UNUSABLE)
    except click.ClickException as error:
        _leave(error.format_message(), UNUSABLE)
    except UserError as error:
        _leave(str(error), UNUSABLE)
    except OSError as error:
        _leave(
            f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.",
            UNUSABLE,
        )
    except (click.Abort, KeyboardInterrupt):
        _leave("Interrupted. Nothing that was finished is lost.", _INTERRUPTED)
    except Exception:  # noqa: BLE001 (Python's own status, 1, would read as a finding)
        sys.excepthook(*sys.exc_info())
        _leave("This is a fault in curvebench. Please report it, with the lines above.", UNUSABLE)
