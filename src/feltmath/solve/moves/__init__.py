"""Solves the wagers on which the player chooses cards."""
