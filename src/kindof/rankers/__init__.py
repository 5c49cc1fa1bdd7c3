"""Rankers: whatever orders candidates. `base` has the interface, and `registry` finds them by name."""
