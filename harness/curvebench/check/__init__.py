"""Decides which builds are right, and which are constant-time."""
