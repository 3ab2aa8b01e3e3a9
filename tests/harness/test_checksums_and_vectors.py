"""SUPERCOP's checksums, bit for bit; the vote where there are none; and primitives' vectors."""

import struct
from itertools import count

import pytest
from toy_tree import by_name

from curvebench.paths import builtin_tree

OFFICIAL = {
    "crypto_scalarmult/curve25519/ref": (
        "a541e0997ead1f170fdfdc2bed3acf8cec8994ba57025a9cf51862afd615d53f",
        "d45bd6e4b5fd18187efb2ebf8ce3455f30933c1b4a2aefcadf4b6923b31b86a1",
    ),
    "crypto_dh/curve25519/libsodium": (
        "2c8a73ec86d5d4c4bc838f49cfd78c87b60b534ae6fff59ce3bea0c32cdc1450",
        "b09016b3a1371786b46a183085133338159e623c5eb9cbc5eaa4f8b62d6c5aea",
    ),
    "crypto_sign/ed25519/libsodium": (
        "6d6cae511aa24af47411243ba5bc2a84f8e827dfe80aca92ec3769061471952a",
        "6dacbe42d112348ae7abf32ff69ac95041f2e6cd9fe91eeab9ca10dedf318812",
    ),
}


@pytest.mark.parametrize("path", OFFICIAL)
def test_official_checksums(toys, path):
    toys.root = builtin_tree()
    if toys.rows("list", path)[0]["status"] == "skipped":
        pytest.skip("needs libsodium")
    (row,) = toys.rows("check", path, "--no-constant-time")
    assert (row["checksumsmall"], row["checksumbig"]) == OFFICIAL[path]


def rotate(word, bits):
    word &= 0xFFFFFFFF
    return (word << bits | word >> (32 - bits)) & 0xFFFFFFFF


def finish_block(start, x):
    return struct.pack("<16I", *((a + b) & 0xFFFFFFFF for a, b in zip(start, x, strict=True)))


def salsa20(key, position):
    start = struct.unpack("<16I", b"expa" + key[:16] + b"nd 3" + position + b"2-by" + key[16:] + b"te k")
    x = list(start)
    for _ in range(20):
        for diagonal in (0, 5, 10, 15):
            a, b, c, d = ((diagonal + 4 * n) % 16 for n in range(4))
            for target, left, right, bits in ((b, a, d, 7), (c, b, a, 9), (d, c, b, 13), (a, d, c, 18)):
                x[target] ^= rotate(x[left] + x[right], bits)
        x = [x[4 * (n % 4) + n // 4] for n in range(16)]
    return finish_block(start, x)


def chacha20(key, counter):
    start = struct.unpack("<16I", b"expand 32-byte k" + key + counter.to_bytes(16, "little"))
    x = list(start)
    for shift in (0, 1) * 10:
        for column in range(4):
            a, b, c, d = (4 * row + (column + shift * row) % 4 for row in range(4))
            for total, term, target, bits in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
                x[total] = (x[total] + x[term]) & 0xFFFFFFFF
                x[target] = rotate(x[target] ^ x[total], bits)
    return finish_block(start, x)


def random_bytes():
    key = bytes(32)
    for _ in count():
        batch = b"".join(chacha20(key, counter) for counter in range(12))
        key = batch[:32]
        yield from batch[32:]


def absorb_short(state, data):
    return salsa20(bytes([state[0] ^ 1]) + state[1:], (data + b"\x01").ljust(16, b"\0"))[:32]


def test_unwritten_bytes_reach_the_checksum_as_in_supercop(toys):
    def canaries(draw):
        return salsa20(b"generate pad to catch overwrites", draw.to_bytes(16, "little"))

    assert canaries(0)[:16].hex() == "9cc2e75585f49ce44d22872318f2a60c"
    assert absorb_short(bytes(32), b"abc").hex().startswith("3da59394cc9276ef")
    state, stream = bytes(32), random_bytes()
    for loop in range(64):
        keys = [bytes(next(stream) for _ in range(8)) for _ in range(2)]
        for side, key in enumerate(keys):
            state = absorb_short(absorb_short(state, key), key + canaries(38 * loop + 2 * side + 1)[24:28])
        shared = bytes((a + b) % 256 for a, b in zip(*keys, strict=True))
        state = absorb_short(absorb_short(state, shared), shared)
    toys.add("ref", operation="dh")
    assert toys.rows("check")[0]["checksumsmall"] == state.hex()


def test_checksum_files_decide(toys):
    toys.add("right")
    (lone,) = toys.rows("check")
    assert lone["verified"] == "none"
    toys.describe(
        {"checksumsmall": f"\ufeff{lone['checksumsmall'].upper()}\r\n", "checksumbig": lone["checksumbig"]}
    )
    toys.add("wrong1", "ANOTHER_GROUP 3")
    toys.add("wrong2", "ANOTHER_GROUP 3")
    rows = by_name(toys.rows("check", status=1))
    assert rows["right"]["verified"] == "checksum"
    assert "checksumsmall" in rows["wrong1"]["reason"]
    assert rows["wrong2"]["status"] == "failed"
    toys.describe({"checksumbig": "0" * 64})
    assert "checksumbig" in toys.rows("check", "right", status=1)[0]["reason"]


def test_without_checksums_the_majority_decides(toys):
    toys.add("one")
    toys.add("odd", "ANOTHER_GROUP 3")
    rows = toys.rows("run", status=1)
    assert all(row["disputed"] and row["status"] == "ok" and row["cycles"] for row in rows)
    assert "not ranked" in toys.call("report").stdout
    toys.add("two")
    rows = by_name(toys.rows("check", status=1))
    assert rows["one"]["verified"] == rows["two"]["verified"] == "majority"
    assert rows["odd"]["status"] == "failed"


ONE, TWO, ZERO = "01" + "00" * 31, "02" + "00" * 31, "00" * 32


@pytest.mark.parametrize(
    ("fault", "vector", "reason"),
    [
        (None, {"inputs": [ONE, TWO], "output": TWO, "returns": 0}, None),
        (None, {"inputs": [ONE, TWO], "output": ONE, "returns": 0}, "gives a wrong result (vector 'hard')"),
        (None, {"inputs": [ONE, ZERO], "returns": -1}, "accepts an invalid input"),
        (None, {"inputs": [ONE, "00"], "returns": -1}, "p has 1 bytes, but api.h says 32"),
        ("REFUSES_ZERO", {"inputs": [ONE, ZERO], "output": ZERO, "returns": -1}, None),
        ("REFUSES_ZERO", {"inputs": [ONE, ZERO], "output": ONE, "returns": -1}, "does not clear its output"),
        ("REFUSES_ZERO", {"inputs": [ONE, ZERO], "output": ZERO, "returns": 0}, "refuses a valid input"),
    ],
)
def test_vectors(toys, fault, vector, reason):
    toys.add("ref", fault)
    easy = {
        "name": "easy",
        "function": "crypto_scalarmult_base",
        "inputs": [ZERO],
        "output": ZERO,
        "returns": 0,
    }
    toys.add_vectors([easy] * 100 + [{"name": "hard", "function": "crypto_scalarmult"} | vector])
    (row,) = toys.rows("check", status=int(reason is not None))
    assert row["reason"] is None if reason is None else reason in row["reason"]
