"""Counts core cycles. docs/measuring.md explains the method."""
