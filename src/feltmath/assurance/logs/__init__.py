"""Logs of play: reading them, and testing what they show. `monitor` is the way in."""
