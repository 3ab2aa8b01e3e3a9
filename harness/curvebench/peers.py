"""Finds the installed library that a wrapper implementation stands on."""

import os
from dataclasses import dataclass
from pathlib import Path

from curvebench import host
from curvebench.paths import data_directory

BUILT_FOR = "cpu"  # a file beside lib/, if the library suits only the CPU that built it


def installed_peers() -> Path:
    return data_directory() / "peers"


def is_for_another_cpu(prefix: Path) -> bool:
    """Such a library would crash here, or be slower than it should."""
    return host.read_setting(prefix / BUILT_FOR) not in (None, host.cpu_identity())


def _system_directories(kind: str, *variables: str) -> list[Path]:
    named = [part for variable in variables for part in os.environ.get(variable, "").split(":") if part]
    multiarch = f"{os.uname().machine}-linux-gnu"
    usual = [
        f"{prefix}/{kind}{tail}" for prefix in ("/usr/local", "/usr") for tail in ("", f"/{multiarch}", "64")
    ]
    return [Path(directory) for directory in named + usual]


@dataclass(frozen=True)
class Peer:
    name: str
    header: str
    link: tuple[str, ...] = ()
    install: str = ""

    @property
    def prefix(self) -> Path:
        return installed_peers() / self.name

    def _header_path(self) -> Path | None:
        directories = [self.prefix / "include", *_system_directories("include", "CPATH", "C_INCLUDE_PATH")]
        return next((path for directory in directories if (path := directory / self.header).exists()), None)

    def why_missing(self) -> str | None:
        cure = f": {self.install}" if self.install else ""
        if is_for_another_cpu(self.prefix):
            return f"{self.name} was built for another CPU{cure}"
        return None if self._header_path() else f"{self.name} is not installed{cure}"

    def compile_flags(self) -> list[str]:
        return [f"-I{self.prefix}/include"] if self.prefix.is_dir() else []

    def link_flags(self) -> list[str]:
        library = str(self.prefix / "lib")
        search = [f"-L{library}", "-Xlinker", f"-rpath={library}"] if self.prefix.is_dir() else []
        return [*search, *self.link]

    def installed_files(self) -> list[Path]:
        """The header and the libraries: a change to one of them outdates whatever was built on it."""
        directories = [self.prefix / "lib", *_system_directories("lib", "LIBRARY_PATH", "LD_LIBRARY_PATH")]
        names = [
            f"lib{flag[2:]}{kind}" for flag in self.link if flag.startswith("-l") for kind in (".so", ".a")
        ]
        files = [self._header_path(), *(directory / name for directory in directories for name in names)]
        return [path for path in files if path and path.exists()]
