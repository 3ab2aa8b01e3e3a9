"""Both constant-time checks, on specimens that leak and that do not."""

import os
import re
import shutil

import pytest
from toy_tree import by_name, on_x86

from curvebench import host

pytestmark = [on_x86, pytest.mark.skipif(not shutil.which("valgrind"), reason="needs Valgrind")]

HARD_POINT = b"a point that no test would draw."
with_adx = pytest.mark.skipif("adx" not in host.cpu_features(), reason="needs a CPU with ADX")


with_vpclmulqdq = pytest.mark.skipif("vpclmulqdq" not in host.cpu_features(), reason="needs VPCLMULQDQ")


def verdict(toys, fault, status, method="valgrind", undecodable=False):
    toys.add("specimen", f"{fault}\n#define UNDECODABLE" if undecodable else fault, claim=True)
    vector = {"name": "hard", "function": "crypto_scalarmult", "returns": 0}
    toys.add_vectors([vector | {"inputs": ["00" * 32, HARD_POINT.hex()], "output": "00" * 32}])
    (row,) = toys.rows("check", status=status)
    assert row["status"] == "ok"
    assert row.get("constant_time_method") == (None if row["constant_time"] == "unchecked" else method)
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


@with_vpclmulqdq
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("SECRET_BRANCH", "a branch depends on a secret in branch_on (scalarmult.c:"),
        ("SECRET_INDEX", "an address depends on a secret"),
        ("SECRET_DIVIDEND", "a division depends on a secret"),
        pytest.param("LEAK_ON_HARD_POINT", "a branch depends on a secret", marks=pytest.mark.full),
        pytest.param("SECRET_PREFETCH", "an address depends on a secret", marks=pytest.mark.full),
        pytest.param("SECRET_BIT_NUMBER", "an address depends on a secret", marks=pytest.mark.full),
    ],
)
def test_single_stepping_finds_leaks_in_what_valgrind_cannot_decode(toys, fault, reason):
    outcome, found = verdict(toys, fault, status=1, method="single-step", undecodable=True)
    assert outcome == "fail"
    assert reason in found


@with_vpclmulqdq
def test_single_stepping_passes_clean_code(toys):
    assert verdict(toys, "PUBLIC_DIVISION", status=0, method="single-step", undecodable=True) == ("pass", "")


@with_vpclmulqdq
@pytest.mark.full
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("SECRET_GATHER", "cannot judge a gather"),
        ("RESTLESS", "even with the same secret"),
        ("DECLASSIFIED_BRANCH_ON_KEY", "may depend on what it declassifies"),
    ],
)
def test_what_neither_checker_can_judge_is_never_passed(toys, fault, reason):
    outcome, found = verdict(toys, fault, status=0, undecodable=True)
    assert outcome == "unchecked"
    assert "cannot decode" in found
    assert reason in found


@pytest.mark.parametrize("fault", ["SECRET_DIVIDEND", "SECRET_DIVISOR"])
def test_a_secret_division_fails_although_valgrind_allows_it(toys, fault):
    outcome, found = verdict(toys, fault, status=1, method="single-step")
    assert outcome == "fail"
    assert "a division depends on a secret" in found


def test_a_secret_prefetch_fails_although_valgrind_allows_it(toys):
    outcome, found = verdict(toys, "SECRET_PREFETCH", status=1, method="single-step")
    assert outcome == "fail"
    assert "an address depends on a secret" in found


@pytest.mark.parametrize(
    "fault", ["DIVIDES_AFTER_DECLASSIFYING", pytest.param("DIVIDES_ON_EITHER_PATH", marks=pytest.mark.full)]
)
def test_declassifying_one_value_does_not_excuse_dividing_another(toys, fault):
    outcome, found = verdict(toys, fault, status=0)
    assert outcome == "unchecked"
    assert "may depend on what it declassifies" in found


@pytest.mark.full
@pytest.mark.parametrize(
    ("fault", "method"), [("SECRET_BRANCH", "valgrind"), ("SECRET_DIVIDEND", "single-step")]
)
def test_a_reason_follows_the_line_when_only_comments_change(toys, fault, method):
    _, before = verdict(toys, fault, status=1, method=method)
    source = toys.root / "crypto_scalarmult/toy/specimen/scalarmult.c"
    source.write_text("\n" * 1000 + source.read_text())
    (row,) = toys.rows("check", status=1)
    old, new = (int(re.search(r"scalarmult\.c:(\d+)", reason)[1]) for reason in (before, row["reason"]))
    assert new == old + 1000


def test_a_public_division_passes(toys):
    assert verdict(toys, "PUBLIC_DIVISION", status=0) == ("pass", "")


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
