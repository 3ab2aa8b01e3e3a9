"""The papers' published figures, one TOML file for each table, and ours beside them."""
