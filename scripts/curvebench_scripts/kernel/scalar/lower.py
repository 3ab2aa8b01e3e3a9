"""Rewrite a formula as values in F_p, each a sum of small multiples of products and of earlier values.

An element that is used once stays an open sum, so that its user reduces it along with everything else.
"""

from collections import Counter
from dataclasses import dataclass, field

from curvebench_scripts.kernel.field import PrimeField
from curvebench_scripts.kernel.formula import Element, Flag, Kernel

_SMALL = 2**24  # A constant below this is a coefficient, not a factor.
_TINY = 8  # A larger coefficient waits until its sum is reduced, which keeps top words small.


@dataclass(eq=False)
class Value:
    """An element of F_p that exists in words: an input, a constant, a choice of two, or a sum."""

    name: str
    source: tuple[str, str, int] | None = None  # Parameter, member, part.
    constant: int | None = None
    choice: tuple[Flag, "Value", "Value"] | None = None
    terms: dict[tuple["Value", ...], int] = field(default_factory=dict)  # One or two factors: coefficient.


Sum = dict[tuple[Value, ...], int]
Parts = tuple[Sum, ...]


def _linear(*scaled: tuple[int, Sum]) -> Sum:
    total: Sum = {}
    for factor, terms in scaled:
        for factors, coefficient in terms.items():
            total[factors] = total.get(factors, 0) + factor * coefficient
    return {factors: coefficient for factors, coefficient in total.items() if coefficient}


class Lowering:
    """`values` lists what to compute, in order; `outputs` gives the parts of each member of the result."""

    def __init__(self, kernel: Kernel, prime_field: PrimeField) -> None:
        self.field = prime_field
        self.values: list[Value] = []
        self._closed: dict[frozenset[tuple[tuple[Value, ...], int]], Value] = {}
        self._parts: dict[Element, Parts] = {}
        uses = Counter(operand for step in kernel.steps for operand in step.operands)
        uses.update(kernel.outputs.values())
        factors = {o for step in kernel.steps if step.operation in {"mul", "sqr"} for o in step.operands}
        scaled = {step.operands[0] for step in kernel.steps if self._is_scaling(step)}
        results = set(kernel.outputs.values())
        for step in kernel.steps:
            parts = self._lower(step)
            needed_whole = uses[step] > 1 or step in factors - scaled or step in results
            self._parts[step] = tuple(map(self._simplest, parts)) if needed_whole else parts
        self.outputs = {
            member: [self._close(part) for part in self._parts[element]]
            for member, element in kernel.outputs.items()
        }

    def _new(self, value: Value) -> Value:
        value.name = value.name or f"v{sum(1 for v in self.values if v.terms or v.choice)}"
        self.values.append(value)
        return value

    def _constant(self, number: int) -> Value:
        return self._new(
            Value(str(number) if abs(number) < _SMALL else "constant", constant=number % self.field.p)
        )

    def _close(self, terms: Sum) -> Value:
        """The sum as one value."""
        if not terms:
            return self._constant(0)
        (first, coefficient), *others = terms.items()
        if not others and len(first) == 1 and coefficient == 1:
            return first[0]
        key = frozenset(terms.items())
        if key not in self._closed:
            self._closed[key] = self._new(Value("", terms=terms))
        return self._closed[key]

    def _simplest(self, terms: Sum) -> Sum:
        """The sum as zero, or as one value with a sign."""
        if len(terms) <= 1 and all(len(factors) == 1 and abs(c) == 1 for factors, c in terms.items()):
            return terms
        sign = 1 if max(terms.values()) > 0 else -1
        return {(self._close(_linear((sign, terms))),): sign}

    def _product(self, left: Sum, right: Sum) -> Sum:
        left, right = self._simplest(left), self._simplest(right)
        return {a + b: sign_a * sign_b for a, sign_a in left.items() for b, sign_b in right.items()}

    def _is_scaling(self, step: Element) -> bool:
        if step.operation != "mul" or step.operands[1].operation != "constant":
            return False
        return all(abs(self.field.centred(part)) < _SMALL for part in step.operands[1].value)

    def _scale(self, parts: Parts, factor: tuple[int, int]) -> Parts:
        real, imaginary = map(self.field.centred, factor)
        if (real and imaginary) or max(abs(real), abs(imaginary)) > _TINY:
            parts = tuple(map(self._simplest, parts))
        if len(parts) == 1:
            return (_linear((real, parts[0])),)
        a, b = parts
        return _linear((real, a), (-imaginary, b)), _linear((imaginary, a), (real, b))

    def _multiply(self, left: Parts, right: Parts) -> Parts:
        if len(left) == 1:
            return (self._product(left[0], right[0]),)
        (a, b), (c, d) = left, right
        if not (a and b and c and d):
            real = _linear((1, self._product(a, c)), (-1, self._product(b, d)))
            return real, _linear((1, self._product(a, d)), (1, self._product(b, c)))
        # Three products, which are only ever added. a + b and a - b serve a square of the left factor too.
        plus, minus = self._simplest(_linear((1, a), (1, b))), self._simplest(_linear((1, a), (-1, b)))
        shared = self._product(b, _linear((1, c), (-1, d)))
        return _linear((1, shared), (1, self._product(minus, c))), _linear(
            (1, shared), (1, self._product(plus, d))
        )

    def _square(self, parts: Parts) -> Parts:
        if len(parts) == 1:
            return self._multiply(parts, parts)
        a, b = parts
        return self._product(_linear((1, a), (1, b)), _linear((1, a), (-1, b))), _linear(
            (2, self._product(a, b))
        )

    def _leaf(self, step: Element, part: int) -> Sum:
        if step.operation == "constant":
            return {(self._constant(step.value[part]),): 1} if step.value[part] % self.field.p else {}
        name = ".".join(filter(None, (*step.source, ("re", "im")[part] if self.field.degree == 2 else "")))
        return {(self._new(Value(name, source=(*step.source, part))),): 1}

    def _choose(self, flag: Flag, if_set: Sum, otherwise: Sum) -> Sum:
        return {(self._new(Value("", choice=(flag, self._close(if_set), self._close(otherwise)))),): 1}

    def _lower(self, step: Element) -> Parts:
        operands = [self._parts[operand] for operand in step.operands]
        if not operands:
            return tuple(self._leaf(step, part) for part in range(self.field.degree))
        if step.flag:
            return tuple(self._choose(step.flag, *pair) for pair in zip(*operands, strict=True))
        if self._is_scaling(step):
            return self._scale(operands[0], step.operands[1].value)
        if step.operation in {"mul", "sqr"}:
            return self._multiply(*operands) if step.operation == "mul" else self._square(*operands)
        if step.operation == "conj":
            return tuple(_linear(pair) for pair in zip((1, -1), operands[0], strict=False))
        signs = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}[step.operation]
        return tuple(_linear(*zip(signs, terms, strict=True)) for terms in zip(*operands, strict=True))
