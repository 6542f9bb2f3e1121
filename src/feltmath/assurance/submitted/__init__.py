"""Reads tables as other people write them, and works out which of our outcomes each row means."""
