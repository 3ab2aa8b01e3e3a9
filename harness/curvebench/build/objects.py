"""One source file, compiled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from curvebench.build.compilers import Compiler
from curvebench.build.sources import Source
from curvebench.cache import Cache, digest
from curvebench.processes import run_tool


@dataclass(frozen=True, eq=False)
class Unit:
    name: str
    files: dict[str, Source]  # the source, and all that it may include
    compiler: Compiler
    flags: tuple[str, ...] = ()
    outside: str = ""  # a key for what it includes from outside `files`

    @cached_property
    def command(self) -> list[str]:
        command = self.compiler.command
        if self.name.endswith((".s", ".S")) and not any(
            file.sees_optimisation for file in self.files.values()
        ):
            command = [word for word in command if not word.startswith("-O")]  # one object for every level
        return [*command, *self.flags, "-I.", "-c", f"./{self.name}" if self.name[0] in "-@" else self.name]

    @cached_property
    def key(self) -> str:
        files = sorted((name, file.digest) for name, file in self.files.items())
        return digest("object", self.compiler.identity, self.command, files, self.outside)

    def compile(self, cache: Cache) -> Path:
        """The object file. Raises ToolError."""

        def make(directory: Path) -> Path:
            for name, file in self.files.items():
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                (directory / name).write_bytes(file.content)
            has_paths = any(flag.startswith("-g") for flag in self.command)
            paths = [f"-fdebug-prefix-map={directory}=."] if has_paths else []
            run_tool([*self.command, *paths, "-o", ".object"], directory)
            return directory / ".object"

        return cache.file(self.key, ".o", make)


def link_program(
    command: Sequence[str],
    objects: Sequence[Path],
    members: Sequence[Unit],
    flags: Sequence[str],
    cache: Cache,
    directory: Path,
) -> Path:
    """As in SUPERCOP, the members go through an archive, so one that nothing refers to is left out."""
    names = [f"{n}-{Path(unit.name).stem}.o" for n, unit in enumerate(members)]
    for name, unit in zip(names, members, strict=True):
        (directory / name).symlink_to(unit.compile(cache))
    run_tool(["ar", "rcs", "objects.a", *names], directory)
    run_tool([*command, *objects, "objects.a", *flags, "-o", "program"], directory)
    return directory / "program"
