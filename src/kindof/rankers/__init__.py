"""Rankers that are fitted: they turn several columns into one score."""
