"""`run --lengths`."""

import pytest

from curvebench.commands._lengths import supercop_lengths


def test_supercops_series():
    lengths = list(supercop_lengths())
    assert lengths[:16] == [0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 29, 37, 47, 59, 74]
    assert (len(lengths), lengths[-1]) == (48, 96397)


def test_each_length_is_signed_and_opened(toys):
    toys.add("ref", operation="sign")
    timed = {(row["metric"], row["bytes"]) for row in toys.rows("run", "--lengths", "0, 700")}
    assert timed == {("keypair_cycles", None), *((m, n) for m in ("cycles", "open_cycles") for n in (0, 700))}


@pytest.mark.parametrize("text", ["", "59,", "-1", "1k", "2000000"])
def test_bad_lengths(toys, text):
    assert "such as 59,1536" in toys.refusal("run", "--lengths", text)
