"""SUPERCOP data files, in and out."""

import gzip
import json
import random
import subprocess
import tracemalloc
from fractions import Fraction

import pytest
from toy_tree import COMMAND

from curvebench.ebacs.importing import import_data
from curvebench.errors import UserError
from curvebench.rows import rows_of
from curvebench.store import Store
from curvebench_reports.supercop import as_records, stabilised_median

CC = "gcc_-O2_-DA_B"
SMALL, BIG = "a" * 64, "b" * 64


def lines(primitive, *records, host="alpha", date="20260401"):
    operation, _, name = primitive.partition("/")
    return "".join(f"20260330 {host} amd64 {date} crypto_{operation} {name} {record}\n" for record in records)


def tried(build, verdict="ok"):
    return f"try {SMALL}/{BIG} {verdict} 400 9000 2000000000 {build} {CC} +1-1"


def block(build, *series):
    return [
        f"implementation {build} 1.0",
        "outputbytes 32",
        "cpuid GenuineIntel-000306c3-bfebfbff_",
        "cpucycles_persecond 2000000000",
        "cpucycles_implementation amd64-tsc",
        f"compiler {CC} 12.2.0",
        *series,
    ]


GOOD = "crypto_dh/toy/me/good"
SERIES = ["keypair_cycles - 50 +7+0+0-3", "keypair_randombytes - 32 +0+0+0+0", "cycles - 100 +900+0+0-1"]
DATA = (
    lines(
        "dh/toy/constbranchindex",
        f"fromcompiler {GOOD} {CC} dh.c warning: unused \xe9",
        tried(GOOD),
        f"timecop_pass {GOOD} {CC} 1 0",
        f"fromcompiler crypto_dh/toy/typo {CC} dh.c dh.c:1: error: no",
        f"tryfails crypto_dh/toy/crash {CC} error 139",
        f"tryfails crypto_dh/toy/newer {CC} error 132",
        tried("crypto_dh/toy/leaky"),
        f"timecop_fail crypto_dh/toy/leaky {CC} error 99",
        "try",
    )
    + f"      {SMALL}/{BIG} fails 400 9000 2000000000 crypto_dh/toy/wrong {CC}\n"
    + lines("dh/toy/constbranchindex", f"try  fails     {CC}", "try chatter")
    + "more chatter\n"
    + lines("dh/toy/constbranchindex", *block(GOOD, *SERIES, "novelty of some kind"))
    + lines("rng/other/timingleaks", *block("crypto_rng/other/ref", "cycles - 7 +0+0"), host="beta")
    + lines("dh/toy/constbranchindex", *block(GOOD, "cycles - 110 +0+0"), date="20260402")
    + "+ === the log\n+\n"
).encode("latin-1")


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "results.sqlite") as opened:
        yield opened


def load(store, content):
    (path := store.path.with_name("data")).write_bytes(content)
    return import_data(store, path)


def all_rows(store):
    return [row for run in store.runs() for row in rows_of(run)]


def test_every_verdict_and_figure_is_read(store):
    assert load(store, DATA).series == 5
    rows = all_rows(store)
    assert {row["implementation"]: (row["status"], row["constant_time"]) for row in rows} == {
        "me/good": ("ok", "pass"),
        "leaky": ("ok", "fail"),
        "typo": ("failed", "unchecked"),
        "crash": ("failed", "unchecked"),
        "wrong": ("failed", "unchecked"),
        "newer": ("skipped", "unchecked"),
        "ref": ("ok", "unclaimed"),
    }
    assert next(row["reason"] for row in rows if row["implementation"] == "wrong").endswith(BIG)
    assert {row["compiler"] for row in rows} == {"gcc -O2 -DA_B"}
    assert [
        (row["host"], row["metric"], row["cycles"], row["counter"]) for row in rows if "metric" in row
    ] == [
        ("beta", "cycles", 7, "amd64-tsc"),
        ("alpha", "cycles", 105, "amd64-tsc"),
        ("alpha", "keypair_cycles", 50, "amd64-tsc"),
    ]


def test_every_series_is_written_back_as_it_came(store):
    load(store, DATA)
    written = [line.split(" ", 6)[6] for line in as_records(store.runs(), store.samples).splitlines()]
    assert set(written) > {*SERIES, "cycles - 110 +0+0", *block(GOOD)}


