"""Chooses which of a tree's implementations of a subroutine is called: the fastest of those that agree."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from curvebench.build.compilers import Compiler, subroutine_compiler
from curvebench.build.objects import link_program
from curvebench.build.plan import Plan
from curvebench.cache import Cache, digest
from curvebench.processes import ToolError, Workers, run_tool

_TURNS = 3


class Auditions:
    def __init__(self, fallback: Compiler, cache: Cache, workers: Workers) -> None:
        self._fallback = fallback
        self._cache = cache
        self._workers = workers

    def __call__(self, candidates: Sequence[Plan]) -> Plan | None:
        """The choice is cached, so that figures on a host stay comparable until a candidate changes."""
        compiler = subroutine_compiler(self._fallback, self._cache)
        for plan in candidates:
            plan.fixed_compiler = compiler
        units = {plan.implementation.name: plan.all_units(compiler) for plan in candidates}
        key = digest("audition", [(name, [unit.key for unit in own]) for name, own in units.items()])
        if not (winner := self._cache.recall(key)) and (winner := self._hold(candidates, compiler)):
            self._cache.remember(key, winner)
        return next((plan for plan in candidates if plan.implementation.name == winner), None)

    def _program(self, plan: Plan, compiler: Compiler) -> Path:
        main, *members = units = plan.all_units(compiler)
        flags = [*plan.all_link_flags(), "-lm"]

        def link(directory: Path) -> Path:
            return link_program(
                compiler.command, [main.compile(self._cache)], members, flags, self._cache, directory
            )

        return self._cache.file(digest("auditioner", [unit.key for unit in units], flags), "", link)

    def _hold(self, candidates: Sequence[Plan], compiler: Compiler) -> str | None:
        programs: dict[str, Path] = {}

        def build(plan: Plan) -> None:
            with suppress(ToolError):
                programs[plan.implementation.name] = self._program(plan, compiler)

        primitive = candidates[0].implementation.primitive
        self._workers.each(f"Choosing {primitive.path}", build, candidates)
        answers: dict[str, str] = {}
        times: dict[str, int] = {}
        for _ in range(_TURNS):
            for name in sorted(programs):
                try:
                    answers[name], time = run_tool([programs[name]]).split()
                    times[name] = min(int(time), times.get(name, int(time)))
                except (ToolError, ValueError):  # it crashed, or printed something of its own
                    del programs[name]
        votes = Counter(answers[name] for name in programs)
        right = max(votes, key=lambda answer: (votes[answer], answer == answers.get("ref")), default=None)
        return min((name for name in programs if answers[name] == right), key=times.__getitem__, default=None)
