"""Instant answers. The path from a word to its answer loads neither numpy nor pandas."""
