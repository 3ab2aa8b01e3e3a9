"""The formula language: ordinary Python over `Element`, recorded as a graph.

A formula's annotations are its C signature. A parameter is an `Element`, a `Flag` (0 or 1) or a
NamedTuple of elements, which becomes a struct; the result is an `Element` or such a NamedTuple.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, Literal, get_type_hints

Operation = Literal["input", "constant", "add", "sub", "neg", "mul", "sqr", "conj", "select", "lane"]
Pair = tuple[int, int]  # a + b*i
_serial_numbers = count()


@dataclass(frozen=True)
class Flag:
    """A secret bit, passed by value as the parameter of this name."""

    name: str


@dataclass(frozen=True, eq=False)
class Element:
    """A field element, as the operation that yields it."""

    operation: Operation
    operands: tuple["Element", ...] = ()
    value: Pair = (0, 0)  # Of a constant. Of a lane, the first number picks the operand.
    source: tuple[str, str] = ("", "")  # Of an input: the parameter, and the member if it is a struct.
    flag: Flag | None = None
    serial: int = field(default_factory=lambda: next(_serial_numbers))

    def __add__(self, other: "Element | int") -> "Element":
        return Element("add", (self, _lift(other)))

    def __sub__(self, other: "Element | int") -> "Element":
        return Element("sub", (self, _lift(other)))

    def __rsub__(self, other: int) -> "Element":
        return _lift(other) - self

    def __neg__(self) -> "Element":
        return Element("neg", (self,))

    def __mul__(self, other: "Element | int") -> "Element":
        """A constant factor always ends up second."""
        factors = (self, _lift(other))
        first, second = reversed(factors) if self.operation == "constant" else factors
        if second.operation == "constant" and second.value in {(1, 0), (-1, 0)}:
            return first if second.value == (1, 0) else -first
        return Element("mul", (first, second))

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: Literal[2]) -> "Element":
        if exponent != 2:
            message = "formulas have squares, but no other powers"
            raise ValueError(message)
        return Element("sqr", (self,))

    def conjugate(self) -> "Element":
        """The p-th power."""
        return Element("conj", (self,))


def constant(real: int, imaginary: int = 0) -> Element:
    """The element real + imaginary*i. Write small negative parts as such, not modulo p."""
    return Element("constant", value=(real, imaginary))


def _lift(operand: Element | int) -> Element:
    return operand if isinstance(operand, Element) else constant(operand)


def select(flag: Flag, if_set: Element, otherwise: Element) -> Element:
    """Choose in constant time."""
    return Element("select", (if_set, otherwise), flag=flag)


def side_by_side(left: Element, right: Element) -> tuple[Element, Element]:
    """The same two elements. A back end with two lanes places them so that what is done to both is done once."""
    return Element("lane", (left, right), (0, 0)), Element("lane", (left, right), (1, 0))


def members(kind: type) -> tuple[str, ...]:
    """The elements of a parameter or result; a lone element has the empty name."""
    names: tuple[str, ...] = getattr(kind, "_fields", ("",))
    return names


def c_type(kind: type) -> str:
    """`fe` for an element, and a record's name in snake case."""
    return "fe" if kind is Element else re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()


@dataclass(frozen=True)
class Kernel:
    """A formula as the C function `void name(result *out, const parameter *..., uint64_t flag)`.

    The result may be the same object as a parameter. An `in_place` kernel has no `out`, and writes to its
    first parameter. A `hot` one is inlined assembly in the amd64 builds; the others call the field's routines.
    """

    formula: Callable[..., Any]
    hot: bool = False
    in_place: bool = False
    rename: str = ""

    @property
    def name(self) -> str:
        """The C name, before its namespace."""
        return self.rename or self.formula.__name__

    @property
    def summary(self) -> str:
        """The first line of the formula's docstring."""
        return (self.formula.__doc__ or "").partition("\n")[0]

    @cached_property
    def parameters(self) -> dict[str, type]:
        """The type of each parameter, in order."""
        return {name: kind for name, kind in get_type_hints(self.formula).items() if name != "return"}

    @cached_property
    def result(self) -> type:
        """The type of the result."""
        kind: type = get_type_hints(self.formula)["return"]
        return kind

    @property
    def destination(self) -> str:
        """The C parameter that receives the result."""
        return next(iter(self.parameters)) if self.in_place else "out"

    @property
    def c_parameters(self) -> dict[str, type]:
        """The parameters of the C function, the destination first."""
        return {self.destination: self.result} | self.parameters

    @property
    def prototype(self) -> str:
        """The C declaration, without its semicolon."""
        declarations = [
            f"uint64_t {name}" if kind is Flag else f"{'const ' * (position > 0)}{c_type(kind)} *{name}"
            for position, (name, kind) in enumerate(self.c_parameters.items())
        ]
        return f"void {self.name}({', '.join(declarations)})"

    @cached_property
    def outputs(self) -> dict[str, Element]:
        """The graph of each member of the result."""
        result = self.formula(*(_argument(name, kind) for name, kind in self.parameters.items()))
        values = (result,) if isinstance(result, Element) else result
        return dict(zip(members(self.result), values, strict=True))

    @cached_property
    def steps(self) -> list[Element]:
        """Every element that the result depends on, in the order in which the formula made them."""
        seen: set[Element] = set()
        pending = list(self.outputs.values())
        while pending:
            element = pending.pop()
            if element not in seen:
                seen.add(element)
                pending += element.operands
        return sorted(seen, key=lambda element: element.serial)

    @property
    def operation_count(self) -> Counter[str]:
        """Products M, squares S, products D by a constant other than a tiny integer, and additions a."""
        return Counter(_costs(self.steps))

    @property
    def cost(self) -> str:
        """The operation count as papers write it."""
        counts = self.operation_count
        return " + ".join(f"{counts[unit]}{unit}" for unit in "MSDa" if counts[unit]) or "no arithmetic"


def _argument(name: str, kind: type) -> object:
    if kind is Flag:
        return Flag(name)
    elements = [Element("input", source=(name, member)) for member in members(kind)]
    return elements[0] if kind is Element else kind(*elements)


def _costs(steps: list[Element]) -> Iterator[str]:
    for step in steps:
        if step.operation == "mul" and step.operands[1].operation == "constant":
            real, imaginary = step.operands[1].value
            yield "a" if imaginary == 0 and abs(real) <= 8 else "D"
        elif step.operation in {"mul", "sqr"}:
            yield "M" if step.operation == "mul" else "S"
        elif step.operation in {"add", "sub", "neg"}:
            yield "a"
