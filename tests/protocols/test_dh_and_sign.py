"""Each build of crypto_dh and crypto_sign, against the format page and on hostile input."""

import ctypes
from functools import cache
from random import Random

import pytest
from adapters import LENGTH, build, directories, primitive_of, vectors_of
from second_implementation import second_implementation

DH, SIGN = directories("crypto_dh"), directories("crypto_sign")
second = cache(second_implementation)


def on_the_page(parameters):
    return [parameter for parameter in parameters if second(primitive_of(*parameter.values))]


@cache
def transcript(primitive):
    """Calls with the second implementation's answers: the primitive's vectors, then random ones."""
    other, rng = second(primitive), Random(primitive)
    calls = [(function, inputs) for _, function, inputs, _ in vectors_of(primitive)]
    for length in (1, 59, 200):
        random, message = rng.randbytes(32), rng.randbytes(length)
        pk, sk = other.keypair(random)
        calls.append(("keypair", [random]))
        if primitive.startswith("crypto_dh"):
            noise = bytes(byte & 0x7F for byte in rng.randbytes(32)).ljust(len(pk), b"\0")
            calls += [("dh", [pk, rng.randbytes(32)]), ("dh", [noise, sk])]
        else:
            calls += [("sign", [message, sk]), ("open", [other.sign(message, sk), pk])]
    return [(function, inputs, getattr(other, function)(*inputs)) for function, inputs in calls]


@pytest.mark.parametrize("path", DH + SIGN)
def test_vectors(path):
    for name, function, inputs, output in vectors_of(primitive_of(path)):
        assert getattr(build(path), function)(*inputs) == output, name


@pytest.mark.parametrize("path", on_the_page(DH + SIGN))
def test_agrees_with_the_second_implementation(path):
    for function, inputs, output in transcript(primitive_of(path)):
        assert getattr(build(path), function)(*inputs) == output


@pytest.mark.parametrize("path", DH + SIGN)
def test_vectors_named_invalid_are_refused(path):
    refused = ("invalid", "A: small order", "pk = small order")
    outputs = [output for name, _, _, output in vectors_of(primitive_of(path)) if name.startswith(refused)]
    assert set(outputs) == (set() if path.split("/")[1] in {"curve25519", "kummer"} else {None})


@pytest.mark.parametrize("path", DH)
def test_both_sides_share_a_secret_even_in_place(path):
    code, rng = build(path), Random(path)
    (pk, sk), (other_pk, other_sk) = code.keypair(rng.randbytes(64)), code.keypair(rng.randbytes(64))
    secret = code.dh(other_pk, sk)
    assert secret
    assert secret == code.dh(pk, other_sk)
    for offset in (0, 7, len(pk), len(pk) + 7):
        memory = ctypes.create_string_buffer(other_pk + sk, 256)
        assert (
            code.library.crypto_dh(ctypes.byref(memory, offset), memory, ctypes.byref(memory, len(pk))) == 0
        )
        assert memory.raw[offset:].startswith(secret)


def flips(data):
    number = int.from_bytes(data, "little")
    return ((number ^ 1 << bit).to_bytes(len(data), "little") for bit in range(8 * len(data)))


@pytest.mark.parametrize("path", SIGN)
def test_every_changed_bit_and_every_cut_is_refused(path):
    code = build(path)
    pk, sk = code.keypair(bytes(range(32)))
    signed = code.sign(b"three", sk)
    assert code.open(signed, pk) == b"three"
    cuts = [signed[:length] for length in range(len(signed))]
    assert {code.open(damaged, pk) for damaged in (*flips(signed), *cuts)} == {None}
    assert {code.open(signed, damaged) for damaged in flips(pk)} == {None}


@pytest.mark.parametrize("path", SIGN)
def test_signs_and_opens_random_messages(path):
    code, rng = build(path), Random(path)
    for length in range(150):
        (pk, sk), message = code.keypair(rng.randbytes(32)), rng.randbytes(length)
        assert code.open(code.sign(message, sk), pk) == message


@pytest.mark.parametrize("path", SIGN)
def test_output_may_overlap_the_message_and_the_key(path):
    code, message, length, start = build(path), bytes(range(100)), LENGTH(), 200
    pk, sk = code.keypair(bytes(32))
    signed = code.sign(message, sk)
    for function, data, key, expected in (
        ("crypto_sign", message, sk, signed),
        ("crypto_sign_open", signed, pk, message),
    ):
        for offset in (-64, -1, 0, 1, 64, len(data)):
            memory = ctypes.create_string_buffer(bytes(start) + data + key, 1024)
            inputs = ctypes.byref(memory, start), LENGTH(len(data)), ctypes.byref(memory, start + len(data))
            assert (
                code.library[function](ctypes.byref(memory, start + offset), ctypes.byref(length), *inputs)
                == 0
            )
            assert memory.raw[start + offset :][: length.value] == expected


@pytest.mark.full
def test_a_message_of_100_megabytes():
    code, message = build("crypto_sign/glv256/ref"), bytes(range(250)) * 400_000
    pk, sk = code.keypair(bytes(32))
    signed = code.sign(message, sk)
    outcomes = (
        signed == second("crypto_sign/glv256").sign(message, sk),
        code.open(signed, pk) == message,
        code.open(signed[:-1] + b"\0", pk) is None,
    )
    assert all(outcomes)  # Compared above, or a failure would print the message.
