"""Every implementation in the tree passes `curvebench check`, and generated files are current.

Nothing here names a primitive: a new one is tested as soon as its directory exists.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from curvebench import host
from curvebench.catalog import discover
from curvebench.config import load_config
from curvebench.paths import SUPPORT

ROOT = Path(__file__).parents[2]
IMPLEMENTATIONS = discover(ROOT)
# Valgrind cannot decode these, and single-stepping every build in which a compiler uses one would be slow.
VOLUNTEERED = sorted({"avx512f", "gfni"} & host.cpu_features())
LINES = [
    " ".join([line, *(f"-mno-{name}" for name in VOLUNTEERED)]) for line in load_config("supercop").compilers
]
# A stock line, so that the matrix finds a ninth of its work done.
ONE_LINE = next(line for line in LINES if line.startswith("gcc") and "-O2" in line)


def check(*options):
    """The rows of each implementation. The cache is kept, so the matrix reuses what one line has built."""
    command = [sys.executable, "-m", "curvebench", "check", "--format=json", f"--cache={ROOT}/build/cache"]
    result = subprocess.run([*command, *options], cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode in {0, 1}, result.stderr
    rows = {}
    for row in json.loads(result.stdout):
        rows.setdefault("{operation}/{primitive}/{implementation}".format(**row), []).append(row)
    return rows


@pytest.fixture(scope="module")
def one_line():
    return check("--compiler", ONE_LINE, "--timeout=600")


@pytest.fixture(scope="module")
def matrix():
    return check(*(f"--compiler={line}" for line in LINES), "--timeout=600")


def require_passed(implementation, rows, lines):
    if reason := implementation.skip_reason:
        assert {row["status"] for row in rows} == {"skipped"}
        pytest.skip(reason)
    assert sorted(row["compiler"] for row in rows) == sorted(lines)
    for row in rows:
        story = f"{row['compiler']}: {row['reason']}"
        assert (row["status"], row["verified"]) == ("ok", "checksum"), story
        assert row["constant_time"] == ("pass" if implementation.claims_constant_time else "unclaimed"), story


@pytest.mark.parametrize("implementation", IMPLEMENTATIONS, ids=lambda item: item.path)
def test_under_one_compiler_line(implementation, one_line):
    require_passed(implementation, one_line[implementation.path], [ONE_LINE])


@pytest.mark.full
@pytest.mark.parametrize("implementation", IMPLEMENTATIONS, ids=lambda item: item.path)
def test_under_every_stock_compiler_line(implementation, matrix):
    require_passed(implementation, matrix[implementation.path], LINES)


def test_the_built_in_sha512_has_the_official_checksums_in_constant_time():
    rows = check(f"--tree={SUPPORT}", "--compiler", ONE_LINE)
    assert "crypto_hash/sha512/ref" in rows
    for item in discover(SUPPORT):
        if not item.skip_reason:
            require_passed(item, rows[item.path], [ONE_LINE])


def test_all_but_peers_and_vartime_code_claim_constant_time():
    assert len(IMPLEMENTATIONS) > 9
    for item in IMPLEMENTATIONS:
        assert item.claims_constant_time == (not item.peer and "vartime" not in item.name), item.path


def test_generated_files_are_current():
    subprocess.run([sys.executable, "-m", "curvebench_scripts.generate", "--check"], cwd=ROOT, check=True)
