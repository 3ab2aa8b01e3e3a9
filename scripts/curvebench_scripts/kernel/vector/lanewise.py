"""Run a formula of kernel/formula.py on four independent inputs, one in each lane."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from curvebench_scripts.kernel.formula import Element, Kernel, members
from curvebench_scripts.kernel.vector.quad import Quad
from curvebench_scripts.kernel.vector.records import FeQuad

_PRODUCT_LIMIT = 48  # What 3 limbs allow.


def _bound(value: FeQuad) -> Fraction:
    parts = (value,) if isinstance(value, Quad) else (value.real, value.imaginary)
    return max(lane.bound for part in parts for limb in part.unweighted for lane in limb.ranges)


def lanewise(formula: Callable[..., Any], *arguments: Sequence[FeQuad]) -> list[FeQuad]:
    """The members of the result, carried. Sums, products and small integers only; flags come last and are 0.

    Factors are carried until their bounds multiply to _PRODUCT_LIMIT at most.
    """
    kernel = Kernel(formula)
    inputs = {
        (name, member): value
        for (name, kind), argument in zip(kernel.parameters.items(), arguments, strict=False)
        for member, value in zip(members(kind), argument, strict=True)
    }
    values: dict[Element, FeQuad] = {}

    def product(first: Element, second: Element) -> FeQuad:
        if second.operation == "constant":
            factor, imaginary = second.value
            assert not imaginary
            return values[first] * factor
        while _bound(values[first]) * _bound(values[second]) > _PRODUCT_LIMIT:
            larger = max(first, second, key=lambda factor: _bound(values[factor]))
            values[larger] = values[larger].carry()
        later, earlier = sorted((first, second), key=lambda factor: -factor.serial)
        return values[first].square() if first is second else values[later] * values[earlier]

    operations: dict[str, Callable[[Element], FeQuad]] = {
        "input": lambda step: inputs[step.source],
        "add": lambda step: values[step.operands[0]] + values[step.operands[1]],
        "sub": lambda step: values[step.operands[0]] - values[step.operands[1]],
        "neg": lambda step: -values[step.operands[0]],
        "mul": lambda step: product(*step.operands),
        "sqr": lambda step: product(step.operands[0], step.operands[0]),
        "select": lambda step: values[step.operands[1]],
    }
    results = set(kernel.outputs.values())
    for step in (step for step in kernel.steps if step.operation != "constant"):
        value = operations[step.operation](step)
        values[step] = value.carry() if step in results else value
    return [values[element] for element in kernel.outputs.values()]
