"""Stored results as the records of a SUPERCOP data file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from curvebench.results import Result, Run, Sample
from curvebench.rows import best_builds
from curvebench.store import OwnedSample

Key = tuple[str, int | None]  # a metric and a message length

_VERSION = "20260330"  # the release whose format this is
_SIZES = {
    "crypto_kem": ("publickeybytes", "secretkeybytes", "outputbytes", "ciphertextbytes"),
    "": ("outputbytes", "scalarbytes", "publickeybytes", "secretkeybytes"),
}
# The calls that SUPERCOP's `try` times together, and its message length.
_WORKLOADS = {
    "crypto_scalarmult": {"cycles": 2, "base_cycles": 2},
    "crypto_dh": {"cycles": 2, "keypair_cycles": 2},
    "crypto_sign": {"cycles": 1, "open_cycles": 1},
    "crypto_hash": {"cycles": 1},
    "crypto_kem": {"enc_cycles": 1, "dec_cycles": 1},
}
_WORKLOAD_BYTES = 1536
_TIMECOP_LOOPS = 6


def _word(value: object) -> str:
    return re.sub(r"[^!-~]", "_", "" if value is None else str(value)) or "-"


def _text(value: object) -> str:
    return " ".join(map(_word, str(value).split()))


def stabilised_median(samples: Sequence[int]) -> int:
    """The mean of the middle quarter, with halves rounded down."""
    count = len(samples)
    middle = sorted(list(samples) * 8)[3 * count : 5 * count]
    return -((count - sum(middle)) // (2 * count))


def _series(samples: Sequence[int]) -> str:
    statistic = stabilised_median(samples)
    return f"{statistic} " + "".join(f"{sample - statistic:+d}" for sample in samples)


def _passes(result: Result, samples: dict[Key, list[Sample]]) -> Iterator[tuple[Key, list[int]]]:
    """An imported series is given back as it came. Ours has one sample for each process behind the figure."""
    if "supercop_date" in result.details:
        for key, passes in samples.items():
            yield from ((key, [round(piece[0]) for piece in sample.slices]) for sample in passes)
        return
    for figure in result.measurements:
        key = (figure.metric, figure.bytes)
        calmest = [min(s.slices, key=lambda piece: piece[1]) for s in samples.get(key, ()) if s.slices]
        limit = max(sorted(probe for _, probe, _ in calmest)[: figure.processes], default=0)
        yield key, [round(cycles) for cycles, probe, _ in calmest if probe <= limit] or [round(figure.cycles)]


def _workload_cycles(result: Result) -> int:
    nearest = sorted(result.measurements, key=lambda m: -abs((m.bytes or 0) - _WORKLOAD_BYTES))
    cycles = {measurement.metric: measurement.cycles for measurement in nearest}
    total = sum(n * cycles.get(metric, 0) for metric, n in _WORKLOADS.get(result.operation, {}).items())
    return int(result.details.get("try_cycles") or round(total))


def _build_name(result: Result) -> str:
    return f"{_word(result.path)} {_word(result.compiler.removesuffix(' (timingleaks)'))}"


def _verdicts(run: Run, result: Result) -> Iterator[str]:
    build, details = _build_name(result), result.details
    if result.status == "failed":
        if (result.reason or "").startswith(("does not compile", "does not link", "does not build")):
            yield f"fromcompiler {build} try.c {_text(result.reason)}"
        else:
            yield from (f"tryfails {build} error 111", f"tryfails {build} {_text(result.reason)}")
    elif "checksumsmall" in details and (cycles := _workload_cycles(result)):
        checksums = "/".join(
            _word(details[key]) for key in ("checksumsmall", "checksumbig") if details.get(key)
        )
        verdict = "ok" if result.verified == "checksum" else "unknown"
        yield f"try {checksums} {verdict} {cycles} 0 {run.facts.get('cycles_per_second') or 0} {build} +0"
        if result.constant_time == "pass":
            yield f"timecop_pass {build} {_TIMECOP_LOOPS} 0"
        elif result.constant_time == "fail":
            yield from (f"timecop_fail {build} error 99", f"timecop_fail {build} {_text(result.reason)}")


def _block(run: Run, result: Result, samples: dict[Key, list[Sample]]) -> Iterator[str]:
    details = result.details
    yield f"implementation {_word(result.path)} {_word(details.get('version'))}"
    usual = _SIZES.get(result.operation, _SIZES[""])
    for size in dict.fromkeys([*usual, *(key for key in details if re.fullmatch("[a-z]+bytes", key))]):
        if size in details:
            yield f"{size} {_word(details[size])}"
    yield f"cpuid {_word(run.facts.get('cpuid'))}"
    yield f"cpucycles_persecond {run.facts.get('cycles_per_second') or 0}"
    yield f"cpucycles_implementation {_word(result.measurements[0].counter)}"
    yield f"compiler {_build_name(result).partition(' ')[2]} {_word(details.get('compiler_version'))}"
    for (metric, length), values in _passes(result, samples):
        yield f"{_word(metric)} {_word(length)} {_series(values)}"


def _head(run: Run, result: Result) -> str:
    abi = run.facts.get("abi") or "amd64"
    host = re.sub("[^a-z0-9]", "", run.host.removesuffix(f"-{abi}").partition(".")[0].lower()) or "host"
    date = result.details.get("supercop_date") or run.started[:10].replace("-", "")
    model = "timingleaks" if result.constant_time == "unclaimed" else "constbranchindex"
    version = run.facts.get("supercop_version") or _VERSION
    return " ".join(map(_word, (version, host, abi, date, result.operation, f"{result.primitive}/{model}")))


def as_records(runs: Iterable[Run], samples_of: Callable[[Run], Iterable[OwnedSample]]) -> str:
    """A verdict for each build, and a measurement block for each implementation's best."""
    lines = []
    for run in runs:
        candidates = run.results if "supercop_version" in run.facts else best_builds(run.results)
        measured = [result for result in candidates if result.measurements]
        samples: dict[int, dict[Key, list[Sample]]] = {id(result): {} for result in measured}
        for result, metric, length, sample in samples_of(replace(run, results=measured)):
            samples[id(result)].setdefault((metric, length), []).append(sample)
        for result in sorted(run.results, key=lambda r: (r.operation, r.primitive, _workload_cycles(r))):
            block = _block(run, result, samples[id(result)]) if id(result) in samples else ()
            head = _head(run, result)
            lines += [f"{head} {record}\n" for record in (*_verdicts(run, result), *block)]
    return "".join(lines)
