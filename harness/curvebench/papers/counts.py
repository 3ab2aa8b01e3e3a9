"""Field operations, counted by running the very objects that are timed."""

import re
from collections import defaultdict

from curvebench.build.builder import Build
from curvebench.cache import Cache
from curvebench.papers.programs import run_linked

_KERNEL_COST = re.compile(r"^// Cost of (\w+): (.*)$", re.MULTILINE)


def operation_counts(build: Build, cache: Cache) -> dict[str, float]:
    """Mean M, S, D, a and I of one variable-base multiplication or one verification.

    Each call of an assembly routine counts as the operations of its formula.
    """
    assembly = (build.implementation.directory / "kernels.S").read_text(encoding="utf-8")
    costs = dict(_KERNEL_COST.findall(assembly)) | {"fe_invert": "1I"}
    flags = ["-DCOUNTED(X)=" + " ".join(f"X({name})" for name in costs)]
    flags += ["-DSIGNS"] if build.result.operation == "crypto_sign" else []
    counts: dict[str, float] = defaultdict(float)
    for name, calls in map(str.split, run_linked(build, cache, "counts.c", flags, costs).splitlines()):
        for amount, unit in re.findall(r"(\d+)([MSDaI])", costs[name]):
            counts[unit] += int(amount) * float(calls)
    return dict(counts)