def test_a_second_model_of_one_build_and_an_old_release_are_kept(store):
    both = "".join(lines(f"dh/toy/{model}", tried(GOOD)) for model in ("constbranchindex", "timingleaks"))
    old = lines("dh/old", "implementation crypto_dh/old/ref -", "compiler cc 4.1", "cycles - 20 90 20 19")
    load(store, (both + old).encode())
    assert [(row["compiler"], row["constant_time"], row.get("cycles")) for row in all_rows(store)] == [
        ("cc", "unclaimed", 20),
        ("gcc -O2 -DA_B", "unchecked", None),
        ("gcc -O2 -DA_B (timingleaks)", "unclaimed", None),
    ]
    assert [piece[0] for *_, sample in store.samples(store.runs()[0]) for piece in sample.slices] == [
        90,
        20,
        19,
    ]


def test_importing_twice_changes_nothing(store):
    load(store, DATA)
    before = store.path.read_bytes()
    assert load(store, DATA) is None
    assert load(store, gzip.compress(DATA)) is None
    assert store.path.read_bytes() == before


def test_a_file_from_windows_reads_the_same(store):
    load(store, DATA)
    load(store, b"\xef\xbb\xbf" + DATA.replace(b"\n", b"\r\n"))
    first, second = (run.results for run in store.runs() if run.host == "alpha")
    assert first == second


LAST = DATA.count(b"\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1: the file holds no"),
        (b"name,cycles\nx,1\n", "line 1: 'name,cycles' is not"),
        (b"x" * (5 << 20), "line 1: it is longer"),
        (DATA[: DATA.index(b"+0-1")], "line 22: it has no end"),
        (gzip.compress(DATA)[:-9], r"line \d+: the compressed data is cut short"),
        (DATA + b"<html>\n", f"line {LAST + 1}: '<html>' is not"),
        (DATA.replace(b"110 +0+0", b"110 +0+"), f"line {LAST - 2}: .* is not a length"),
        (DATA.replace(b"20260402", b"20261402"), "is not a date"),
        (lines("dh/toy", "cycles - 5 +0").encode(), "line 1: no `implementation` record"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_names_the_line_and_stores_nothing(store, content, message):
    with pytest.raises(UserError, match=message):
        load(store, content)
    assert store.runs() == []


def test_memory_does_not_grow_with_the_file(store):
    peaks = []
    for count in (300, 1200):
        text = "".join(lines(f"dh/p{n}", *block(f"crypto_dh/p{n}/ref", *SERIES)) for n in range(count))
        (path := store.path.with_name("data")).write_text(text + f"+ {'log' * 1000}\n" * 700)
        tracemalloc.start()
        assert import_data(store, path).builds == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_the_statistic_is_the_mean_of_the_middle_quarter():
    generator = random.Random(7)
    for count in range(1, 40):
        samples = [generator.randrange(50) for _ in range(count)]
        low, high = Fraction(3 * count, 8), Fraction(5 * count, 8)
        area = sum(x * max(0, min(i + 1, high) - max(i, low)) for i, x in enumerate(sorted(samples)))
        assert -Fraction(1, 2) <= stabilised_median(samples) - area / (high - low) < Fraction(1, 2)


def test_a_run_survives_the_trip_through_both_kinds_of_file(toys):
    def curvebench(*words, db, status=0):
        command = [*COMMAND, *words, "--db", toys.directory / db]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        assert finished.returncode == status, finished.stderr
        return finished.stdout

    toys.add("ref", operation="sign")
    measured = toys.rows("run")
    data, junk = toys.directory / "data", toys.directory / "junk"
    assert toys.call("report", "--format", "supercop", "-o", data).returncode == 0
    junk.write_text("junk\n")
    curvebench("import", data, junk, db="a", status=2)
    assert "added 1 builds and 3 series of far" in curvebench("import", data, "--host", "far", db="a")
    assert "added 1 of its 1 runs" in curvebench("import", toys.directory / "a", db="b")
    imported = json.loads(curvebench("report", "--format", "json", db="b"))
    for ours, theirs in zip(measured, imported, strict=True):
        assert all(
            ours[key] == theirs[key] for key in ("metric", "bytes", "counter", "compiler", "checksumbig")
        )
        assert f" {ours['metric']} {ours['bytes'] or '-'} {theirs['cycles']:.0f} " in data.read_text()
