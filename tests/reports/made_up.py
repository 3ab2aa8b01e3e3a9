"""Made-up results for the reports. As a program, it fills a database: made_up.py FILE [PRIMITIVES HOSTS]."""

import gc
import random
import sys
from pathlib import Path

from click.testing import CliRunner

from curvebench.commands.report import command
from curvebench.results import Measurement, Result, Run
from curvebench.store import Store

COMPILERS = [
    f"{name} -march=native {level} -fwrapv"
    for name in ("gcc", "clang")
    for level in ("-O2", "-O3", "-Os", "-O", "-Og")
]
HOSTILE = [
    "<script>alert(1)</script>",
    "_a_ & b % #c",
    "x|y\\|z",
    "=1+1",
    "1. :tada: @someone",
    "$\\frac{1$ ~^ `--` [a](b) *c*",
    "Müller \N{CJK UNIFIED IDEOGRAPH-4E2D}\"'",
]


def figure(cycles, metric="cycles", length=None, counter="rdpmc"):
    return Measurement(metric, length, cycles, cycles * 0.99, cycles * 1.01, counter, 9, "precision")


def build(primitive, cycles, implementation="asm", compiler="cc", counter="rdpmc", timing="pass", **details):
    facts = {"security_bits": 125, "publickeybytes": 32, "secretkeybytes": 64, "vectors_refused": 7}
    facts |= {"code_bytes": 12345, "data_bytes": 678} | details
    figures = [figure(cycles, counter=counter)]
    return Result(
        "crypto_dh",
        primitive,
        implementation,
        compiler,
        "ok",
        None,
        "checksum",
        timing,
        False,
        facts,
        figures,
    )


def failed(primitive, reason, implementation="bad", status="failed"):
    return Result("crypto_dh", primitive, implementation, "cc", status, reason)


def signer(primitive, cycles, lengths):
    result = build(primitive, cycles)
    result.operation = "crypto_sign"
    result.measurements = [figure(cycles + 9 * length, "cycles", length) for length in lengths]
    return result


def save(db, host, results, **facts):
    with Store(db) as store:
        run = Run(random.randbytes(8).hex(), "2027-01-02T00:00:00", host, {"cpu": "Some CPU"} | facts)
        store.save(run, results)


def save_history(db, host, primitive, figures):
    """A figure of None is a broken build. The commits have one date, and are stored newest first."""
    runs, before = [], None
    for n, cycles in enumerate(figures):
        result = build(primitive, cycles) if cycles else failed(primitive, "does not compile", "asm")
        ratio = cycles / before if cycles and before else None
        verdict = "baseline" if n == 0 else "broken" if not cycles else "identical"
        verdict = verdict if ratio in (None, 1) else "slower" if ratio > 1 else "faster"
        step = {key: getattr(result, key) for key in ("operation", "primitive", "implementation", "compiler")}
        step |= {
            "metric": cycles and "cycles",
            "bytes": None,
            "status": result.status,
            "reason": result.reason,
        }
        step |= {"verdict": verdict, "ratio": ratio, "ratio_low": ratio, "ratio_high": ratio}
        facts = {"commit": f"c{n:03}" * 10, "parent": f"c{n - 1:03}" * 10, "subject": f"Change {n}"}
        runs.append(
            (result, facts | {"committed": "2027-01-01T10:00:00+02:00", "threshold": 1, "steps": [step]})
        )
        before = cycles or before
    for result, facts in reversed(runs):
        save(db, host, [result], **facts)


def save_hostile(db):
    for host in HOSTILE[:2]:
        results = [build(name, 1000 * n, name, name) for n, name in enumerate(HOSTILE, 1)]
        results += [signer(name, 1000, (0, 59)) for name in HOSTILE]
        save(db, host, results + [failed("p", name, f"bad{n}") for n, name in enumerate(HOSTILE)], cpu=host)
    save_history(db, HOSTILE[0], "$\\x$", [100, 120])


def save_fleet(db, primitives, hosts):
    """Each host has 50 builds of each primitive, and a few signers."""
    rng = random.Random(1)
    curves = {
        f"curve{n}": (40_000 * 30 ** rng.random(), rng.choice((32, 33, 48, 64))) for n in range(primitives)
    }
    for host in range(hosts):
        slowness, counter = rng.uniform(1, 1.8), "tsc" if host % 10 == 9 else "rdpmc"
        results = []
        for name, (cycles, size) in curves.items():
            own = cycles * slowness * rng.uniform(1, 1.1)
            for n in range(50):
                noisy = own * (1 + n // 10) * rng.uniform(1, 1.4)
                results.append(
                    build(name, noisy, f"impl{n // 10}", COMPILERS[n % 10], counter, publickeybytes=size)
                )
        results += [signer(name, curves[name][0], (0, 8, 59, 512, 4096, 65536)) for name in list(curves)[:12]]
        save(db, f"node{host}.example", results)
    save_history(
        db, "node0.example", "curve0", [50_000] * 20 + [53_000] * 9 + [None] + [47_000] * 30 + [47_900] * 9
    )


def report(db, *arguments):
    """The command's output, from this process, so that pandas is loaded once."""
    try:
        return CliRunner().invoke(command, ["--db", str(db), *map(str, arguments)], catch_exceptions=False)
    finally:
        gc.unfreeze()
        gc.enable()


if __name__ == "__main__":
    save_fleet(Path(sys.argv[1]), *map(int, sys.argv[2:] or (100, 20)))
