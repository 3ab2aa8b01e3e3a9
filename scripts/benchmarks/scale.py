"""Times each command on small and on large inputs, for docs/scale.md."""

import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import click

HERE = Path(__file__).resolve().parent
COMMAND = Path(sys.executable).with_name("curvebench")
MADE_UP = HERE.parents[1] / "tests/reports/made_up.py"
SHORT_SECONDS = 1  # a shorter command is run three times, and the least counts
BUILDING = "-j1 --cache ../cache --config ../config.toml"
GATE = f"{BUILDING} --threshold 10"
ONE = "crypto_scalarmult/p0/i0"

Line = list[str]  # of a table


def cost(directory: Path, arguments: str, reset: Callable[[], object] = lambda: None, tries: int = 3) -> str:
    """CPU seconds of the command with all that it starts, and the peak memory of the largest process."""
    costs: list[tuple[float, int]] = []
    while len(costs) < tries and (not costs or costs[0][0] < SHORT_SECONDS):
        reset()
        with tempfile.TemporaryFile("w+") as log:
            words = [str(COMMAND), *shlex.split(arguments)]
            process = subprocess.Popen(words, cwd=directory, stdout=subprocess.DEVNULL, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != (1 if arguments.startswith(("compare", "history", "bisect")) else 0):
                log.seek(0)
                raise click.ClickException(f"`{arguments}` ended with {process.returncode}:\n{log.read()}")
        costs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss))
    seconds, kibibytes = min(costs)
    return f"{seconds:.{2 if seconds < 1 else 1}f} s, {kibibytes >> 10:,} MiB"


def warm_cost(directory: Path, arguments: str, reset: Callable[[], object] = lambda: None) -> str:
    cost(directory, arguments, reset, tries=1)
    return cost(directory, arguments, reset)


