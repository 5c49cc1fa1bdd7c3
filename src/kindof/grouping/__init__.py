"""Sorting a list into categories."""
