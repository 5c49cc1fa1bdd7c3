"""Scoring rankers against a gold standard, and comparing them."""
