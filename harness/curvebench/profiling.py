"""Where the cycles of a checked build go: by function, and by instruction."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from curvebench import host, perf
from curvebench.build.builder import Build
from curvebench.build.headers import SHARED_NAMESPACE, own_namespace
from curvebench.check.checker import limits_for
from curvebench.driver import Driver, DriverError, blame_environment
from curvebench.errors import UserError
from curvebench.measure.lock import host_lock
from curvebench.pipeline import Pipeline
from curvebench.results import Measurement, Row

_HOT_FUNCTIONS = 3  # annotated, unless others are named


@dataclass(frozen=True)
class Profiler:
    pipeline: Pipeline
    event: str  # see perf.sampling_event
    seconds: float  # for each metric
    annotated: Sequence[str] = ()

    def _repeat(self, build: Build, measurement: Measurement, wrapper: list[str]) -> int:
        """Calls the function under perf, and gives the number of calls."""
        limits = limits_for(build, self.pipeline.config)
        limits = replace(limits, seconds=limits.seconds + self.seconds)
        function = build.implementation.operation.metrics[measurement.metric]
        with host_lock(), Driver(build.executable, limits, wrapper) as driver:
            try:
                driver.ask("start-timing", host.timing_cpu(), 0, random.getrandbits(64), 0)
            except DriverError as error:
                blame_environment(error)
                raise perf.refusal(error.errors or str(error)) from None
            (calls,) = driver.ask("repeat", function, measurement.bytes or 0, round(1000 * self.seconds))
            driver.finish()
        return int(calls)

    def _counts(self, build: Build, measurement: Measurement, directory: Path) -> Row:
        """For one call, as far as the CPU counts them."""
        if self.event != perf.CYCLES:
            return {}
        calls = self._repeat(build, measurement, perf.stat_command(directory / "counts"))
        counts = perf.read_counts((directory / "counts").read_text())
        row: Row = {
            f"{name.lower().replace('-', '_')}_per_call": round(count / calls, 2)
            for name, count in counts.items()
            if name != "cycles"
        }
        if counts.get("cycles") and "instructions" in counts:
            row["instructions_per_cycle"] = round(counts["instructions"] / counts["cycles"], 3)
        return row

    @staticmethod
    def _as_written(text: str, build: Build) -> str:
        """Without the namespace."""
        operation = build.implementation.operation
        for namespace in (own_namespace(build.implementation), SHARED_NAMESPACE):
            entries = {
                function.replace(operation.name, namespace): function for function in operation.functions
            }
            text = entries.get(text) or text.replace(f"{namespace}_", "")
        return text

    def rows(self, build: Build, measurement: Measurement) -> list[Row]:
        """One for each function, followed by those of its instructions if it is annotated.
        Raises DriverError if the build fails."""
        with self.pipeline.cache.scratch() as directory:
            data = directory / "perf.data"
            self._repeat(build, measurement, perf.record_command(self.event, data))
            symbols = perf.symbols(data)
            if not (total := sum(symbol.samples for symbol in symbols)):
                raise UserError("perf took no samples. Give more --seconds.")
            common = {"event": self.event} | self._counts(build, measurement, directory)

            def share(samples: int) -> Row:
                cycles = round(measurement.cycles * samples / total, 1)
                return {"samples": samples, "share": round(samples / total, 5), "share_cycles": cycles}

            rows = []
            for rank, symbol in enumerate(symbols):
                name = self._as_written(symbol.name, build) or "(no symbol)"
                library = None if symbol.file == build.executable.name else symbol.file
                place = common | {"function": name, "library": library}
                rows.append(place | {"address": None, "instruction": None} | share(symbol.samples))
                if symbol.name and (name in self.annotated if self.annotated else rank < _HOT_FUNCTIONS):
                    rows += [
                        place
                        | {"address": line.address, "instruction": self._as_written(line.text, build)}
                        | share(line.samples)
                        for line in perf.instructions(data, symbol)
                    ]
        return rows
