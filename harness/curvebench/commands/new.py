"""Start an implementation: a directory with api.h and the functions to fill in."""

import shlex
from pathlib import Path

import click

from curvebench.catalog import Primitive, surrounding_tree
from curvebench.commands import _options
from curvebench.ebacs.lint import name_faults
from curvebench.ebacs.skeleton import skeleton
from curvebench.errors import UserError, did_you_mean
from curvebench.operations import find_operation, operation_names


@click.command(help=__doc__)
@click.argument("path", metavar="OPERATION/PRIMITIVE/IMPLEMENTATION")
@click.option(
    "--tree",
    type=_options.DIRECTORY,
    metavar="DIR",
    help="Default: the tree around the current directory, else the current directory.",
)
def command(path: str, tree: Path | None) -> None:
    if len(parts := path.rstrip("/").split("/", 2)) < 3:
        raise UserError(f"Give all three parts of the path, as in crypto_dh/mycurve/ref, not {path!r}.")
    operation_name, primitive_name, name = parts
    if operation_name not in operation_names() or not (operation := find_operation(operation_name)):
        hint = (
            did_you_mean(operation_name, operation_names()) or f" Use one of {', '.join(operation_names())}."
        )
        raise UserError(f"There is no operation {operation_name!r}.{hint}")
    for fault in name_faults(primitive_name, name):
        raise UserError(f"For eBACS, {fault}.")
    root = tree or surrounding_tree() or Path()
    primitive = Primitive(operation, primitive_name, root / operation_name / primitive_name)
    directory = primitive.directory / name
    if directory.exists():
        raise UserError(f"{directory} exists already. Choose another name.")
    files = skeleton(primitive)
    directory.mkdir(parents=True)
    for file, text in files.items():
        (directory / file).write_text(text)
        click.echo(directory / file)
    check = shlex.join(["curvebench", "check", *(["--tree", str(tree)] if tree else []), "/".join(parts)])
    click.echo(f"Check the sizes, write the functions, then run: {check}", err=True)
