"""The paper’s naming study, run in a browser."""
