"""The routines of arith/field.h, for the builds that take them from the generator."""

from curvebench_scripts.kernel.formula import Element, Kernel


def fe_add(a: Element, b: Element) -> Element:
    """The sum."""
    return a + b


def fe_sub(a: Element, b: Element) -> Element:
    """The difference."""
    return a - b


def fe_neg(a: Element) -> Element:
    """The negative."""
    return -a


def fe_conj(a: Element) -> Element:
    """The conjugate."""
    return a.conjugate()


def fe_mul(a: Element, b: Element) -> Element:
    """The product."""
    return a * b


def fe_sqr(a: Element) -> Element:
    """The square."""
    return a**2


FIELD_KERNELS = tuple(
    Kernel(formula, hot=True) for formula in (fe_add, fe_sub, fe_neg, fe_conj, fe_mul, fe_sqr)
)
