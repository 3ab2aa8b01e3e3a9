"""The group formulas, each written once over an abstract field."""
