"""Compiles and links any number of builds, doing each distinct step once."""

import random
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curvebench import host
from curvebench.build import elf
from curvebench.build.audition import Auditions
from curvebench.build.compilers import Compiler, driver_compiler
from curvebench.build.headers import as_written
from curvebench.build.objects import Unit, link_program
from curvebench.build.plan import Plan, Planner
from curvebench.build.sources import Folder, files_under
from curvebench.cache import Cache, digest, stamp
from curvebench.catalog import Implementation
from curvebench.errors import UserError
from curvebench.operations import Operation
from curvebench.paths import NATIVE
from curvebench.processes import ToolError, Workers, run_tool
from curvebench.results import Result

# The rest of the driver's symbols are made local, so that no implementation's can clash with them.
_DRIVER_EXPORTS = ("main", "randombytes*", "crypto_declassify", "cpucycles*")
_LINKER_PREFIX = re.compile(r"^.*: (?=undefined reference|multiple definition|relocation)")


@dataclass(eq=False)
class Build:
    implementation: Implementation
    compiler: Compiler
    result: Result
    plan: Plan | None = None
    units: list[Unit] = field(default_factory=list)  # the glue, its own files, then its subroutines'
    layouts: list[Path] = field(default_factory=list)  # programs with the same code in different places
    code: str = ""  # equal for builds with identical machine code
    log: str = ""  # what the compiler or the checker printed, if it found a fault

    @property
    def ok(self) -> bool:
        return self.result.status == "ok"

    @property
    def executable(self) -> Path:
        return self.layouts[0]


def group_by_code(builds: Sequence[Build]) -> list[list[Build]]:
    groups: dict[str, list[Build]] = {}
    for build in builds:
        if build.ok:
            groups.setdefault(build.code, []).append(build)
    return list(groups.values())


