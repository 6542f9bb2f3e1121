"""Typed faces of the kernels: cards in, integer counts out."""
