"""Exact odds for casino table games."""
