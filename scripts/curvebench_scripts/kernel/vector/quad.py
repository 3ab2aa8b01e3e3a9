"""The four-lane formula language. Nothing is carried unless the formula says so; the bounds tell when it must."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log2
from operator import mul

from curvebench_scripts.kernel.formula import Pair
from curvebench_scripts.kernel.vector import exact
from curvebench_scripts.kernel.vector.exact import LANES, Code, Vector
from curvebench_scripts.kernel.vector.limbs import WIDTH, Limbs, Radix
from curvebench_scripts.machine.code import Register

Weights = tuple[int, ...]
_ONES = (1, 1, 1, 1)


def _weights(factor: int | Weights) -> Weights:
    return factor if isinstance(factor, tuple) else (factor,) * 4


def _product(a: Weights, b: Weights) -> Weights:
    return tuple(map(mul, a, b))


def _parts(factors: Sequence[int | Pair]) -> tuple[Weights, Weights]:
    reals, imaginaries = zip(
        *(factor if isinstance(factor, tuple) else (factor, 0) for factor in factors), strict=True
    )
    return reals, imaginaries


def _describe(name: str, start: int, limbs: Limbs) -> None:
    bound = max(lane.bound for limb in limbs for lane in limb.ranges)
    limbs[0].code.describe(start, f"{name}: limbs up to 2^{log2(bound):.1f}")


@dataclass(frozen=True)
class Mask:
    """A secret bit for each lane, at the top of its 64 bits."""

    code: Code
    register: Register

    def _combined(self, opcode: str, lanes: Sequence[int]) -> "Mask":
        bits = self.code.constants.register(*((lane in lanes) << 63 for lane in LANES))
        return Mask(self.code, self.code.emit(opcode, bits, self.register, commutes=True))

    def only(self, *lanes: int) -> "Mask":
        """Clear in the other lanes."""
        return self._combined("vandpd", lanes)

    def inverted(self, *lanes: int) -> "Mask":
        """The opposite in these lanes."""
        return self._combined("vxorpd", lanes)


@dataclass(frozen=True)
class Quad:
    """Four elements of F_p: the limbs times small integer `weights`, which a later instruction absorbs."""

    radix: Radix
    unweighted: Limbs
    weights: Weights = _ONES

    @property
    def code(self) -> Code:
        """Where its instructions go."""
        return self.unweighted[0].code

    @property
    def limbs(self) -> Limbs:
        """The limbs with the weights applied."""
        return tuple(limb.times(self.weights) for limb in self.unweighted)

    def _signed(self) -> "Quad":
        """The same elements, with weights of 1 and -1 alone."""
        return self if all(abs(weight) == 1 for weight in self.weights) else Quad(self.radix, self.limbs)

    def _described(self, name: str, compute: Callable[[], Limbs], weights: Weights = _ONES) -> "Quad":
        start = len(self.code.body)
        limbs = compute()
        _describe(name, start, limbs)
        return Quad(self.radix, limbs, weights)

    def constant(self, *values: int) -> "Quad":
        """Four constants of the same field."""
        digits = zip(*map(self.radix.digits, values), strict=True)
        return Quad(self.radix, tuple(map(self.code.constant, digits)))

    def __add__(self, other: "Quad") -> "Quad":
        """One instruction a limb, if the weights of either term are all 1 or -1."""
        base, term = sorted(
            (self, other), key=lambda q: (set(map(abs, q.weights)) != {1}, q.weights != _ONES)
        )
        base = base._signed()
        factors = _product(base.weights, term.weights)
        limbs = tuple(a.plus(b, factors) for a, b in zip(base.unweighted, term.unweighted, strict=True))
        return Quad(self.radix, limbs, base.weights)

    def __neg__(self) -> "Quad":
        return self * -1

    def __sub__(self, other: "Quad") -> "Quad":
        return self + -other

    def __mul__(self, other: "Quad | int | Weights") -> "Quad":
        """Small integers cost nothing here. Of two quads, put the one that is ready first on the right."""
        if not isinstance(other, Quad):
            return Quad(self.radix, self.unweighted, _product(self.weights, _weights(other)))
        weights = _product(self.weights, other.weights)
        return self._described(
            "product", lambda: self.radix.multiply(self.unweighted, other.unweighted), weights
        )

    def scaled(self, *factors: int) -> "Quad":
        """The products with any four constants, uncarried."""
        shifts = range(0, WIDTH * self.radix.count, WIDTH)
        rows = [self.constant(*(factor << shift for factor in factors)).unweighted for shift in shifts]
        return self._described(
            "product", lambda: self.radix.multiply_rows(self.unweighted, rows), self.weights
        )

    def square(self) -> "Quad":
        """The squares."""
        return self._described(
            "square", lambda: self.radix.square(self.unweighted), _product(*[self.weights] * 2)
        )

    def carry(self) -> "Quad":
        """The same elements with limbs of about 1/2. Weights, even of 20 bits, cost one instruction a limb."""
        if all(abs(weight) == 1 for weight in self.weights):
            return self._described("carry", lambda: self.radix.carry(self.unweighted), self.weights)
        return self._described("scale and carry", lambda: self.radix.carry(self.unweighted, self.weights))

    def mix(self, other: "Quad", *picks: int) -> "Quad":
        """Any four of our lanes, 0 to 3, and the other's, 4 to 7."""
        limbs = tuple(
            exact.shuffle(a, b, picks) for a, b in zip(self.unweighted, other.unweighted, strict=True)
        )
        return Quad(self.radix, limbs, tuple((self.weights + other.weights)[pick] for pick in picks))

    def permute(self, *picks: int) -> "Quad":
        """Any four of the lanes. Moves within a half, and of whole halves, are the quickest."""
        return self.mix(self, *picks)

    def replace_if(self, mask: Mask, other: "Quad") -> "Quad":
        """The other's lanes where the mask is set."""
        if self.weights != other.weights:
            return Quad(self.radix, self.limbs).replace_if(mask, Quad(self.radix, other.limbs))
        pairs = zip(other.unweighted, self.unweighted, strict=True)
        return Quad(self.radix, tuple(exact.select(mask.register, *pair) for pair in pairs), self.weights)

    def negate_if(self, mask: Mask, *lanes: int) -> "Quad":
        """Negate these lanes, where the mask is set. The signs of the weights are applied on the way."""
        negative = [lane for lane in LANES if self.weights[lane] < 0]
        signs = mask.only(*lanes).inverted(*negative) if negative else mask.only(*lanes)
        limbs = tuple(limb.flip(signs.register) for limb in self.unweighted)
        return Quad(self.radix, limbs, tuple(map(abs, self.weights)))

    def pair_product(self, other: "Quad") -> "Quad":
        """Two products, of our odd lanes and the other's even ones, each as the sum of a pair of lanes.

        A lane takes half the limbs of the first factor, so this is half the work of four products.
        """
        a, b, half = self.unweighted, other.unweighted, self.radix.count // 2

        def interleaved(low: Sequence[Vector], high: Sequence[Vector], lane: int) -> Limbs:
            picks = (lane, lane + 4, lane + 2, lane + 6)
            return tuple(exact.shuffle(x, y, picks) for x, y in zip(low, high, strict=True))

        def product() -> Limbs:
            return self.radix.multiply(
                interleaved(a[:half], a[half:], 1), interleaved(b, self.radix.shifted(b, half), 0)
            )

        weights = tuple(self.weights[lane | 1] * other.weights[lane & 2] for lane in LANES)
        return self._described("two products", product, weights)


