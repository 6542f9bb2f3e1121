"""Checks on the figures that feltmath and others produce."""
