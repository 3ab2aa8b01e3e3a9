"""Vector kernels whose schedules `python -m curvebench_scripts.tune` chooses by timing."""

import json
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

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
    def _path(self) -> Path:
        return ROOT / "configs" / "cpus" / TUNED_FOR / f"{self.name}.json"

    def _stored(self) -> dict[str, Any]:
        return json.loads(self._path.read_text(encoding="utf-8")) if self._path.exists() else {}

    def tunings(self) -> dict[str, Tuning]:
        """By the name of the kernel. That of a kernel that was never tuned is empty."""
        stored = {name: Tuning(row["digest"], tuple(row["steps"])) for name, row in self._stored().items()}
        return {name: stored.get(name, Tuning()) for name in self.kernel_names}

    def store(self, kernel_name: str, tuning: Tuning) -> None:
        """Keep an order for later generations."""
        table = self._stored() | {kernel_name: asdict(tuning)}
        rows = (
            f'"{name}": {json.dumps(table[name], separators=(",", ":"))}'
            for name in self.kernel_names
            if name in table
        )
        self._path.parent.mkdir(exist_ok=True)
        self._path.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")

    def assembly(self) -> str:
        """The text of the file."""
        constants = Constants()
        functions = [self.compile(name, constants, tuning) for name, tuning in self.tunings().items()]
        return assembly_file(functions, constants)
