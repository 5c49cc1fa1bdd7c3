"""Sorting texts into the user's own categories."""
