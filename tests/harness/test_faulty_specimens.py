"""Each faulty implementation gives one failed row with its reason, and the rest of the run completes."""

import pytest
from toy_tree import by_name, on_x86

pytestmark = on_x86

FAULTS = {
    "WRONG": "a(bG) is not b(aG)",
    "ALIASING": "is wrong when q overlaps n",
    "WRITE_AFTER": "writes past the end of q",
    "WRITE_BEFORE": "writes before the start of q",
    "READ_AFTER": "reads past the end of p",
    "READ_BEFORE": "reads before the start of n",
    "CHANGE_INPUT": "changes its input n",
    "UNSTABLE": "another result for the same inputs",
    "CLOBBER": "does not preserve r13",
    "DIRECTION": "does not preserve the direction flag",
    "ROUNDING": "does not preserve MXCSR",
    "NO_COMPILE": "does not compile: scalarmult.c:",
    "NO_LINK": "does not link: undefined reference to `nowhere'",
    "CRASH": "crashes: Segmentation fault",
    "TRAP": "crashes: Illegal instruction",
    "EXIT": "exits with status 0",
    "JUNK": "writes to stdout: 'junk",
    "FLOOD": "floods its output",
    "LOOP": "does not finish in 2 s",
    "HOG": "needs more than 128 MiB",
    "WRONG_WHEN_TIMED": "while being timed, crypto_scalarmult",
    "CRASH_WHEN_TIMED": "crashes: Aborted",
    "SPOILT_BY_TIMING": "while being timed, ",
}
OTHER_FAULTS = {
    "NO_LENGTH_CHECK": ("sign", "crypto_sign_open"),
    "ACCEPTS_ALL": ("sign", "accepts a damaged signed message"),
    "OVERLONG": ("sign", "returns a length of"),
    "ONE_SIDED": ("dh", "the two sides' secrets differ"),
}


@pytest.fixture(scope="module")
def rows(module_toys):
    for fault in FAULTS:
        module_toys.add(fault, fault)
    for fault, (operation, _) in OTHER_FAULTS.items():
        module_toys.add(fault, fault, operation=operation)
    for operation in ("scalarmult", "sign", "dh"):
        module_toys.add("good", operation=operation)
    module_toys.add("foreign", "ILLEGAL")
    module_toys.add("declared", "ILLEGAL", files={"curvebench.toml": "cpu_features = []"})
    return module_toys.rows("run", "--timeout", "2", status=1)


@pytest.mark.parametrize(
    ("fault", "reason"), [*FAULTS.items(), *((f, r) for f, (_, r) in OTHER_FAULTS.items())]
)
def test_one_failed_row_and_no_number(rows, fault, reason):
    (row,) = [row for row in rows if row["implementation"] == fault]
    assert row["status"] == "failed"
    assert reason in row["reason"]
    assert "cycles" not in row


def test_the_rest_is_measured(rows):
    measured = {(row["operation"], row["metric"], row["bytes"]) for row in rows if row["status"] == "ok"}
    assert measured == {
        ("crypto_scalarmult", "cycles", None),
        ("crypto_scalarmult", "base_cycles", None),
        ("crypto_dh", "cycles", None),
        ("crypto_dh", "keypair_cycles", None),
        ("crypto_sign", "cycles", 59),
        ("crypto_sign", "open_cycles", 59),
        ("crypto_sign", "keypair_cycles", None),
    }
    assert all(row["low"] <= row["cycles"] <= row["high"] for row in rows if row["status"] == "ok")


def test_an_illegal_instruction_is_a_skip_only_where_nothing_is_declared(rows):
    assert by_name(rows)["foreign"]["status"] == "skipped"
    assert by_name(rows)["declared"]["status"] == "failed"


def test_the_store_holds_what_was_printed(rows, module_toys):
    assert sorted(map(repr, module_toys.rows("report"))) == sorted(map(repr, rows))
