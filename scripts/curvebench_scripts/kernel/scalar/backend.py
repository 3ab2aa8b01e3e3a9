"""Turn a kernel into one scheduled assembly function."""

from math import log2

from curvebench_scripts.kernel.field import PrimeField, to_words
from curvebench_scripts.kernel.formula import Flag, Kernel, c_type, members
from curvebench_scripts.kernel.scalar.integers import Integers, Number
from curvebench_scripts.kernel.scalar.lower import Lowering, Sum, Value
from curvebench_scripts.kernel.scalar.modular import Mersenne, Products, modular_for
from curvebench_scripts.machine.code import Constants, Function, Memory, Register
from curvebench_scripts.machine.cpu import Cpu
from curvebench_scripts.machine.schedule import schedule

CPU_FEATURES = ("bmi2", "adx")


def _spell(value: Value) -> str:
    if value.choice:
        flag, if_set, otherwise = value.choice
        return f"{flag.name} ? {if_set.name} : {otherwise.name}"
    text = "".join(
        f" {'-' if coefficient < 0 else '+'} {f'{abs(coefficient)}*' * (abs(coefficient) > 1)}"
        + "*".join(factor.name for factor in factors)
        for factors, coefficient in value.terms.items()
    )
    return text.removeprefix(" +").strip()


class _Compiler:
    def __init__(self, kernel: Kernel, field: PrimeField, integers: Integers) -> None:
        self.kernel = kernel
        self.field = field
        self.integers = integers
        self.modular = modular_for(field, integers)
        self.numbers: dict[Value, Number] = {}
        self.positions = {name: position for position, name in enumerate(kernel.c_parameters)}
        self.flags = {name: Register("gpr", Memory(position, 0)) for name, position in self.positions.items()}

    def _memory(self, parameter: str, member: str, part: int) -> list[Memory]:
        kind = self.kernel.c_parameters[parameter]
        start = (members(kind).index(member) * self.field.degree + part) * self.field.words
        return [
            Memory(self.positions[parameter], 8 * (start + j), c_type(kind)) for j in range(self.field.words)
        ]

    def _stored(self, value: Value) -> Number:
        """Reduce a value, for this use and all later ones."""
        self.numbers[value] = self.modular.stored(self.numbers[value])
        return self.numbers[value]

    def _summand(self, value: Value) -> Number:
        return self._stored(value) if isinstance(self.modular, Mersenne) else self.numbers[value]

    def _products(self, products: Sum) -> Products:
        return [(c, self.numbers[a], self.numbers[b]) for (a, b), c in products.items()]

    def _fit_short_fold(self, products: Sum) -> None:
        """Reduce factors until the products fit the short Mersenne fold, if they can."""
        if isinstance(self.modular, Mersenne) and sum(map(abs, products.values())) <= 2:
            for factor in [factor for factors in products for factor in factors]:
                if not self.modular.is_short(self._products(products)):
                    self._stored(factor)

    def _sum(self, value: Value) -> Number:
        products: Sum = {factors: c for factors, c in value.terms.items() if len(factors) == 2}
        linear = sorted(((c, f[0]) for f, c in value.terms.items() if len(f) == 1), key=lambda term: -term[0])
        if products or sum(abs(coefficient) for coefficient, _ in linear) > 3:
            self._fit_short_fold(products)
            return self.modular.combine(
                self._products(products), [(c, self.numbers[term]) for c, term in linear]
            )
        (positive, total), *rest = [(c > 0, self._summand(term)) for c, term in linear for _ in range(abs(c))]
        total = total if positive else self.modular.negate(total)
        for positive, number in rest:
            total = self.modular.add(total, number) if positive else self.modular.subtract(total, number)
        return total

    def _evaluate(self, value: Value) -> Number:
        if value.source:
            words = tuple(Register("gpr", home) for home in self._memory(*value.source))
            return Number(words, self.field.stored_bound)
        if value.constant is not None:
            return Number(tuple(to_words(value.constant, self.field.words)), self.field.p)
        if value.choice:
            flag, if_set, otherwise = value.choice
            return self.modular.select(self.flags[flag.name], self.numbers[if_set], self.numbers[otherwise])
        return self._sum(value)

    def run(self) -> None:
        """Emit every value, and store each result as soon as it exists."""
        lowering = Lowering(self.kernel, self.field)
        for value in lowering.values:
            self.integers.begin()
            self.numbers[value] = self._evaluate(value)
            for member, parts in lowering.outputs.items():
                for part in (part for part, output in enumerate(parts) if output is value):
                    number = self._stored(value)
                    assert number.high <= self.field.stored_bound
                    for pair in zip(
                        number.words, self._memory(self.kernel.destination, member, part), strict=True
                    ):
                        self.integers.store(*pair)
            bound = f"{log2(self.numbers[value].high):.2f}".removesuffix(".00")
            self.integers.describe(f"{value.name} = {_spell(value) or value.name} (~2^{bound})")


def compile_kernel(kernel: Kernel, field: PrimeField, cpu: Cpu, constants: Constants) -> Function:
    """Parts are at most the field's `stored_bound`, going in and coming out."""
    kinds = list(kernel.c_parameters.values())
    by_value = frozenset(position for position, kind in enumerate(kinds) if kind is Flag)
    header = [kernel.summary, kernel.prototype, f"Cost of {kernel.name}: {kernel.cost}"]
    function = Function(kernel.name, len(kinds), by_value, header=header)
    _Compiler(kernel, field, Integers(function.body, constants)).run()
    function.body = schedule(function.body, cpu)
    return function
