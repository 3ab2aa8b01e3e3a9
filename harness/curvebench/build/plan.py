"""Works out what must be compiled for an implementation."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curvebench import libraries
from curvebench.build import headers
from curvebench.build.compilers import Compiler
from curvebench.build.objects import Unit
from curvebench.build.sources import Folder, Source, SourcePool, files_under
from curvebench.cache import stamp
from curvebench.catalog import Implementation, Primitive, implementations_of, subroutine_named
from curvebench.paths import NATIVE, SUPPORT

GLUE = "curvebench_glue.c"
CXX = (".cc", ".cpp")
COMPILED = (".c", ".s", ".S", *CXX)
_AUDITION = NATIVE / "subroutines" / "audition.c"
_MISSING_HEADER = re.compile(r"fatal error: (?:(\S+): No such file|'(\S+)' file not found)")
_MISSING_FEATURE = re.compile(r"target specific option mismatch|requires target feature|needs target feature")


@dataclass
class Plan:
    """One implementation's files, for any compiler line."""

    implementation: Implementation
    namespace: str
    sources: dict[str, dict[str, Source]] = field(default_factory=dict)  # each compiled file's closure
    glue: dict[str, Source] = field(default_factory=dict)  # to the driver, or a subroutine's to its audition
    subroutines: list["Plan"] = field(default_factory=list)  # those that it calls directly
    compile_flags: list[str] = field(default_factory=list)
    link_flags: list[str] = field(default_factory=list)
    libraries: str = ""  # a key for the installed libraries that it uses
    fixed_compiler: Compiler | None = None  # a tree's subroutine is the same under each caller's line
    claims_constant_time: bool = False  # and so does every subroutine that it gives secrets to

    def with_subroutines(self) -> list["Plan"]:
        """Itself, then all that it calls, directly or not."""
        plans = [self, *(plan for callee in self.subroutines for plan in callee.with_subroutines())]
        return list({(plan.implementation, plan.namespace): plan for plan in plans}.values())

    @property
    def is_cxx(self) -> bool:
        return any(name.endswith(CXX) for name in self.sources)

    @property
    def files(self) -> dict[str, Source]:
        """All that its compiler is shown."""
        return {name: file for closure in self.sources.values() for name, file in closure.items()}

    @property
    def includes(self) -> set[str]:
        return {name for file in self.files.values() for name in file.includes}

    def compiler(self, line: Compiler) -> Compiler:
        return self.fixed_compiler or (line.for_cxx() if self.is_cxx else line)

    def unit(self, name: str, line: Compiler) -> Unit:
        flags = (*headers.definitions(self.namespace), *self.compile_flags)
        files = self.glue if name == GLUE else self.sources[name]
        return Unit(name, files, self.compiler(line), flags, self.libraries)

    def units(self, line: Compiler) -> list[Unit]:
        return [self.unit(name, line) for name in self.sources]

    def all_units(self, line: Compiler) -> list[Unit]:
        """The glue, its own files, then its subroutines'."""
        return [
            self.unit(GLUE, line),
            *(unit for plan in self.with_subroutines() for unit in plan.units(line)),
        ]

    def all_link_flags(self) -> list[str]:
        return [flag for plan in self.with_subroutines() for flag in plan.link_flags]

    def excuse(self, diagnostics: str) -> str | None:
        """Why it does not compile, if the cause is something that the host or the tree lacks."""
        if missing := _MISSING_HEADER.search(diagnostics):
            header = missing[1] or missing[2]
            if called := subroutine_named(header, self.implementation.tree):
                return f"calls {called.path}, and the tree has no implementation of it that works here"
            return libraries.why_unavailable(header)
        if _MISSING_FEATURE.search(diagnostics) and not self.implementation.declares_features:
            return "uses instructions that this CPU or this compiler line lacks"
        return None


