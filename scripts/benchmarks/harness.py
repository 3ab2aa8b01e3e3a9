"""Measures the harness itself, for docs/measuring.md: `.venv/bin/python scripts/benchmarks/harness.py`."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median, stdev

from curvebench.paths import builtin_tree
from curvebench.results import Row

RUNS = 10
CHAINS = {"scalar-30000": 30_000, "scalar-100000": 100_000, "vector-30000": 30_000, "vector-100000": 100_000}
REAL = ("crypto_scalarmult/curve25519/amd64-*", "crypto_scalarmult/ted1271gls/amd64-*")
COMMAND = Path(sys.executable).with_name("curvebench")


def curvebench(*arguments: str | Path) -> tuple[str, float]:
    began = time.perf_counter()
    output = subprocess.run([COMMAND, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout
    return output, time.perf_counter() - began


def run(scratch: Path, tree: Path, *patterns: str) -> tuple[list[Row], float]:
    places = ("--tree", tree, "--db", scratch / "results.sqlite", "--cache", scratch / "cache")
    output, seconds = curvebench("run", *patterns, *places, "--format", "json")
    return json.loads(output), seconds


def plant_chains(tree: Path) -> None:
    for name, length in CHAINS.items():
        directory = tree / "crypto_scalarmult/chain" / name
        directory.mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("chain.c"), directory)
        (directory / "api.h").write_text("#define CRYPTO_BYTES 1\n#define CRYPTO_SCALARBYTES 1\n")
        (directory / "chain.h").write_text(f"#define LENGTH {length}\n#define {name.split('-')[0].upper()}\n")


def repeat(scratch: Path, tree: Path, *patterns: str) -> None:
    figures: dict[tuple[str, str, str], list[float]] = {}
    for _ in range(RUNS):
        for row in run(scratch, tree, *patterns)[0]:
            if row.get("metric"):
                figures.setdefault((row["primitive"], row["implementation"], row["metric"]), []).append(
                    row["cycles"]
                )
    for key, values in figures.items():
        centre = mean(values)
        spread = f"deviation {stdev(values) / centre:.2%}, range {(max(values) - min(values)) / centre:.2%}"
        worst = max((value / CHAINS.get(key[1], value) - 1 for value in values), key=abs)
        print(
            f"{' '.join(key):40} {centre:9,.0f} cycles, {spread}"
            + (f", worst error {worst:+.2%}" if worst else "")
        )


def edit_and_rerun(scratch: Path) -> None:
    tree, primitive = scratch / "edited", "crypto_scalarmult/curve25519"
    shutil.copytree(builtin_tree() / primitive, tree / primitive)
    run(scratch, tree, "amd64-adx")
    seconds = []
    for edit in range(5):
        with (tree / primitive / "amd64-adx/scalarmult.c").open("a") as source:
            source.write(f"int CRYPTO_NAMESPACE(edit{edit})(void) {{ return {edit}; }}\n")
        seconds.append(run(scratch, tree, "amd64-adx")[1])
    print(f"A new figure after editing one file, with every check: {median(seconds):.2f} s")


def main() -> None:
    for argument in ("--help", "list"):
        print(f"curvebench {argument}: {median(curvebench(argument)[1] for _ in range(11)):.3f} s")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        plant_chains(scratch / "chains")
        print(f"Over {RUNS} separate runs:")
        repeat(scratch, scratch / "chains")
        repeat(scratch, builtin_tree(), *REAL)
        edit_and_rerun(scratch)


if __name__ == "__main__":
    main()
