"""Checks on a table, a baseline, a log of play and the engine itself."""
