"""What to build with and how long to measure. configs/quick.toml gives the defaults."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_type_hints

from curvebench.errors import UserError
from curvebench.paths import builtin_tree
from curvebench.userfiles import read_toml

LONGEST_MESSAGE = 1 << 20
_LIMITS = {"timeout": 10**6, "memory_mib": 1 << 24, "precision_percent": 100, "budget_seconds": 10**6}


@dataclass(frozen=True)
class Config:
    """Plain data, so that `Config(**asdict(config))` survives a trip through JSON."""

    compilers: list[str]
    patterns: list[str]
    exclude: list[str]
    yardstick: str
    constant_time: bool
    timeout: float
    memory_mib: int
    message_bytes: list[int]
    precision_percent: float
    budget_seconds: float


def _locate(name: str | Path) -> Path:
    configs = builtin_tree() / "configs"
    for path in (Path(name), configs / f"{name}.toml"):
        if path.exists() and not path.is_dir():
            return path
    raise UserError(
        f"There is no config {name}. Give a file, or the name of one in {configs}, such as quick."
    )


def load_config(name: str | Path | None = None) -> Config:
    """The defaults, overridden by a file or by the built-in config of that name."""
    schema = get_type_hints(Config)
    path = builtin_tree() / "configs" / "quick.toml"
    values = read_toml(path, schema)
    if name is not None:
        path = _locate(name)
        values |= read_toml(path, schema)
    for key, limit in _LIMITS.items():
        if not 0 < values[key] <= limit:
            raise UserError(f"{path}: {key} must be above 0 and at most {limit}.")
    if not values["compilers"]:
        raise UserError(f"{path}: compilers must hold at least one line.")
    if not values["message_bytes"] or not all(0 <= n <= LONGEST_MESSAGE for n in values["message_bytes"]):
        raise UserError(f"{path}: message_bytes must hold lengths from 0 to {LONGEST_MESSAGE}.")
    if values["yardstick"] and values["yardstick"].count("/") < 2:
        raise UserError(f"{path}: yardstick must be a whole path, OPERATION/PRIMITIVE/IMPLEMENTATION.")
    return Config(**values)
