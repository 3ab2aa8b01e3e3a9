"""`make generate`: write the implementation directories of every module in variants/."""

import pkgutil
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import click

from curvebench_scripts import variants
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.sources import Content
from curvebench_scripts.tree.write import differences, generated_directories, update, with_repeats_linked

VARIANTS = [module.name for module in pkgutil.iter_modules(variants.__path__)]


def _variant_files(name: str) -> dict[Path, Content]:
    return with_repeats_linked(import_module(f"{variants.__name__}.{name}").files())


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file is out of date.")
@click.argument("names", nargs=-1, type=click.Choice(VARIANTS))
def main(check: bool, names: tuple[str, ...]) -> None:
    """Generate the files of the named variants, or of all."""
    with ProcessPoolExecutor() as pool:
        files = {
            path: text for part in pool.map(_variant_files, names or VARIANTS) for path, text in part.items()
        }
    owned = {path.parent for path in files if path.name == "api.h"} | (
        set() if names else generated_directories()
    )
    changed = list(differences(files, owned))
    if check and changed:
        listing = "".join(f"\n  {path.relative_to(ROOT)}" for path in changed[:20])
        message = f"{len(changed)} generated files are out of date; run `make generate`:{listing}"
        raise click.ClickException(message)
    for path in changed:
        update(path, files.get(path))
    click.echo(f"{len(files)} generated files, {len(changed)} changed", err=True)


if __name__ == "__main__":
    main()
