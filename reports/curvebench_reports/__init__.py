"""Rows of results, as tables and plots."""
