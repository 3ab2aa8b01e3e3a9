"""Where the checkout is. The generator runs from a checkout only."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CPUS = ROOT / "configs" / "cpus"  # FAMILY.toml is a table, and FAMILY/ has the tuned orders.
