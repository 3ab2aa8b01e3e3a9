"""Register allocation for straight-line code: evict the value whose next use is furthest away.

The moves that it inserts never touch the flags, so they may fall inside a carry chain.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, replace

from curvebench_scripts.machine.code import (
    REGISTER_BYTES,
    Function,
    Instruction,
    Memory,
    Operand,
    Register,
    RegisterKind,
)

ARGUMENT_REGISTERS = ("%rdi", "%rsi", "%rdx", "%rcx", "%r8", "%r9")
CALLEE_SAVED = ("%rbx", "%rbp", "%r12", "%r13", "%r14", "%r15")
_GENERAL = ("%rax", "%rcx", "%rsi", "%rdi", "%r8", "%r9", "%r10", "%r11", *CALLEE_SAVED)  # rdx serves mulx.
_VECTOR = tuple(f"%ymm{n}" for n in range(16))
_MOVE: dict[RegisterKind, str] = {"gpr": "mov", "xmm": "vmovdqu", "ymm": "vmovdqu"}
CONSTANTS_LABEL = ".Lconstants"


@dataclass
class Allocation:
    """A function's body as text, with the registers that it touches and the stack that it needs."""

    lines: list[str]
    used: set[str]
    frame_bytes: int


class _Allocator:
    def __init__(self, function: Function) -> None:
        self.lines: list[str] = []
        self.used: set[str] = set()
        self.frame_bytes = 0
        self.free_slots: dict[RegisterKind, list[Memory]] = defaultdict(list)
        self.uses: dict[Register, deque[int]] = defaultdict(deque)
        for position, instruction in enumerate(function.body):
            for value in instruction.reads:
                self.uses[value].append(position)
        self.position = 0
        self.held: dict[Register, str] = {}
        self.homes = {value: value.home for value in self.uses if value.home}
        self.in_rdx: Operand | None = None
        self.free: dict[RegisterKind, list[str]] = {"gpr": list(_GENERAL), "ymm": list(_VECTOR)}
        self.free["xmm"] = [name.replace("y", "x") for name in _VECTOR]
        self.pointers: dict[int, str] = {}
        self.saved_arguments: dict[int, Memory] = {}
        self.loop_registers: list[str] = []
        self.turns = Memory(function.argument_count - 1, 0)
        self._receive_arguments(function)

    def _emit(self, opcode: str, *operands: str) -> None:
        self.lines.append(f"{opcode} {','.join(operands)}")

    def _receive_arguments(self, function: Function) -> None:
        for position, name in enumerate(ARGUMENT_REGISTERS[: function.argument_count]):
            if position in function.by_value:
                self.saved_arguments[position] = self._new_slot("gpr")
                self._emit("mov", name, self._address(self.saved_arguments[position]))
                continue
            self.pointers[position] = "%rax" if name == "%rdx" else name
            self.free["gpr"].remove(self.pointers[position])
            if name == "%rdx":
                self._emit("mov", name, "%rax")

    def _new_slot(self, kind: RegisterKind) -> Memory:
        if self.free_slots[kind]:
            return self.free_slots[kind].pop()
        size = REGISTER_BYTES[kind]
        self.frame_bytes += -self.frame_bytes % size + size
        return Memory("stack", self.frame_bytes - size)

    def _address(self, memory: Memory) -> str:
        if memory.base == "constants":
            return f"{CONSTANTS_LABEL}+{memory.offset}(%rip)"
        if memory.base == "stack":
            return f"{memory.offset or ''}(%rsp)"
        if memory.base in self.saved_arguments:
            return self._address(self.saved_arguments[memory.base])
        return f"{memory.offset or ''}({self.pointers[memory.base]})"

    def _locate(self, operand: Operand) -> str:
        if isinstance(operand, int):
            return f"${operand}"
        return self.held.get(operand) or self._address(self.homes[operand])

    def _eviction_merit(self, value: Register) -> int:
        distance = self.uses[value][0] - self.position
        return 2 * distance if value in self.homes else distance  # A value with a home costs no store.

    def _take(self, kind: RegisterKind, keep: list[Register]) -> str:
        if not self.free[kind]:
            candidates = (value for value in self.held if value.kind == kind and value not in keep)
            victim = max(candidates, key=self._eviction_merit)
            if victim not in self.homes:
                self.homes[victim] = self._new_slot(kind)
                self._emit(_MOVE[kind], self.held[victim], self._address(self.homes[victim]))
            return self.held.pop(victim)
        name = self.free[kind].pop(0)
        self.used.add(name)
        return name

    def _load(self, value: Register, keep: list[Register]) -> None:
        if value not in self.held:
            name = self._take(value.kind, keep)
            self._emit(_MOVE[value.kind], self._locate(value), name)
            self.held[value] = name

    def _release_if_dead(self, value: Register) -> None:
        if self.uses[value]:
            return
        if value in self.held:
            self.free[value.kind].insert(0, self.held.pop(value))
        home = self.homes.pop(value, None)
        if home and home.base == "stack":
            self.free_slots[value.kind].append(home)

    def _dies(self, operand: Operand) -> bool:
        return isinstance(operand, Register) and self.uses[operand][-1] == self.position

    def _best_order(self, instruction: Instruction) -> list[Operand]:
        sources = list(instruction.sources)
        if instruction.commutes:
            other, last = sources[-2:]
            if instruction.tied:
                swap = (
                    other in self.held and self._dies(other) and not (last in self.held and self._dies(last))
                )
                swap = swap and isinstance(last, Register)
            else:
                swap = other in self.held and last not in self.held
            if swap:
                sources[-2:] = last, other
        return sources

    def _fused_form(self, instruction: Instruction) -> Instruction:
        """Overwrite a source that dies here, or else one that has to be loaded anyway."""
        a, b, addend = instruction.sources

        def merit(source: Operand) -> tuple[bool, bool, bool]:
            in_register = source in self.held
            return in_register and self._dies(source), not in_register, self._dies(source)

        a, b = sorted((a, b), key=merit)
        if merit(addend) >= merit(b):
            form, sources = "231", (b, a, addend) if a in self.held else (a, b, addend)
        elif a in self.held:
            form, sources = "213", (addend, a, b)
        else:
            form, sources = "132", (a, addend, b)
        return replace(
            instruction, opcode=f"{instruction.opcode}{form}pd", sources=sources, tied=True, from_memory=0
        )

    def _move_all(self, sources: dict[str, str]) -> None:
        """Fill each vector register from its source, as if at once. The other registers are free."""
        spare = next(name for name in _VECTOR if name not in sources)
        pending = {target: source for target, source in sources.items() if target != source}
        while pending:
            target = next((name for name in pending if name not in pending.values()), spare)
            if target == spare:  # Only cycles are left.
                pending[spare] = moved = next(iter(pending))
                pending |= {name: spare for name in pending if pending[name] == moved and name != spare}
            self._emit(_MOVE["ymm"], pending.pop(target), target)

    def place_loop_edge(self, instruction: Instruction) -> None:
        """Bring the values that pass from turn to turn into the registers that they keep."""
        is_start = instruction.opcode == "loop"
        if is_start:
            self.loop_registers = list(_VECTOR[: len(instruction.targets)])
            self.used.update(self.loop_registers)
        self._move_all(dict(zip(self.loop_registers, map(self._locate, instruction.sources), strict=True)))
        self.lines += [".p2align 6", "1:"] if is_start else [f"decq {self._address(self.turns)}", "jnz 1b"]
        values = instruction.targets if is_start else instruction.reads
        self.held = dict(zip(values, self.loop_registers, strict=True))
        self.free["ymm"] = [name for name in _VECTOR if name not in self.loop_registers]
        for value in instruction.reads:
            self.uses[value].popleft()
        for value in (*instruction.reads, *instruction.targets):
            self._release_if_dead(value)
        self.position += 1

    def _overwritable_copy(self, operand: Operand, kind: RegisterKind, keep: list[Register]) -> str:
        """A register that holds the operand, and that the instruction may destroy."""
        if isinstance(operand, Register) and operand in self.held:
            can_reload = operand in self.homes and not self.free[kind]
            if self._dies(operand) or can_reload:
                return self.held.pop(operand)
        source = self._locate(operand)
        name = self._take(kind, keep)
        self._emit(_MOVE[kind], source, name)
        return name

    def _rescue_before_store(self, destination: Memory, size: int, keep: list[Register]) -> None:
        """Take out of harm's way each live input that the store may overwrite."""
        for value, home in list(self.homes.items()):
            overlaps = -REGISTER_BYTES[value.kind] < home.offset - destination.offset < size
            needed_later = not self._dies(value)
            if isinstance(home.base, int) and home.region == destination.region and overlaps and needed_later:
                self._load(value, keep)
                del self.homes[value]

    def place(self, instruction: Instruction) -> None:
        """Emit the instruction, after the moves that it needs."""
        if instruction.comment:
            self.lines.append(f"// {instruction.comment}")
        if instruction.in_rdx is not None and instruction.in_rdx != self.in_rdx:
            self._emit("mov", self._locate(instruction.in_rdx), "%rdx")
            self.in_rdx = instruction.in_rdx
        for value in instruction.preloads:
            self._load(value, instruction.reads)
        if instruction.fused:
            instruction = self._fused_form(instruction)
        sources = self._best_order(instruction)
        keep = [source for source in sources if isinstance(source, Register)]
        overwritten = sources.pop() if instruction.tied else None
        for position, source in enumerate(sources):
            if isinstance(source, Register) and position != instruction.from_memory:
                self._load(source, keep)
        if instruction.store:
            self._rescue_before_store(instruction.store, REGISTER_BYTES[keep[-1].kind], keep)
        operands = [self._locate(source) for source in sources]
        names = []
        if overwritten is not None:
            names.append(self._overwritable_copy(overwritten, instruction.targets[0].kind, keep))
        for value in instruction.reads:
            self.uses[value].popleft()
        # Evicting a source here is safe, but a slot that is about to be read must not be reused yet.
        for value in instruction.reads:
            if not self.uses[value] and value in self.held:
                self.free[value.kind].insert(0, self.held.pop(value))
        names += [self._take(target.kind, []) for target in instruction.targets[len(names) :]]
        self._write(instruction, operands, names)
        self.held.update(zip(instruction.targets, names, strict=True))
        for value in (*instruction.reads, *instruction.targets):
            self._release_if_dead(value)
        self.position += 1

    def _write(self, instruction: Instruction, operands: list[str], names: list[str]) -> None:
        if instruction.store:
            self._emit(instruction.opcode, *operands, self._address(instruction.store))
        elif instruction.opcode == "clear":
            self._emit("xor", *names, *names)
        else:
            self._emit(instruction.opcode, *operands, *names)


def allocate(function: Function) -> Allocation:
    """Give every value a register or a stack slot. The opcode `clear` zeroes its target, CF and OF."""
    allocator = _Allocator(function)
    for instruction in function.body:
        if instruction.opcode in {"loop", "repeat"}:
            allocator.place_loop_edge(instruction)
        else:
            allocator.place(instruction)
    return Allocation(allocator.lines, allocator.used, allocator.frame_bytes)
