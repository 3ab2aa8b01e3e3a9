"""Key exchange and signatures on any group with a compressed encoding. None stands for failure."""

from dataclasses import dataclass
from hashlib import sha512

from curvebench_scripts.model.compression import Encoding
from curvebench_scripts.model.elliptic import Edwards
from curvebench_scripts.model.field import Fq
from curvebench_scripts.model.group import Group, Point


def number(data: bytes) -> int:
    """Little-endian."""
    return int.from_bytes(data, "little")


def shared_secret(encoding: Encoding, pk: bytes, sk: bytes) -> bytes | None:
    """crypto_dh: the compressed [clearing * sk]pk."""
    group, point = encoding.group, encoding.decompress(pk)
    if point is None:
        return None
    product = group.multiply(number(sk), group.multiply(group.clearing, point))
    return None if product == group.identity else encoding.compress(product)


@dataclass(frozen=True)
class Schnorr:
    """crypto_sign. With `clamps`, on the Edwards form of Curve25519, it is Ed25519."""

    encoding: Encoding
    clamps: bool = False

    @property
    def group(self) -> Group:
        """The group of the encoding."""
        return self.encoding.group

    def compress(self, point: Point) -> bytes:
        """An element that is known to have an encoding."""
        data = self.encoding.compress(point)
        assert data is not None
        return data

    def expand(self, seed: bytes) -> tuple[int, bytes]:
        """The secret scalar, and the prefix of the nonces."""
        digest = sha512(seed).digest()
        scalar = number(digest[:32])
        return scalar % 2**254 // 8 * 8 + 2**254 if self.clamps else scalar, digest[32:]

    def public_key(self, seed: bytes) -> bytes:
        """A."""
        return self.compress(self.group.multiply_base(self.expand(seed)[0]))

    def hash(self, *parts: bytes) -> int:
        """SHA-512, reduced modulo the order."""
        return number(sha512(b"".join(parts)).digest()) % self.group.order

    def respond(self, commitment: bytes, nonce: int, pk: bytes, scalar: int, message: bytes) -> bytes:
        """The signed message with these R and A, whatever they are."""
        response = (nonce + self.hash(commitment, pk, message) * scalar) % self.group.order
        return commitment + response.to_bytes(self.encoding.size, "little") + message

    def sign(self, message: bytes, sk: bytes) -> bytes:
        """The signed message."""
        scalar, prefix = self.expand(sk[:32])
        nonce = self.hash(prefix, message)
        return self.respond(self.compress(self.group.multiply_base(nonce)), nonce, sk[32:], scalar, message)

    def open(self, signed: bytes, pk: bytes) -> bytes | None:
        """The message."""
        group, size = self.group, self.encoding.size
        commitment, response, message = signed[:size], number(signed[size : 2 * size]), signed[2 * size :]
        if len(signed) < 2 * size or response >= group.order:
            return None
        points = self.encoding.decompress(commitment), self.encoding.decompress(pk)
        cleared = [group.multiply(group.clearing, point) for point in points if point is not None]
        if len(cleared) < 2 or cleared[1] == group.identity:
            return None
        expected = group.add(cleared[0], group.multiply(self.hash(commitment, pk, message), cleared[1]))
        return message if group.multiply_base(group.clearing * response) == expected else None


def big_endian(element: Fq) -> bytes:
    """An element of F_p(i) as eBACS's crypto_dh/gls1271 writes it."""
    return b"".join(part.to_bytes(16, "big") for part in element.parts)


def inverted_secret(curve: Edwards, eigenvalue: int, pk: bytes, sk: bytes) -> bytes | None:
    """eBACS's crypto_dh/gls1271: from X = 1/x of a point, X^2 of its multiple."""
    inverted = curve.field.decode(pk[:16][::-1] + pk[16:][::-1])
    y = ((inverted**2 - curve.a) / (inverted**2 - curve.d)).sqrt() if inverted else None
    if inverted is None or y is None:
        return None
    k1, k0 = divmod(number(sk[:16][::-1] + sk[16:][::-1]), 2**128)
    half = (k0 + k1 * eigenvalue) * pow(2, -1, curve.order) % curve.order
    x, _ = curve.multiply(half, curve.multiply(2, (1 / inverted, y)))
    return big_endian(1 / x**2) if x else None
