"""Vector kernels whose schedules `python -m curvebench_scripts.tune` chooses by timing."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from curvebench_scripts.machine.assembly import assembly_file
from curvebench_scripts.machine.code import Constants, Function
from curvebench_scripts.machine.interleave import Tuning
from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.backends import TUNED_FOR


@dataclass(frozen=True)
class TunedBackend(ABC):
    """One assembly file of a variant."""

    name: str

    @property
    @abstractmethod
    def kernel_names(self) -> list[str]:
        """The functions of the file."""

    @abstractmethod
    def compile(self, kernel_name: str, constants: Constants, tuning: Tuning) -> Function:
        """One of them, scheduled."""

    @property
    def tunings_path(self) -> Path:
        """Where `tune` keeps the scheduler's weights."""
        return ROOT / "configs" / "cpus" / TUNED_FOR / f"{self.name}.json"

    def tunings(self) -> dict[str, Tuning]:
        """By the name of the kernel. One that was never tuned gets the defaults."""
        path = self.tunings_path
        table = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        return {name: Tuning(**table.get(name, {})) for name in self.kernel_names}

    def assembly(self) -> str:
        """The text of the file."""
        constants = Constants()
        functions = [self.compile(name, constants, tuning) for name, tuning in self.tunings().items()]
        return assembly_file(functions, constants)
