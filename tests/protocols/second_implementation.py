"""docs/protocols.md in plain Python. It shares nothing with the generator or its model. None stands for failure."""

import re
import tomllib
from hashlib import sha512
from itertools import count, product
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "protocols.md"
CONSTANTS = tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1])


def little(data):
    return int.from_bytes(data, "little")


def field_type(p, degree):  # noqa: C901 - it is one class
    """The class of the field's elements."""

    class Element:
        def __init__(self, u, v=0):
            self.u, self.v = u % p, v % p

        def __eq__(self, other):
            return (self.u, self.v) == (other.u, other.v)

        def __hash__(self):
            return hash((self.u, self.v))

        def __bool__(self):
            return bool(self.u or self.v)

        def __add__(self, other):
            return Element(self.u + other.u, self.v + other.v)

        def __neg__(self):
            return Element(-self.u, -self.v)

        def __sub__(self, other):
            return Element(self.u - other.u, self.v - other.v)

        def __mul__(self, other):
            return Element(self.u * other.u - self.v * other.v, self.u * other.v + self.v * other.u)

        def __truediv__(self, other):
            scale = pow(other.u**2 + other.v**2, -1, p)
            return self * Element(other.u * scale, -other.v * scale)

        def __pow__(self, exponent):
            return repeat(Element.__mul__, Element(1), self, exponent)

        def odd(self):
            return (self.u or self.v) % 2

        def sqrt(self):
            """Cipolla's method: a power of t + w, where w^2 = t^2 - self is not a square."""
            half = (p**degree - 1) // 2
            if self**half != Element(1):
                return None if self else self
            t = next(
                t for t in (Element(n, degree - 1) for n in count()) if (t * t - self) ** half == Element(-1)
            )
            ww = t * t - self

            def multiply(x, y):
                return x[0] * y[0] + x[1] * y[1] * ww, x[0] * y[1] + x[1] * y[0]

            return repeat(multiply, (Element(1), Element(0)), (t, Element(1)), half + 1)[0]

    return Element


def repeat(operation, neutral, operand, times):
    total = neutral
    while times:
        if times % 2:
            total = operation(total, operand)
        operand, times = operation(operand, operand), times // 2
    return total


class Curve:
    """A subclass gives `identity`, `add`, and `lift` and `split` between a point and what is written of it."""

    def __init__(self, constants):
        self.p, self.degree = 2 ** constants["bits"] - constants["c"], constants["degree"]
        self.F = field_type(self.p, self.degree)
        self.h, self.r, self.B = constants["h"], constants["r"], 33 if constants["bits"] in (128, 256) else 32
        self.a, self.b, self.d = (self.F(*constants.get(name, [0])) for name in "abd")
        self.G = self.decode(bytes.fromhex(constants["G"]))

    def times(self, n, point):
        return repeat(self.add, self.identity, point, n)

    def encode(self, point):
        written, signed = self.split(point)
        return (written.u + (written.v << 128) + (signed.odd() << 8 * self.B - 1)).to_bytes(self.B, "little")

    def decode(self, data):
        number = little(data) % 2 ** (8 * self.B - 1)
        parts = (number,) if self.degree == 1 else (number % 2**128, number >> 128)
        return next((point for point in self.lift(self.F(*parts)) if self.encode(point) == data), None)


class Edwards(Curve):
    @property
    def identity(self):
        return self.F(0), self.F(1)

    def split(self, point):
        return point[1], point[0]

    def lift(self, y):
        bottom = self.a - self.d * y * y
        x = ((self.F(1) - y * y) / bottom).sqrt() if bottom else None
        return [] if x is None else [(x, y), (-x, y)]

    def add(self, first, second):
        (x1, y1), (x2, y2), one = first, second, self.F(1)
        e = self.d * x1 * x2 * y1 * y2
        return (x1 * y2 + y1 * x2) / (one + e), (y1 * y2 - self.a * x1 * x2) / (one - e)


