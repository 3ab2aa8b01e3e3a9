"""Müller's curve for q = 8."""

from curvebench_scripts.families.frobenius import MuellerFamily, mueller_family
from curvebench_scripts.tree.sources import Files


def family() -> MuellerFamily:
    """The curve and its methods."""
    return mueller_family("q8k73cm3")


def files() -> Files:
    """Its directories."""
    return family().all_files()
