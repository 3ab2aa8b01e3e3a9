"""Works out what must be compiled for an implementation, without running anything."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curvebench.build import headers
from curvebench.build.compilers import Compiler
from curvebench.build.objects import Unit
from curvebench.build.sources import Folder, Source, SourcePool, files_under
from curvebench.cache import stamp
from curvebench.catalog import Implementation, Primitive, implementations_of
from curvebench.operations import find_operation
from curvebench.paths import NATIVE, SUPPORT

GLUE = "curvebench_glue.c"
_CXX = (".cc", ".cpp")
_COMPILED = (".c", ".s", ".S", *_CXX)


@dataclass
class Plan:
    """One implementation's files, for any compiler line."""

    implementation: Implementation
    namespace: str
    sources: dict[str, dict[str, Source]] = field(default_factory=dict)  # each compiled file's closure
    glue: dict[str, Source] = field(default_factory=dict)
    subroutines: list["Plan"] = field(default_factory=list)  # those that it calls directly
    compile_flags: list[str] = field(default_factory=list)
    link_flags: list[str] = field(default_factory=list)
    libraries: str = ""  # a key for the installed libraries that it uses

    def with_subroutines(self) -> list["Plan"]:
        """Itself, then all that it calls, directly or not."""
        plans = [self, *(plan for callee in self.subroutines for plan in callee.with_subroutines())]
        return list({id(plan): plan for plan in plans}.values())

    def compiler(self, line: Compiler) -> Compiler:
        return line.for_cxx() if any(name.endswith(_CXX) for name in self.sources) else line

    def unit(self, name: str, line: Compiler) -> Unit:
        flags = (*headers.definitions(self.namespace), *self.compile_flags)
        files = self.glue if name == GLUE else self.sources[name]
        return Unit(name, files, self.compiler(line), flags, self.libraries)

    def units(self, line: Compiler) -> list[Unit]:
        return [self.unit(name, line) for name in self.sources]


class Planner:
    def __init__(self, subroutine_trees: Sequence[Path] = (SUPPORT,)) -> None:
        self.pool = SourcePool()
        self._subroutine_trees = subroutine_trees
        self._subroutines: dict[tuple[str, str], Plan | None] = {}
        self._supplied = files_under(SUPPORT / "include") | {"curvebench_function.h": NATIVE / "function.h"}

    def plan(self, implementation: Implementation) -> Plan:
        plan = self._plan(implementation, headers.SHARED_NAMESPACE)
        if any(file.spells_namespace for name, file in self._own_files(plan)):
            return self._plan(implementation, headers.own_namespace(implementation))
        return plan

    @staticmethod
    def _own_files(plan: Plan) -> list[tuple[str, Source]]:
        files = [item for closure in plan.sources.values() for item in closure.items()]
        return [(name, file) for name, file in files if not name.startswith("crypto_")]

    def choose_subroutine(self, primitive: Primitive) -> Implementation | None:
        """Of the constant-time ones that run here, the one that asks most of the CPU."""
        usable = [
            item
            for item in implementations_of(primitive)
            if item.claims_constant_time and not item.skip_reason
        ]
        return max(usable, key=lambda item: len(item.cpu_features), default=None)

    def _subroutine(self, operation_name: str, name: str) -> Plan | None:
        key = (operation_name, name)
        if key not in self._subroutines:
            self._subroutines[key] = None  # ends the search if two call each other
            operation = find_operation(operation_name)
            for tree in self._subroutine_trees:
                directory = tree / operation_name / name
                if operation and (chosen := self.choose_subroutine(Primitive(operation, name, directory))):
                    self._subroutines[key] = self._plan(chosen, headers.own_namespace(chosen))
                    break
        return self._subroutines[key]

    def _headers(self, plan: Plan) -> dict[str, bytes]:
        api = self.pool.read(plan.implementation.directory / "api.h").content
        return headers.primitive_headers(plan.implementation, api, plan.namespace)

    def _plan(self, implementation: Implementation, namespace: str) -> Plan:
        plan = Plan(implementation, namespace)

        def subroutine_header(name: str) -> bytes | None:
            match = re.fullmatch(r"(crypto_[a-z]+)_([a-z0-9]+)(_publicinputs)?\.h", name)
            if not match or not (callee := self._subroutine(match[1], match[2])):
                return None
            plan.subroutines.append(callee)
            return self._headers(callee)[name]

        own = files_under(implementation.directory)
        generated = self._headers(plan) | {
            f"{implementation.operation.name}.h": headers.operation_header(implementation),
            GLUE: headers.glue(implementation.operation, namespace),
        }
        folder = Folder(self.pool, {**self._supplied, **own, **generated}, subroutine_header)
        plan.sources = {
            name: folder.closure(name) for name in own if "/" not in name and name.endswith(_COMPILED)
        }
        plan.glue = folder.closure(GLUE)
        if peer := implementation.peer:
            plan.compile_flags, plan.link_flags = peer.compile_flags(), peer.link_flags()
            plan.libraries = stamp(peer.installed_files())
        return plan
