"""Compares revisions of a tree side by side. docs/regressions.md explains the method."""
