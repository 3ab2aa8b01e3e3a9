"""Reads the tables of this folder."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class PublishedRow:
    """One method. `figures` has one number for each machine of its table, and 0 where the paper has none."""

    label: str
    figures: list[float] = field(default_factory=list)
    against: list[str] = field(default_factory=list)  # The rows that the paper compares it with.
    ours: str = ""  # The implementation that uses the same method.
    metric: str = "cycles"
    less: str = ""  # Another implementation, if our figure is the difference of two.
    threads: int = 1
    operations: dict[str, float] = field(default_factory=dict)  # The paper's count, by unit.
    modelled: dict[str, float] = field(default_factory=dict)  # Ours, where it comes from the model.
    note: str = ""


@dataclass(frozen=True)
class PublishedTable:
    """`weights` says what each unit of an operation count is worth when two counts are compared."""

    paper: str
    caption: str
    machines: list[str]
    rows: list[PublishedRow]
    unit: str = "cycles"
    weights: dict[str, float] = field(default_factory=dict)


def published_tables() -> list[PublishedTable]:
    """In the order of their file names."""
    files = (
        tomllib.loads(path.read_text(encoding="utf-8"))
        for path in sorted(Path(__file__).parent.glob("*.toml"))
    )
    return [
        PublishedTable(
            **table | {"paper": file["paper"], "rows": [PublishedRow(**row) for row in table["rows"]]}
        )
        for file in files
        for table in file["tables"]
    ]
