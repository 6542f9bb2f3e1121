"""Pai Gow: the ways to set seven cards, a house way's choice among them, and how each fares against the dealer."""
