"""Fitting the open answers: the names that people would give each meaning, ancestors or not."""
