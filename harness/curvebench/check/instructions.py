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

    def leak(self) -> str | None:
        """What depended on the secret, if anything that takes time did."""
        if self.branched:
            return "a branch"
        if self.instruction.mnemonic in _DIVISIONS and self._divides_secret():
            return "a division"
        accesses = (
            use
            for use in _FACTORY.info(self.instruction).used_memory()
            if use.access != OpAccess.NO_MEM_ACCESS
        )
        if self.before and any(self._differed(use.base) or self._differed(use.index) for use in accesses):
            return "an address"
        return None

    def blind_spot(self) -> str | None:
        """Vector registers are not compared."""
        if self.instruction.is_invalid:
            return "an unknown instruction"
        if self.instruction.is_vsib:
            return "a gather or scatter"
        return "a floating-point division" if self.instruction.mnemonic in _FLOATING_DIVISIONS else None


def division_addresses(image: bytes) -> list[int]:
    """Where a program has an integer division."""
    code = (section for section in elf.loaded_sections(image) if section.is_code)
    decoders = (Decoder(64, section.content(image), ip=section.address) for section in code)
    return [found.ip for decoder in decoders for found in decoder if found.mnemonic in _DIVISIONS]
