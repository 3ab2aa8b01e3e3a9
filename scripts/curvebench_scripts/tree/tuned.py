"""Vector kernels whose schedules `make tune` chooses by timing, and the directories of each CPU family."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from curvebench_scripts.machine.assembly import assembly_file
from curvebench_scripts.machine.code import Constants, Function
from curvebench_scripts.machine.cpu import DEFAULT_FAMILY
from curvebench_scripts.machine.interleave import Tuning, digest_of
from curvebench_scripts.paths import CPUS
from curvebench_scripts.tree.sources import Files, Sources, c_source


@dataclass(frozen=True)
class TunedBackend(ABC):
    """One assembly file of a variant."""

    name: str

    @property
    @abstractmethod
    def kernel_names(self) -> list[str]:
        """The functions of the file."""

    @property
    @abstractmethod
    def features(self) -> frozenset[str]:
        """What a CPU needs to run an implementation that has the file."""

    @abstractmethod
    def compile(self, kernel_name: str, constants: Constants, tuning: Tuning) -> Function:
        """One of them, scheduled."""

    @abstractmethod
    def heading(self, family: str) -> list[str]:
        """The comment at the top of the file."""

    def _path(self, family: str) -> Path:
        return CPUS / family / f"{self.name}.json"

    def _stored(self, family: str) -> dict[str, Any]:
        path = self._path(family)
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    def tunings(self, family: str = DEFAULT_FAMILY) -> dict[str, Tuning]:
        """By the name of the kernel. That of a kernel that was never tuned is empty."""
        rows = self._stored(family).items()
        stored = {name: Tuning(row["digest"], tuple(row["steps"])) for name, row in rows}
        return {name: stored.get(name, Tuning()) for name in self.kernel_names}

    def fits(self, kernel_name: str, tuning: Tuning) -> bool:
        """False for an empty order, and for one that was tuned before the formula changed."""
        if not tuning.digest:
            return False
        movable = (i for i in self.compile(kernel_name, Constants(), tuning).body if i.step >= 0)
        return tuning.digest == digest_of(sorted(movable, key=lambda instruction: instruction.step))

    def store(self, kernel_name: str, tuning: Tuning, family: str = DEFAULT_FAMILY) -> None:
        """Keep an order, or drop it for an empty one. An interruption leaves the file whole."""
        path, table = self._path(family), self._stored(family) | {kernel_name: asdict(tuning)}
        rows = [
            f'"{name}": {json.dumps(table[name], separators=(",", ":"))}'
            for name in self.kernel_names
            if name in table and table[name]["digest"]
        ]
        if not rows:
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
        draft.replace(path)

    def assembly(self, own: dict[str, Tuning] | None = None) -> str:
        """The functions, in the default orders unless they have their `own`."""
        constants, tunings = Constants(), self.tunings() | (own or {})
        return assembly_file([self.compile(name, constants, t) for name, t in tunings.items()], constants)

    def assembly_source(self, name: str) -> Sources:
        """The file, which `with_family_directories` can schedule anew."""

        def text(family: str, own: dict[str, Tuning]) -> str:
            return str(c_source(name, [*self.heading(family), self.assembly(own)]).files[name])

        return Sources({name: _TunedText(self, text)})


class _TunedText(str):  # noqa: SLOT000 (a str cannot have slots that hold anything)
    """The text of an assembly file in the default orders. It knows its text for other CPU families."""

    backend: TunedBackend
    text: Callable[[str, dict[str, Tuning]], str]

    def __new__(cls, backend: TunedBackend, text: Callable[[str, dict[str, Tuning]], str]) -> Self:
        self = super().__new__(cls, text(DEFAULT_FAMILY, {}))
        self.backend, self.text = backend, text
        return self

    @cached_property
    def by_family(self) -> dict[str, str]:
        """For each family that has an order which fits one of the kernels."""
        texts, backend = {}, self.backend
        stored = {path.parent.name for path in CPUS.glob(f"*/{backend.name}.json")}
        for family in sorted(stored - {DEFAULT_FAMILY}):
            if own := {name: t for name, t in backend.tunings(family).items() if backend.fits(name, t)}:
                texts[family] = self.text(family, own)
        return texts


def with_family_directories(files: Files) -> Files:
    """The files, then a copy NAME-FAMILY of each `amd64-` directory in which that family has its own orders."""
    directories: dict[str, Files] = defaultdict(dict)
    rescheduled: dict[tuple[str, str], Files] = defaultdict(dict)
    for path, content in files.items():
        directory, _, name = path.rpartition("/")
        directories[directory][name] = content
        if isinstance(content, _TunedText) and Path(directory).name.startswith("amd64-"):
            for family, text in content.by_family.items():
                rescheduled[directory, family][name] = text
    copies = {
        f"{directory}-{family}/{name}": content
        for (directory, family), changed in rescheduled.items()
        for name, content in (directories[directory] | changed).items()
    }
    # Plain strings, which can go to another process.
    return {path: str(text) if isinstance(text, str) else text for path, text in (files | copies).items()}
