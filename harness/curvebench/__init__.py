"""Compiles, validates, cycle-counts and tabulates eBACS implementations."""
