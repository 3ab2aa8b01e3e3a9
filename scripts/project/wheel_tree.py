"""The build hook that puts the built-in tree into the wheel, each link replaced by a copy of its file."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuiltInTree(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # the checkout is the tree
            return
        root = Path(self.root)
        for folder in [*root.glob("crypto_*/"), root / "configs"]:
            for path in folder.rglob("*"):
                if not path.is_dir():
                    build_data["force_include"][str(path)] = f"curvebench/tree/{path.relative_to(root)}"
