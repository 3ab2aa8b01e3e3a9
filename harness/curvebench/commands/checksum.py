"""Write the checksum files of primitives that have none yet."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from curvebench.build.builder import Build
from curvebench.catalog import Primitive, find_tree
from curvebench.commands import _options
from curvebench.commands._building import chosen, conclude, open_pipeline
from curvebench.commands._output import write
from curvebench.errors import FINDING, OK
from curvebench_reports.document import plain


def _obstacle(builds: Sequence[Build]) -> str | None:
    """All later code is held to a checksum, so every build that ran must give it, with nothing to remark on."""
    for build in builds:
        if build.result.status != "skipped" and build.result.reason:
            return f"{build.implementation.name}: {build.result.reason}"
    return None if any(build.ok for build in builds) else "none of its implementations runs here"


def _record(primitive: Primitive, builds: Sequence[Build]) -> bool:
    name = primitive.path
    if obstacle := _obstacle(builds):
        click.echo(plain(f"{name}: not written. {obstacle}."))
        return False
    passed = [build for build in builds if build.ok]
    for size in primitive.operation.tests.keys() - primitive.checksums.keys():
        write(passed[0].result.details[f"checksum{size}"] + "\n", primitive.directory / f"checksum{size}")
    sources = ", ".join(dict.fromkeys(build.implementation.name for build in passed))
    click.echo(plain(f"{name}: written, from {sources}."))
    return True


@click.command(help=__doc__, epilog="To change a primitive's checksums, delete its two files first.")
@_options.patterns
@_options.tree
@_options.building
@_options.verbose
def command(patterns: tuple[str, ...], tree: Path | None, verbose: bool, **building: Any) -> int:
    building["constant_time"] = False
    with open_pipeline(**building) as pipeline:
        lacking = [
            item
            for item in chosen(find_tree(tree), patterns, pipeline.config)
            if item.primitive.checksums.keys() < item.operation.tests.keys()
        ]
        builds = pipeline.check(lacking)
    if not builds:
        click.echo(
            "Each of these primitives has its checksum files. To change them, delete them first.", err=True
        )
        return OK
    by_primitive: dict[Primitive, list[Build]] = {}
    for build in builds:
        by_primitive.setdefault(build.implementation.primitive, []).append(build)
    written = [_record(primitive, rivals) for primitive, rivals in by_primitive.items()]
    return max(conclude(builds, verbose), OK if all(written) else FINDING)