class Weierstrass(Curve):
    identity = ()

    def split(self, point):
        return point

    def lift(self, x):
        y = (x * x * x + self.b).sqrt()
        return [] if y is None else [(x, y), (x, -y)]

    def add(self, first, second):
        if not first or not second:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 == x2 and y1 != y2:
            return ()
        slope = self.F(3) * x1 * x1 / (y1 + y1) if x1 == x2 else (y2 - y1) / (x2 - x1)
        x3 = slope * slope - x1 - x2
        return x3, slope * (x1 - x3) - y1


class Jacobian(Curve):
    """A point is (u, v), and a polynomial a tuple of integers from the constant term up, without leading zeros."""

    identity = (1,), ()

    def __init__(self, constants):
        self.f = tuple(constants["f"])
        super().__init__(constants)

    def dot(self, *pairs):
        """The sum of the products of the pairs of polynomials."""
        total = [0] * 8
        for first, second in pairs:
            for (i, a), (j, b) in product(enumerate(first), enumerate(second)):
                total[i + j] = (total[i + j] + a * b) % self.p
        while total and not total[-1]:
            total.pop()
        return tuple(total)

    def divide(self, rest, divisor):
        quotient, inverse = (), pow(divisor[-1], -1, self.p)
        while len(rest) >= len(divisor):
            term = (0,) * (len(rest) - len(divisor)) + (-rest[-1] * inverse,)
            quotient, rest = self.dot((quotient, [1]), (term, [-1])), self.dot((rest, [1]), (term, divisor))
        return quotient, rest

    def gcd(self, first, second):
        """Euclid on the first entry of each row. The second entry follows along."""
        while second[0]:
            minus_quotient = [-c for c in self.divide(first[0], second[0])[0]]
            rest = [self.dot((a, [1]), (minus_quotient, b)) for a, b in zip(first, second, strict=True)]
            first, second = second, rest
        return first

    def add(self, first, second):
        (u1, v1), (u2, v2) = first, second
        common = self.gcd([u1, self.dot((u1, v2))], [u2, self.dot((u2, v1))])
        d, v = self.gcd(common, [self.dot((v1, [1]), (v2, [1])), self.dot((v1, v2), (self.f, [1]))])
        u = self.divide(self.dot((u1, u2)), self.dot((d, d)))[0]
        v = self.divide(self.divide(v, d)[0], u)[1]
        if len(u) > 3:
            u = self.divide(self.dot((v, v), (self.f, [-1])), u)[0]
            v = self.divide(self.dot((v, [-1])), u)[1]
        return self.divide(u, u[-1:])[0], v

    def encode(self, point):
        if len(point[0]) < 3:
            return None
        u0, u1, _, v0, v1, *_ = *point[0], *point[1], 0, 0
        n, m = (v0 * v0 - u1 * v1 * v0 + u0 * v1 * v1) % self.p, (2 * v0 - u1 * v1) % self.p
        bits = (n % 2 << (127 if self.B == 32 else 262)) + ((m or v1) % 2 << 8 * self.B - 1)
        return (u1 + (u0 << 128) + bits).to_bytes(self.B, "little")

    def roots(self, square):
        root = self.F(square).sqrt()
        return [] if root is None else [root.u, -root.u]

    def decode(self, data):
        p = self.p
        u1, u0 = (little(data[i : i + 16]) % 2 ** p.bit_length() % p for i in (0, 16))
        f0, f1, *_ = *(remainder := self.divide(self.f, u := (u0, u1, 1))[1]), 0, 0
        for n in self.roots(f0 * f0 - u1 * f1 * f0 + u0 * f1 * f1):
            for m in self.roots(2 * f0 - u1 * f1 + 2 * n):
                for v1 in [f1 * pow(m, -1, p)] if m else self.roots(-4 * n * pow(u1 * u1 - 4 * u0, p - 2, p)):
                    v = self.dot((((m + u1 * v1) * pow(2, -1, p), v1), [1]))
                    if self.divide(self.dot((v, v)), u)[1] == remainder and self.encode((u, v)) == data:
                        return u, v
        return None


