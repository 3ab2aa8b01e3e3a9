"""Collects the vector instructions of one function."""

from collections.abc import Sequence

from curvebench_scripts.machine.code import Constants, Instruction, Operand, Register, RegisterKind


class Builder:
    """Each distinct computation is emitted once, and only those that a result needs are kept."""

    def __init__(self, constants: Constants, kind: RegisterKind = "ymm") -> None:
        self.constants, self.kind = constants, kind
        self.body: list[Instruction] = []
        self._results: dict[tuple[Operand | str, ...], Register] = {}

    def _append(self, instruction: Instruction) -> Register:
        key = (instruction.opcode, *instruction.sources)
        if key not in self._results:
            self._results[key] = instruction.targets[0]
            self.body.append(instruction)
        return self._results[key]

    def emit(
        self, opcode: str, *sources: Operand, commutes: bool = False, from_memory: int | None = None
    ) -> Register:
        """Sources are in AT&T order. Unless told otherwise, the first register may be read from memory."""
        if from_memory is None and opcode not in {"vpsllq", "vpsrlq"}:
            from_memory = int(isinstance(sources[0], int))
        target = (Register(self.kind),)
        return self._append(Instruction(opcode, sources, target, commutes=commutes, from_memory=from_memory))

    def describe(self, start: int, comment: str) -> None:
        """Comment on the code that was emitted since `body` had this length."""
        if start < len(self.body):
            self.body[start].comment = comment

    def needed_for(self, results: Sequence[Register]) -> list[Instruction]:
        """The instructions that the results depend on."""
        needed, live = set(results), []
        for instruction in reversed(self.body):
            if instruction.targets[0] in needed:
                needed.update(instruction.reads)
                live.append(instruction)
        return live[::-1]
