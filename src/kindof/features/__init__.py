"""Extractors: functions that add a column to the table of pairs."""