def curve(name):
    if "f" in CONSTANTS[name]:
        return Jacobian(CONSTANTS[name])
    return (Edwards if "d" in CONSTANTS[name] else Weierstrass)(CONSTANTS[name])


class KeyExchange:
    def __init__(self, name):
        self.curve = curve(name)

    def keypair(self, random):
        return self.curve.encode(self.curve.times(little(random), self.curve.G)), random

    def dh(self, pk, sk):
        E = self.curve
        point = E.decode(pk)
        secret = E.identity if point is None else E.times(little(sk), E.times(E.h, point))
        return None if secret == E.identity else E.encode(secret)


class InvertedKeyExchange(KeyExchange):
    @staticmethod
    def halves(data):
        return int.from_bytes(data[:16], "big"), int.from_bytes(data[16:], "big")

    @staticmethod
    def write(element):
        return element.u.to_bytes(16, "big") + element.v.to_bytes(16, "big")

    def scalar(self, sk):
        k0, k1 = self.halves(sk)
        return k0 + k1 * CONSTANTS["gls1271"]["dh"]["lambda"]

    def keypair(self, random):
        E = self.curve
        sk = bytes(byte & 0x3F if index in (15, 31) else byte for index, byte in enumerate(random))
        base = tuple(E.F(1) / E.F(*CONSTANTS["gls1271"]["dh"][name]) for name in "XY")
        return self.write(E.F(1) / E.times(self.scalar(sk), base)[0]), sk

    def dh(self, pk, sk):
        E = self.curve
        X, one = E.F(*self.halves(pk)), E.F(1)
        if self.write(X) != pk or not X:
            return None
        x = one / X
        y = ((one - E.a * x * x) / (one - E.d * x * x)).sqrt()
        if y is None:
            return None
        x, _ = E.times(self.scalar(sk) * pow(2, -1, E.r) % E.r, E.times(2, (x, y)))
        return self.write(one / (x * x)) if x else None


class Signatures:
    def __init__(self, name):
        self.curve, self.clamps = curve(name), name == "ed25519"

    def hash(self, data):
        return little(sha512(data).digest()) % self.curve.r

    def secrets(self, seed):
        digest = sha512(seed).digest()
        a = little(digest[:32])
        return a & ~7 & ~(1 << 255) | 1 << 254 if self.clamps else a, digest[32:]

    def keypair(self, seed):
        A = self.curve.encode(self.curve.times(self.secrets(seed)[0], self.curve.G))
        return A, seed + A

    def sign(self, message, sk):
        E, (a, prefix) = self.curve, self.secrets(sk[:32])
        k = self.hash(prefix + message)
        R = E.encode(E.times(k, E.G))
        return R + ((k + self.hash(R + sk[32:] + message) * a) % E.r).to_bytes(E.B, "little") + message

    def open(self, signed, pk):
        E = self.curve
        if len(signed) < 2 * E.B:
            return None
        R, S, message = E.decode(signed[: E.B]), little(signed[E.B : 2 * E.B]), signed[2 * E.B :]
        A, c = E.decode(pk), self.hash(signed[: E.B] + pk + message)
        if R is None or A is None or S >= E.r or E.times(E.h, A) == E.identity:  # noqa: SIM300
            return None
        return (
            message if E.times(E.h * S, E.G) == E.add(E.times(c, E.times(E.h, A)), E.times(E.h, R)) else None
        )


def second_implementation(primitive):
    """For a path such as crypto_dh/glv256, or None if the page has no constants for it."""
    operation, name = primitive.split("/")
    if name not in CONSTANTS:
        return None
    if operation == "crypto_sign":
        return Signatures(name)
    return InvertedKeyExchange(name) if "dh" in CONSTANTS[name] else KeyExchange(name)
