"""Turns the records that SUPERCOP wrote about one build into a result and its samples."""

import re
from array import array
from statistics import median

from curvebench.ebacs.records import RecordError
from curvebench.merge import printable
from curvebench.operations import find_operation
from curvebench.processes import CAUSE
from curvebench.results import Measurement, Result, Sample
from curvebench.store import OwnedSample

# The length, the statistic, then each sample's deviation from it; old releases give the samples themselves.
SERIES = re.compile(r"(-|\d{1,18}) (-?\d{1,18})(?: ((?:[-+]\d{1,19}+)++)|((?: -?\d{1,19}+)++))?", re.ASCII)
_TRY = re.compile(r"(\w+)(?:/(\w+))? (ok|unknown|fails) (\d{1,19}) \d+ \d+ \S+ \S+(?: \S+)?", re.ASCII)
_TIMECOP = {"timecop_pass": "pass", "timecop_fail": "fail", "timecop_error": "unchecked"}
_EXIT_STATUSES = {
    "error 111": "fails the test",
    "error 124": "does not finish",
    "error 132": "uses an instruction that the CPU lacks",
    "error 134": "crashes: Aborted",
    "error 139": "crashes: Segmentation fault",
}


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\d{1,18}", text, re.ASCII) else None


class ImportedBuild:
    """`read` each record in the file's order, then `conclude`."""

    def __init__(self, path: str, compiler: str, model: str, label: str) -> None:
        operation, primitive, implementation = printable(path).split("/", 2)
        line = printable(compiler).replace("_-", " -") + label  # any other underscore is part of a flag
        self.result = Result(operation, primitive, implementation, line)
        self.result.constant_time = "unchecked" if model == "constbranchindex" else "unclaimed"
        self.samples: list[OwnedSample] = []
        self.host_facts: dict[str, object] = {}
        self._statistics: dict[tuple[str, int | None], array[int]] = {}  # one for each pass
        self._counter = "unknown"
        self._ran = False
        self._failure: list[str] = []
        self._compiler_error: str | None = None

    def read(self, date: str, line: int, kind: str, text: str) -> bool:
        """Whether it was a series. The kind of a block's header record starts with `=`."""
        details = self.result.details
        details["supercop_date"] = date
        if kind[0] == "=":
            self._header(kind[1:], printable(text))
        elif kind == "try":
            self._try(text)
        elif kind == "tryfails":
            self._failure = [text] if re.fullmatch(r"error \d+", text) else [*self._failure[:1], text]
        elif kind == "fromcompiler":
            if not self._compiler_error and CAUSE.match(said := text.partition(" ")[2].strip()):
                self._compiler_error = said
        elif kind in _TIMECOP:
            self.result.constant_time = _TIMECOP[kind]
            self.result.reason = None if kind == "timecop_pass" else f"SUPERCOP records {kind}"
        elif kind == "namespace":
            details["stray_symbols"] = details.get("stray_symbols", 0) + 1
        elif kind == "objsize":
            if text.endswith(" try"):
                details["try_text_bytes"] = _number(text.partition(" ")[0])
        else:
            self._series(line, printable(kind), text)
            return True
        return False

    def _header(self, kind: str, text: str) -> None:
        self._ran = True
        if kind in ("implementation", "compiler"):
            key = "version" if kind == "implementation" else "compiler_version"
            self.result.details[key] = text.partition(" ")[2].replace("_", " " if kind == "compiler" else "_")
        elif kind == "cpucycles_implementation":
            self._counter = text
        elif kind == "cpucycles_persecond":
            self.host_facts["cycles_per_second"] = _number(text)
        elif kind == "cpuid":
            self.host_facts |= {"cpuid": text, "cpu": text.rstrip("_")}
        elif re.fullmatch("[a-z]+bytes", kind):
            self.result.details[kind] = _number(text)

    def _try(self, text: str) -> None:
        self._ran, self._failure = True, []
        if not (match := _TRY.fullmatch(text)):
            self._failure = ["disturbs the test's output"]
        elif match[3] == "fails":
            self._failure = [f"gives a wrong result: its checksum is {match[2] or match[1]}"]
        else:
            self.result.verified = "checksum" if match[3] == "ok" else "none"
            self.result.details |= {
                "checksumsmall": match[1],
                "checksumbig": match[2],
                "try_cycles": int(match[4]),
            }

    def _series(self, line: int, metric: str, text: str) -> None:
        if not (match := SERIES.fullmatch(text)):
            raise RecordError(line, f"{text[:40]!r} is not a length, a figure and its samples")
        length, statistic = None if match[1] == "-" else int(match[1]), int(match[2])
        if match[3]:
            deviations = match[3].replace("+", " ").replace("-", " -").split()
            slices: list[tuple[float, float, int]] = [
                (statistic + deviation, 0, 1) for deviation in map(int, deviations)
            ]
        else:
            slices = [(int(value), 0, 1) for value in (match[4] or match[2]).split()]
        passes = self._statistics.setdefault((metric, length), array("q"))
        self.samples.append((self.result, metric, length, Sample(len(passes), 0, slices)))
        passes.append(statistic)

    def take_samples(self) -> list[OwnedSample]:
        samples, self.samples = self.samples, []
        return samples

    def conclude(self) -> None:
        result = self.result
        if self._failure:
            reason = ": ".join(_EXIT_STATUSES.get(part, part) for part in self._failure)
            result.reject("skipped" if self._failure[0] == "error 132" else "failed", printable(reason))
        elif not self._ran:  # warnings and errors look alike, so only the lack of a test tells
            result.reject(
                "failed", printable(f"does not build: {self._compiler_error or 'it was never tested'}")
            )
        else:
            operation = find_operation(result.operation)
            order = [*(operation.metrics if operation else ()), "cycles"]
            result.measurements = [
                Measurement(metric, length, figure, None, None, self._counter, len(passes), "imported")
                for (metric, length), passes in self._statistics.items()
                if metric.endswith("cycles") and (figure := float(median(passes))) > 0
            ]
            result.measurements.sort(key=lambda m: order.index(m.metric) if m.metric in order else len(order))
