"""Reads and checks rule files. Knows nothing of counting."""
