"""Print the tables of docs/performance.md: the JSON of one `curvebench run`, against configs/targets.toml.

For the bounds it builds each row again, so run it on the host and in the tree of that run.
"""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import click
from tabulate import tabulate

from benchmarks.bound import Bound, lower_bound, trace
from curvebench import host
from curvebench.catalog import choose
from curvebench.config import load_config
from curvebench.driver import DriverError
from curvebench.paths import default_cache
from curvebench.pipeline import Pipeline
from curvebench.results import Row
from curvebench_scripts.machine.cpu import DEFAULT_FAMILY
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tune.host import family_name

GENUS_2 = {"jac1271", "glv128c"}


class Figures:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = sorted((row for row in rows if row.get("yardstick_ratio")), key=lambda row: row["cycles"])

    def _of(self, path: str, metric: str) -> Iterator[Row]:
        return (r for r in self.rows if (f"{r['operation']}/{r['primitive']}", r["metric"]) == (path, metric))

    def ours(self, path: str, metric: str, *, vartime: bool = False) -> Row | None:
        """The fastest build that passed the constant-time check, or the fastest that claims nothing."""
        verdict = "unclaimed" if vartime else "pass"
        return next(
            (r for r in self._of(path, metric) if r["constant_time"] == verdict and not r["peer"]), None
        )

    def peer(self, path: str, metric: str) -> Row | None:
        return next((row for row in self._of(path, metric) if row["peer"]), None)

    def ratio(self, path: str, metric: str = "cycles") -> float | None:
        row = self.ours(path, metric)
        return row["yardstick_ratio"] if row else None


def bound_of(row: Row) -> Bound:
    """Of the very machine code that the row timed."""
    path = "{operation}/{primitive}/{implementation}".format(**row)
    pipeline = Pipeline(replace(load_config(), compilers=[row["compiler"]]), default_cache())
    (build,) = pipeline.builder.build(choose(ROOT, [path]))
    if build.code != row["code"]:
        raise click.ClickException(f"{path} no longer builds to the code that was timed. Run it again.")
    try:
        bound = lower_bound(trace(build, row["metric"], row["bytes"] or 0, pipeline.cache), DEFAULT_FAMILY)
    except DriverError as error:
        raise click.ClickException(f"Cannot single-step {path}: {error.errors or error}") from None
    costs = sorted(bound.cycles_by_resource.items(), key=lambda item: -item[1])
    click.echo(
        f"{path} {row['metric']}: {bound.instructions:,} instructions, {bound.unknown:,} unknown; "
        + ", ".join(f"{resource} {cycles:,.0f}" for resource, cycles in costs[:4]),
        err=True,
    )
    return bound


def target_line(target: dict[str, Any], figures: Figures) -> list[str]:
    path, metric, vartime = target["primitive"], target["metric"], target.get("vartime", False)
    ours, peer = figures.ours(path, metric, vartime=vartime), figures.peer(path, metric)
    if not ours:
        raise click.ClickException(f"The run has no {metric} of {path} beside the yardstick.")
    ratio, bound = ours["yardstick_ratio"], bound_of(ours)
    return [
        f"`{path.removeprefix('crypto_')}`",
        f"`{metric}`",
        f"`{ours['implementation']}`",
        f"{ours['cycles']:,.0f}",
        f"{bound.cycles:,.0f} ({bound.cycles / ours['cycles']:.0%})",
        bound.resource,
        f"**{ratio:.3f}**",
        f"{target['must']:.2f}" + (" missed" if ratio > target["must"] else ""),
        f"{target['goal']:.2f}" + (" met" if ratio <= target["goal"] else ""),
        f"{peer['yardstick_ratio']:.3f} `{peer['implementation']}`" if peer else "",
        f"{target['outside_ratio']:.2f} {target['outside']}" if "outside" in target else "",
    ]


def rule_line(name: str, config: dict[str, Any], figures: Figures) -> list[str]:
    def judged(value: float | None, limit: float) -> str:
        return "" if value is None else f"{value:z.2f}" + (" missed" if value > limit else "")

    path = f"crypto_scalarmult/{name}"
    cycles, base, dh = (
        figures.ratio(path),
        figures.ratio(path, "base_cycles"),
        figures.ratio(f"crypto_dh/{name}"),
    )
    opening = figures.ratio(f"crypto_sign/{name.replace('curve25519', 'ed25519')}", "open_cycles")
    assert cycles
    has_own_target = any((t["primitive"], t["metric"]) == (path, "base_cycles") for t in config["targets"])
    return [
        f"`{name}`",
        judged(base / cycles if base and not has_own_target else None, config["base_over_cycles"]),
        judged(dh - cycles if dh else None, config["dh_less_scalarmult"]),
        judged(
            opening / dh if opening and dh else None,
            config["open_over_dh" + "_in_genus_2" * (name in GENUS_2)],
        ),
    ]


@click.command(help=__doc__)
@click.argument("run", type=click.File())
def main(run: IO[str]) -> None:
    if family_name(host.cpu_model()) != DEFAULT_FAMILY:
        click.echo(f"The bounds are those of a {DEFAULT_FAMILY}, which this CPU is not.", err=True)
    config = tomllib.loads((ROOT / "configs" / "targets.toml").read_text(encoding="utf-8"))
    figures = Figures(json.load(run))
    headers = [
        "Primitive",
        "Metric",
        "Build",
        "Cycles",
        "Bound",
        "Set by",
        "Ratio",
        "Must",
        "Goal",
        "Peer in this run",
        "Best outside",
    ]
    lines = [target_line(target, figures) for target in config["targets"]]
    click.echo(tabulate(lines, headers, "github", disable_numparse=True) + "\n")
    names = sorted(
        {row["primitive"] for row in figures.rows if figures.ratio(f"crypto_scalarmult/{row['primitive']}")}
    )
    headers = ["Primitive", "Fixed over variable base", "dh less scalarmult", "Open over dh"]
    click.echo(
        tabulate(
            [rule_line(name, config, figures) for name in names], headers, "github", disable_numparse=True
        )
    )


if __name__ == "__main__":
    main()
