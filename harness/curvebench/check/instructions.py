"""Which differences between two runs of an x86-64 instruction can show in its timing."""

from dataclasses import dataclass

from iced_x86 import (
    Code,
    Decoder,
    Instruction,
    InstructionInfoFactory,
    Mnemonic,
    OpAccess,
    OpKind,
    Register_,
    RegisterExt,
)

from curvebench.build import elf

_DIVISIONS = {Mnemonic.DIV, Mnemonic.IDIV}
_FLOATING_DIVISIONS = {
    value for name, value in vars(Mnemonic).items() if name.lstrip("VFI").startswith(("DIV", "SQRT"))
} - _DIVISIONS
# They move a cache line, but count as no memory access for iced-x86 or for Valgrind.
_CACHE_HINTS = {
    value
    for name, value in vars(Mnemonic).items()
    if name.startswith(("PREFETCH", "CLFLUSH", "CLWB", "CLDEMOTE"))
}
_BIT_TESTS = {Mnemonic.BT, Mnemonic.BTC, Mnemonic.BTR, Mnemonic.BTS}
_BYTE_DIVISIONS = {Code.DIV_RM8, Code.IDIV_RM8}
_RAX, _RDX = 0b001, 0b100
_FACTORY = InstructionInfoFactory()


@dataclass(frozen=True)
class Site:
    """What native/trace.c saw at one instruction. A mask has a bit for each register that ever differed."""

    address: int
    instruction: Instruction
    before: int
    before_low_half: int
    after: int
    branched: int
    parted: int  # the calls had made different values public

    @classmethod
    def parse(cls, word: str) -> "Site":
        address, code, *numbers = word.split(":")
        return cls(
            int(address, 16), Decoder(64, bytes.fromhex(code)).decode(), *(int(x, 16) for x in numbers)
        )

    def _differed(self, register: Register_) -> bool:
        if not RegisterExt.is_gpr(register):
            return False
        mask = self.before if RegisterExt.is_gpr64(register) else self.before_low_half
        return bool(mask >> RegisterExt.number(RegisterExt.full_register(register)) & 1)

    def _divides_secret(self) -> bool:
        """The dividend, and a divisor in memory, show in the quotient or the remainder."""
        instruction = self.instruction
        divisor_differed = instruction.op0_kind == OpKind.REGISTER and self._differed(
            instruction.op0_register
        )
        results = _RAX if instruction.code in _BYTE_DIVISIONS else _RAX | _RDX
        return divisor_differed or bool(self.after & results)

    def _address_registers(self) -> list[Register_]:
        instruction = self.instruction
        if instruction.mnemonic in _CACHE_HINTS:
            return [instruction.memory_base, instruction.memory_index]
        uses = [
            use for use in _FACTORY.info(instruction).used_memory() if use.access != OpAccess.NO_MEM_ACCESS
        ]
        registers = [register for use in uses for register in (use.base, use.index)]
        if uses and instruction.mnemonic in _BIT_TESTS and instruction.op1_kind == OpKind.REGISTER:
            registers.append(instruction.op1_register)  # the bit's number may reach beyond the operand
        return registers

    def leak(self) -> str | None:
        """What depended on the secret, if anything that takes time did."""
        if self.branched:
            return "a branch"
        if self.instruction.mnemonic in _DIVISIONS and self._divides_secret():
            return "a division"
        return "an address" if self.before and any(map(self._differed, self._address_registers())) else None

    def blind_spot(self) -> str | None:
        """Vector registers are not compared."""
        if self.instruction.is_invalid:
            return "an unknown instruction"
        if self.instruction.is_vsib:
            return "a gather or scatter"
        return "a floating-point division" if self.instruction.mnemonic in _FLOATING_DIVISIONS else None


def unwatched_by_valgrind(image: bytes) -> list[int]:
    """Where a program has an integer division or a cache hint."""
    wanted = _DIVISIONS | _CACHE_HINTS
    code = (section for section in elf.loaded_sections(image) if section.is_code)
    decoders = (Decoder(64, section.content(image), ip=section.address) for section in code)
    return [found.ip for decoder in decoders for found in decoder if found.mnemonic in wanted]
