"""Reproducing the two papers: the sample, the published figures, and the report."""
