"""`make generate`: write the implementation directories of every module in variants/."""

import pkgutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import click

from curvebench_scripts import variants
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.sources import Content
from curvebench_scripts.tree.tuned import with_family_directories
from curvebench_scripts.tree.write import (
    differences,
    generated_directories,
    update,
    with_directories_marked,
    with_repeats_linked,
)

VARIANTS = [module.name for module in pkgutil.iter_modules(variants.__path__)]


def _variant_files(name: str) -> dict[Path, Content]:
    files = with_family_directories(import_module(f"{variants.__name__}.{name}").files())
    return with_directories_marked(with_repeats_linked(files))


def generate(names: Sequence[str], *, check: bool = False) -> tuple[set[Path], list[Path]]:
    """The implementation directories of the named variants, or of all, and the files that had to change."""
    with ProcessPoolExecutor() as pool:
        files = {
            path: text for part in pool.map(_variant_files, names or VARIANTS) for path, text in part.items()
        }
    directories = {path.parent for path in files if path.name == "api.h"}
    primitives = {directory.parent for directory in directories}
    earlier = {path for path in generated_directories() if not names or path.parent in primitives}
    changed = list(differences(files, directories | earlier))
    if check and changed:
        listing = "".join(f"\n  {path.relative_to(ROOT)}" for path in changed[:20])
        message = f"{len(changed)} generated files are out of date; run `make generate`:{listing}"
        raise click.ClickException(message)
    for path in changed:
        update(path, files.get(path))
    click.echo(f"{len(files)} generated files, {len(changed)} changed", err=True)
    return directories, changed


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file is out of date.")
@click.argument("names", nargs=-1, type=click.Choice(VARIANTS))
def main(check: bool, names: tuple[str, ...]) -> None:
    """Generate the files of the named variants, or of all."""
    generate(names, check=check)


if __name__ == "__main__":
    main()
