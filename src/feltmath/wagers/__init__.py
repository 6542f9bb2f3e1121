"""Counts, a paytable and a strategy become a return table, in exact fractions."""