@dataclass(frozen=True)
class ComplexQuad:
    """Four elements of F_p(i), with the operations of `Quad`."""

    real: Quad
    imaginary: Quad

    def _each(self, operation: Callable[..., Quad], *others: "ComplexQuad") -> "ComplexQuad":
        real = operation(self.real, *(other.real for other in others))
        return ComplexQuad(real, operation(self.imaginary, *(other.imaginary for other in others)))

    def _unweighted(self) -> tuple[tuple[Limbs, Limbs], Weights]:
        real, imaginary = self.real, self.imaginary
        if real.weights == imaginary.weights:
            return (real.unweighted, imaginary.unweighted), real.weights
        return (real.limbs, imaginary.limbs), _ONES

    def constant(self, *values: int | Pair) -> "ComplexQuad":
        """Four constants of the same field."""
        return ComplexQuad(*(self.real.constant(*parts) for parts in _parts(values)))

    def __add__(self, other: "ComplexQuad") -> "ComplexQuad":
        return self._each(Quad.__add__, other)

    def __neg__(self) -> "ComplexQuad":
        return self * -1

    def __sub__(self, other: "ComplexQuad") -> "ComplexQuad":
        return self._each(Quad.__sub__, other)

    def __mul__(self, other: "ComplexQuad | int | Weights") -> "ComplexQuad":
        """See `Quad.__mul__`."""
        if not isinstance(other, ComplexQuad):
            return self._each(lambda part: part * other)
        (a, our_weights), (b, their_weights) = self._unweighted(), other._unweighted()
        radix, weights = self.real.radix, _product(our_weights, their_weights)
        start = len(self.real.code.body)
        real, imaginary = radix.multiply_complex(a, b)
        _describe("complex product", start, real + imaginary)
        return ComplexQuad(Quad(radix, real, weights), Quad(radix, imaginary, weights))

    def conjugate(self) -> "ComplexQuad":
        """The conjugates."""
        return ComplexQuad(self.real, -self.imaginary)

    def times_i(self) -> "ComplexQuad":
        """The products with i, which cost nothing."""
        return ComplexQuad(-self.imaginary, self.real)

    def plus_multiple(self, other: "ComplexQuad", *factors: int | Pair) -> "ComplexQuad":
        """self + other times a small Gaussian integer for each lane."""
        reals, imaginaries = _parts(factors)
        total = self + other * reals
        return total + other.times_i() * imaginaries if any(imaginaries) else total

    def scaled(self, *factors: int | Pair) -> "ComplexQuad":
        """The products with any four constants, uncarried."""
        reals, imaginaries = _parts(factors)
        if max(map(abs, reals + imaginaries)) < 256:
            return self * reals + self.times_i() * imaginaries
        return self * self.constant(*factors)

    def square(self) -> "ComplexQuad":
        """Two products."""
        real, imaginary = self.real, self.imaginary
        cross = (real + real) * imaginary
        return ComplexQuad((real + imaginary) * (real - imaginary), cross)

    def carry(self) -> "ComplexQuad":
        """See `Quad.carry`."""
        return self._each(Quad.carry)

    def mix(self, other: "ComplexQuad", *picks: int) -> "ComplexQuad":
        """See `Quad.mix`."""
        return self._each(lambda ours, theirs: ours.mix(theirs, *picks), other)

    def permute(self, *picks: int) -> "ComplexQuad":
        """See `Quad.permute`."""
        return self._each(lambda part: part.permute(*picks))

    def replace_if(self, mask: Mask, other: "ComplexQuad") -> "ComplexQuad":
        """See `Quad.replace_if`."""
        return self._each(lambda ours, theirs: ours.replace_if(mask, theirs), other)

    def negate_if(self, mask: Mask, *lanes: int) -> "ComplexQuad":
        """See `Quad.negate_if`."""
        return self._each(lambda part: part.negate_if(mask, *lanes))
