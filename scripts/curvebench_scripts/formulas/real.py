"""The steps of an exponentiation in F_p. In F_p(i) they take real elements only."""

from curvebench_scripts.kernel.formula import Element, Kernel


def real_product(a: Element, b: Element) -> Element:
    """The product. The result's imaginary part must be 0 beforehand."""
    return a * b


def real_square(a: Element) -> Element:
    """The square."""
    return a**2


def real_fourth_power(a: Element) -> Element:
    """The square of the square."""
    return (a**2) ** 2


REAL_KERNELS = (
    Kernel(real_product),
    Kernel(real_square, in_place=True),
    Kernel(real_fourth_power, in_place=True),
)