class Builder:
    def __init__(self, compilers: Sequence[Compiler], cache: Cache, workers: Workers) -> None:
        self.compilers = compilers
        self.cache = cache
        self.workers = workers
        self.planner = Planner(Auditions(compilers[0], cache, workers))
        self._driver_compiler = driver_compiler(compilers[0], cache)
        self._drivers: dict[Operation, Path] = {}
        self._faults: dict[
            str, ToolError
        ] = {}  # by unit; never cached, since the cause may be outside the key

    def build(self, implementations: Sequence[Implementation]) -> list[Build]:
        """One build for each implementation and compiler line, in that order."""
        builds = [build for implementation in implementations for build in self._plan(implementation)]
        wanted = [build for build in builds if build.ok]
        operations = {build.implementation.operation for build in wanted} - self._drivers.keys()
        units = [unit for operation in operations for unit in self._driver_units(operation)]
        self._compile(units + [unit for build in wanted for unit in build.units])
        for operation in operations:
            self._drivers[operation] = self._join_driver(operation)
        self.workers.each("Linking", self._finish, wanted)
        return builds

    def add_layouts(self, builds: Sequence[Build], count: int) -> None:
        """Links each build again, with its objects shuffled and shifted, until it has `count` layouts."""

        def link(build: Build) -> None:
            build.layouts += [self._link(build, layout) for layout in range(len(build.layouts), count)]

        try:
            self.workers.each("Laying out", link, builds)
        except ToolError as error:
            raise UserError(f"Cannot link a program a second time: {error}") from None

    def _plan(self, implementation: Implementation) -> list[Build]:
        primitive = implementation.primitive
        plan = None if implementation.skip_reason else self.planner.plan(implementation)
        builds = []
        for compiler in self.compilers:
            result = Result(primitive.operation.name, primitive.name, implementation.name, compiler.line)
            result.constant_time = (
                "unchecked" if (plan or implementation).claims_constant_time else "unclaimed"
            )
            result.details = {
                "compiler_version": compiler.version,
                "security_bits": primitive.security_bits,
                "peer": implementation.peer.name if implementation.peer else None,
            }
            build = Build(implementation, compiler, result, plan)
            if plan is None:
                result.reject("skipped", implementation.skip_reason or "")
            elif not shutil.which(program := plan.compiler(compiler).program):
                result.reject("skipped", f"is C++, and {program} is not installed")
            else:
                plans = plan.with_subroutines()
                build.units = plan.all_units(compiler)
                result.details["subroutines"] = " ".join(p.implementation.path for p in plans[1:])
            builds.append(build)
        return builds

    def _driver_units(self, operation: Operation) -> list[Unit]:
        files = files_under(NATIVE)
        folder = Folder(self.planner.pool, files)
        names = [name for name in files if "/" not in name and name.endswith((".c", ".S"))]
        names.append(str(operation.source.relative_to(NATIVE)))
        header = host.valgrind_header()
        flags, outside = ("-idirafter", str(header.parents[1])) if header else (), stamp([header])
        return [Unit(name, folder.closure(name), self._driver_compiler, flags, outside) for name in names]

    def _compile(self, units: Sequence[Unit]) -> None:
        def compile_one(unit: Unit) -> None:
            try:
                unit.compile(self.cache)
            except ToolError as error:
                self._faults[unit.key] = error

        distinct = {unit.key: unit for unit in units}
        missing = [unit for key, unit in distinct.items() if not self.cache.find(key, ".o")]
        self.workers.each("Compiling", compile_one, missing)

    def _join_driver(self, operation: Operation) -> Path:
        units = self._driver_units(operation)

        def join(directory: Path) -> Path:
            objects = [unit.compile(self.cache) for unit in units]
            run_tool(
                [self._driver_compiler.program, "-r", "-nostdlib", *objects, "-o", "driver.o"], directory
            )
            exports = [f"--keep-global-symbol={name}" for name in _DRIVER_EXPORTS]
            run_tool(["objcopy", "--wildcard", *exports, "driver.o"], directory)
            return directory / "driver.o"

        try:
            return self.cache.file(
                digest("driver", [unit.key for unit in units], _DRIVER_EXPORTS), ".o", join
            )
        except ToolError as error:
            raise UserError(f"{self._driver_compiler.program} cannot build the driver: {error}") from None

    def _finish(self, build: Build) -> None:
        assert build.plan
        operation = build.implementation.operation
        fault = next((self._faults[unit.key] for unit in build.units if unit.key in self._faults), None)
        if fault:
            build.log = fault.output
            excuse = build.plan.excuse(fault.output)
            build.result.reject(
                "skipped" if excuse else "failed",
                excuse or f"does not compile: {as_written(str(fault), operation)}",
            )
            return
        try:
            build.layouts = [self._link(build, 0)]
        except ToolError as error:
            build.log = error.output
            build.result.reject(
                "failed", f"does not link: {as_written(_LINKER_PREFIX.sub('', str(error)), operation)}"
            )
            return
        libraries = [plan.libraries for plan in build.plan.with_subroutines()]
        build.code = digest(elf.code_digest(build.executable.read_bytes()), libraries)
        images = [unit.compile(self.cache).read_bytes() for unit in build.plan.units(build.compiler)]
        sizes = [elf.sizes(image) for image in images if image.startswith(b"\x7fELF")]
        build.result.details["code"] = build.code
        if not build.implementation.peer:
            build.result.details["code_bytes"] = sum(code for code, _ in sizes)
            build.result.details["data_bytes"] = sum(data for _, data in sizes)

    def _padding(self, layout: int) -> Unit:
        """Moves the code and the tables that are linked after it: four layouts start at each quarter
        of a cache line, where the code's own alignment allows."""
        shifts = random.Random(layout)
        text = "".join(
            f".section {name}\n.skip {64 * shifts.randrange(1, 64) + 16 * (layout % 4)}\n"
            for name in (".text", ".rodata")
        )
        source = self.planner.pool.add(f'{text}.section .note.GNU-stack,"",%progbits\n'.encode())
        return Unit("padding.s", {"padding.s": source}, self._driver_compiler)

    def _link(self, build: Build, layout: int) -> Path:
        assert build.plan
        glue, *members = build.units
        first = [glue, self._padding(layout)] if layout else [glue]
        command = build.plan.compiler(build.compiler).command
        flags = [*build.plan.all_link_flags(), "-lm", *(["-s"] if layout else [])]
        driver = self._drivers[build.implementation.operation]
        if layout:  # subroutines stay last, since an implementation may define the same symbols
            own = members[: len(build.plan.sources)]
            members[: len(own)] = random.Random(layout).sample(own, len(own))

        def link(directory: Path) -> Path:
            objects = [driver, *(unit.compile(self.cache) for unit in first)]
            return link_program(command, objects, members, flags, self.cache, directory)

        keys = [unit.key for unit in (*first, *members)]
        return self.cache.file(
            digest("program", build.compiler.identity, command, flags, driver.name, keys), "", link
        )