class Planner:
    def __init__(self, audition: Callable[[Sequence[Plan]], Plan | None]) -> None:
        self.pool = SourcePool()
        self._audition = audition
        self._subroutines: dict[tuple[Primitive, bool], Plan | None] = {}
        self._supplied = files_under(SUPPORT / "include") | {"curvebench_function.h": NATIVE / "function.h"}

    def plan(self, implementation: Implementation) -> Plan:
        plan = self._plan(implementation, headers.SHARED_NAMESPACE)
        if any(file.spells_namespace for name, file in plan.files.items() if not name.startswith("crypto_")):
            return self._plan(implementation, headers.own_namespace(implementation))
        return plan

    def _candidates(self, primitive: Primitive) -> list[Plan]:
        usable = [item for item in implementations_of(primitive) if not item.skip_reason and not item.peer]
        plans = [self._plan(item, headers.own_namespace(item), is_subroutine=True) for item in usable]
        return [plan for plan in plans if not plan.is_cxx]

    def _choose(self, primitive: Primitive, for_secrets: bool) -> Plan | None:
        """The tree's own if it has one that works, else the built-in one that asks most of the CPU."""
        candidates = self._candidates(primitive)
        constant_time = [plan for plan in candidates if plan.claims_constant_time]
        for rivals in (constant_time, candidates) if for_secrets else (candidates,):
            if rivals and (winner := self._audition(rivals)):
                return winner
        directory = SUPPORT / primitive.operation.name / primitive.name
        built_in = self._candidates(Primitive(primitive.operation, primitive.name, directory))
        return max(built_in, key=lambda plan: len(plan.implementation.cpu_features), default=None)

    def _subroutine(self, primitive: Primitive, for_secrets: bool) -> Plan | None:
        key = (primitive, for_secrets)
        if key not in self._subroutines:
            self._subroutines[key] = None  # ends the search if two call each other
            self._subroutines[key] = self._choose(primitive, for_secrets)
        return self._subroutines[key]

    def _headers(self, plan: Plan) -> dict[str, bytes]:
        api = self.pool.read(plan.implementation.directory / "api.h").content
        return headers.primitive_headers(plan.implementation, api, plan.namespace)

    def _outside_header(self, plan: Plan, name: str) -> bytes | None:
        """A subroutine's, which is then linked in; or one from the tree's own include directory."""
        tree = plan.implementation.tree
        if primitive := subroutine_named(name, tree):
            for_secrets = plan.implementation.claims_constant_time and "_publicinputs" not in name
            if callee := self._subroutine(primitive, for_secrets):
                plan.subroutines.append(callee)
                plan.claims_constant_time &= callee.claims_constant_time or not for_secrets
                return self._headers(callee)[name]
        elif "/" not in name and (path := tree / "include" / name).is_file():
            return None if libraries.why_unavailable(name) else self.pool.read(path).content
        return None

    def _plan(self, implementation: Implementation, namespace: str, is_subroutine: bool = False) -> Plan:
        plan = Plan(implementation, namespace, claims_constant_time=implementation.claims_constant_time)
        operation = implementation.operation
        own = files_under(implementation.directory)
        generated = self._headers(plan) | {
            f"{operation.name}.h": headers.operation_header(implementation),
            GLUE: f'#include "{operation.name}.h"\n'.encode() + self.pool.read(_AUDITION).content
            if is_subroutine
            else headers.glue(operation, namespace),
        }
        files: dict[str, Path | bytes] = {**self._supplied, **own, **generated}
        folder = Folder(self.pool, files, lambda name: self._outside_header(plan, name))
        plan.sources = {
            name: folder.closure(name) for name in own if "/" not in name and name.endswith(COMPILED)
        }
        plan.glue = folder.closure(GLUE)
        peer = implementation.peer
        if used := [peer] if peer else libraries.installed_libraries(plan.includes - own.keys()):
            plan.compile_flags = [flag for library in used for flag in library.compile_flags()]
            plan.link_flags = [flag for library in used for flag in library.link_flags()]
            plan.libraries = stamp(path for library in used for path in library.installed_files())
        return plan