def plant(tree: Path, count: int) -> Path:
    """A repository of equally fast implementations, no two with the same code. Commit 2 of 4 slows ONE."""
    if tree.exists():
        return tree
    for n in range(count):
        directory = tree / f"crypto_scalarmult/p{n // 3}/i{n % 3}"
        directory.mkdir(parents=True)
        shutil.copy(HERE / "chain.c", directory)
        (directory / "api.h").write_text("#define CRYPTO_BYTES 1\n#define CRYPTO_SCALARBYTES 1\n")
        (directory / "chain.h").write_text(
            f"#define LENGTH 2000\n__attribute__((used)) static const int id = {n};\n"
        )
    git = ["git", "-C", str(tree), "-c", "user.name=benchmark", "-c", "user.email=benchmark"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    for commit in range(4):
        (tree / ONE / "chain.h").write_text(f"#define LENGTH {4000 if commit else 2000} // {commit}\n")
        subprocess.run([*git, "add", "--all"], check=True)
        subprocess.run([*git, "commit", "--quiet", "--message", f"Commit {commit}"], check=True)
    return tree


def fleet(path: Path, primitives: int, hosts: int, script: str = "") -> Path:
    """50 builds of each primitive on each host. `script` is SQL that adds to them."""
    if not path.exists():
        draft = path.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        subprocess.run([sys.executable, MADE_UP, draft, str(primitives), str(hosts)], check=True)
        with closing(sqlite3.connect(draft)) as database:
            database.executescript(script)
        draft.rename(path)
    return path


def _numbers(last: int) -> str:
    return (
        f"(WITH RECURSIVE up(n) AS (SELECT 1 UNION SELECT n + 1 FROM up WHERE n < {last}) SELECT n FROM up)"
    )


NINE_EARLIER_SWEEPS = f"""
INSERT INTO runs SELECT id + n * 1000000, uid || n, (2026 - n) || substr(started, 5), host, facts
    FROM {_numbers(9)} CROSS JOIN runs WHERE json_type(facts, '$.steps') IS NULL;
INSERT INTO results SELECT id + n * 1000000, run + n * 1000000, operation, primitive, implementation, compiler,
    status, reason, verified, constant_time, disputed, details
    FROM {_numbers(9)} CROSS JOIN results WHERE run + 1000000 IN (SELECT id FROM runs);
INSERT INTO measurements SELECT result + n * 1000000, metric, bytes, cycles, low, high, counter, processes,
    stopped, disturbed, selection
    FROM {_numbers(9)} CROSS JOIN measurements WHERE result + 1000000 IN (SELECT id FROM results)
"""
# As many figures and samples for each build as a run of our own tree stores.
SAMPLES = f"""
INSERT INTO measurements SELECT result, 'keypair_cycles', bytes, cycles, low, high, counter, processes, stopped,
    disturbed, selection FROM measurements;
INSERT INTO samples SELECT result, metric, bytes, n, n % 4,
    '[[31674.2, 1363.7, 2], [31023.4, 1339.6, 35], [31108.4, 1333.3, 70]]'
    FROM {_numbers(22)} CROSS JOIN measurements
"""


def trees(scratch: Path) -> Iterator[Line]:
    yield ["Tree", "3 implementations", "3,000 implementations"]
    both = [plant(scratch / f"tree{count}", count) for count in (3, 3000)]

    def reset() -> None:
        (scratch / "results.sqlite").unlink(missing_ok=True)
        for tree in both:
            subprocess.run(["git", "-C", tree, "clean", "--quiet", "--force", "-d"], check=True)

    for shown, options in (
        ("--help", ""),
        ("list", ""),
        ("list p0", ""),
        (f"list {ONE}", ""),
        ("check p0", BUILDING),
        ("run p0", f"{BUILDING} --db ../results.sqlite"),
        ("compare p0 --base HEAD~3", GATE),
        ("history HEAD~3.. p0", f"{GATE} --db ../results.sqlite"),
        ("bisect HEAD~3 HEAD p0", GATE),
        ("checksum p0", BUILDING),
        ("new crypto_scalarmult/p0/new", ""),
        ("profile p0/i0", f"{BUILDING} --seconds 0.05"),
        ("doctor", BUILDING),
    ):
        yield [f"`{shown}`", *(warm_cost(tree, f"{shown} {options}", reset) for tree in both)]
    for tree in both:
        cost(tree, f"checksum p0 {BUILDING}", tries=1)
    yield ["`export p0`", *(warm_cost(tree, f"export p0 -o ../p0.tar.gz {BUILDING}") for tree in both)]
    reset()


def builds(scratch: Path) -> Iterator[Line]:
    yield ["Whole tree", "100 implementations", "400 implementations"]
    both = [plant(scratch / f"tree{count}", count) for count in (100, 400)]
    for tree in both:
        shutil.rmtree(tree / ".cache", ignore_errors=True)
    options = "-j1 --cache .cache --config ../config.toml"
    for shown, arguments in (
        ("`check`, cold", "check"),
        ("`check` again", "check"),
        ("`run`", "run --db .cache/results.sqlite"),
    ):
        yield [shown, *(cost(tree, f"{arguments} {options}", tries=1) for tree in both)]


def databases(scratch: Path) -> Iterator[Line]:
    yield ["Database", "100 results", "1,000,000 results"]
    both = [
        fleet(scratch / "small.sqlite", 2, 1),
        fleet(scratch / "large.sqlite", 100, 20, NINE_EARLIER_SWEEPS),
    ]
    tree = plant(scratch / "tree3", 3)
    for shown in (
        "report curve0 --host node0.example",
        "report curve0",
        "report curve0 --view history",
        "report",
        "report --view best",
        "report --view builds",
        "report --view ratio --baseline curve0",
        "report --view hosts --format latex",
        "report --format markdown",
        "report --format json",
        "report --format csv",
        "report --format supercop",
        "report --format html",
        "report crypto_dh --plot hosts --format pdf",
    ):
        yield [f"`{shown}`", *(cost(tree, f"{shown} --db ../{db.name}") for db in both)]
    cost(tree, f"history HEAD~3.. {GATE} --db ../results.sqlite", tries=1)
    for shown, options in (("run", BUILDING), ("compare --base HEAD~3", GATE), ("history HEAD~3..", GATE)):
        line = [f"`{shown}`, of 3 implementations"]
        for db in both:
            shutil.copy(db, scratch / "results.sqlite")
            line.append(cost(tree, f"{shown} {options} --db ../results.sqlite", tries=1))
        yield line


def imports(scratch: Path) -> Iterator[Line]:
    yield ["SUPERCOP data", "4,000 series", "1,000,000 series"]
    counts = (1, 250)
    for count in counts:
        (scratch / f"imported{count}.sqlite").unlink(missing_ok=True)
        with (scratch / f"data{count}").open("w") as file:
            for n in range(count):
                head = f"20260330 far amd64 20260401 crypto_hash p{n // 5}/timingleaks"
                file.write(
                    f"{head} implementation crypto_hash/p{n // 5}/i{n % 5} -\n{head} compiler gcc 12\n"
                )
                file.writelines(
                    f"{head} cycles {size} {500 + 9 * size} +3-1+0+7-2+0+1\n" for size in range(4000)
                )
    for shown in ("import data{n}", "report", "report p0/i0", "report --format html"):
        costs = (cost(scratch, f"{shown} --db imported{{n}}.sqlite".format(n=n), tries=1) for n in counts)
        yield [f"`{shown.format(n='')}`", *costs]


def merges(scratch: Path) -> Iterator[Line]:
    yield ["Sweep", "1 host", "100 hosts"]
    original = fleet(scratch / "host.sqlite", 30, 1, SAMPLES)
    names = [f"host{n}.sqlite" for n in range(100)]
    for name in names:
        with closing(sqlite3.connect(shutil.copy(original, scratch / name))) as database, database:
            database.execute("UPDATE runs SET uid = uid || ?, host = ?", (name, name))
    reset = (scratch / "merged.sqlite").unlink
    commands = (f"import {' '.join(names[:count])} --db merged.sqlite" for count in (1, 100))
    yield ["Merging the results", *(cost(scratch, c, lambda: reset(missing_ok=True)) for c in commands)]
    for name in names:
        (scratch / name).unlink()


TABLES = {table.__name__: table for table in (trees, builds, databases, imports, merges)}


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option(
    "--keep", type=click.Path(path_type=Path), metavar="DIR", help="Keep the inputs there for next time."
)
def main(tables: Sequence[str], keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (keep or Path(temporary)).resolve()
        scratch.mkdir(exist_ok=True)
        (scratch / "config.toml").write_text('compilers = ["cc -O2"]\nbudget_seconds = 0.01\n')
        for name in tables or TABLES:
            for n, line in enumerate(TABLES[name](scratch)):
                click.echo(f"| {' | '.join(line)} |" + ("" if n else "\n| --- | ---: | ---: |"))
            click.echo()


if __name__ == "__main__":
    main()
