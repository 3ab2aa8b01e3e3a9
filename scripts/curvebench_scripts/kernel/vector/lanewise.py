"""Run a formula of kernel/formula.py on four independent inputs, one in each lane."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from curvebench_scripts.kernel.formula import Element, Kernel, members
from curvebench_scripts.kernel.vector.quad import Quad

_PRODUCT_LIMIT = (
    48  # For the bounds of two factors. Larger products would not be exact, or leave no room for sums.
)


def _bound(value: Quad) -> Fraction:
    return max(lane.bound for limb in value.unweighted for lane in limb.ranges)


def lanewise(formula: Callable[..., Any], *arguments: Sequence[Quad]) -> list[Quad]:
    """The members of the result, carried. Sums and products only; factors are carried when they grow too large."""
    kernel = Kernel(formula)
    inputs = {
        (name, member): value
        for (name, kind), argument in zip(kernel.parameters.items(), arguments, strict=True)
        for member, value in zip(members(kind), argument, strict=True)
    }
    values: dict[Element, Quad] = {}

    def product(first: Element, second: Element) -> Quad:
        while _bound(values[first]) * _bound(values[second]) > _PRODUCT_LIMIT:
            larger = max(first, second, key=lambda factor: _bound(values[factor]))
            values[larger] = values[larger].carry()
        later, earlier = sorted((first, second), key=lambda factor: -factor.serial)
        return values[first].square() if first is second else values[later] * values[earlier]

    operations: dict[str, Callable[[Element], Quad]] = {
        "input": lambda step: inputs[step.source],
        "add": lambda step: values[step.operands[0]] + values[step.operands[1]],
        "sub": lambda step: values[step.operands[0]] - values[step.operands[1]],
        "mul": lambda step: product(*step.operands),
        "sqr": lambda step: product(step.operands[0], step.operands[0]),
    }
    results = set(kernel.outputs.values())
    for step in kernel.steps:
        value = operations[step.operation](step)
        values[step] = value.carry() if step in results else value
    return [values[element] for element in kernel.outputs.values()]
