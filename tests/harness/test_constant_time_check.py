"""The Valgrind check, on specimens that leak and that do not."""

import os
import shutil

import pytest
from toy_tree import by_name, on_x86

from curvebench import host

pytestmark = [on_x86, pytest.mark.skipif(not shutil.which("valgrind"), reason="needs Valgrind")]

HARD_POINT = b"a point that no test would draw."
with_adx = pytest.mark.skipif("adx" not in host.cpu_features(), reason="needs a CPU with ADX")


def verdict(toys, fault, status):
    toys.add("specimen", fault, claim=True)
    vector = {"name": "hard", "function": "crypto_scalarmult", "returns": 0}
    toys.add_vectors([vector | {"inputs": ["00" * 32, HARD_POINT.hex()], "output": "00" * 32}])
    (row,) = toys.rows("check", status=status)
    assert row["status"] == "ok"
    return row["constant_time"], row["reason"] or ""


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("SECRET_INDEX", "an address depends on a secret"),
        ("LEAK_ON_HARD_POINT", "a branch depends on a secret in branch_on (scalarmult.c:"),
        pytest.param("LEAK_WITH_ADX", "a branch depends on a secret", marks=with_adx),
    ],
)
def test_leaks_fail(toys, fault, reason):
    outcome, found = verdict(toys, fault, status=1)
    assert outcome == "fail"
    assert reason in found


@pytest.mark.parametrize("fault", ["DECLASSIFIED_BRANCH", pytest.param("LEAK_WITHOUT_ADX", marks=with_adx)])
def test_the_timed_path_passes(toys, fault):
    assert verdict(toys, fault, status=0) == ("pass", "")


@pytest.mark.full
def test_uninitialised_memory_is_no_leak_and_no_pass(toys):
    outcome, reason = verdict(toys, "UNINITIALISED", status=0)
    assert outcome == "unchecked"
    assert "uninitialised" in reason


def test_what_valgrind_cannot_decode_is_never_passed(toys):
    toys.add("specimen", "UNDECODABLE", claim=True)
    (row,) = toys.rows("check")
    assert row["constant_time"] == "unchecked"
    assert "cannot decode" in row["reason"]


def test_a_leak_is_timed_and_ranked_with_variable_time_code(toys):
    toys.add("leaky", "SECRET_BRANCH", claim=True)
    toys.add("modest", "SECRET_BRANCH")
    rows = by_name(toys.rows("run", status=1))
    assert (rows["leaky"]["status"], rows["leaky"]["constant_time"]) == ("ok", "fail")
    assert rows["modest"]["constant_time"] == "unclaimed"
    assert rows["leaky"]["cycles"] > 0
    table = toys.call("report").stdout
    assert "crypto_scalarmult: variable time" in table
    assert "crypto_scalarmult: constant time" not in table


@pytest.mark.full
def test_a_valgrind_that_does_not_run_passes_nothing(toys):
    toys.add("specimen", claim=True)
    broken = toys.directory / "bin/valgrind"
    broken.parent.mkdir()
    broken.write_text("#!/bin/sh\nexit 0\n")
    broken.chmod(0o755)
    (row,) = toys.rows("check", env=os.environ | {"PATH": f"{broken.parent}:{os.environ['PATH']}"})
    assert row["constant_time"] == "unchecked"
