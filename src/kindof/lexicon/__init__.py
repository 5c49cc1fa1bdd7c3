"""Wordnets: reading them, compiling them, and finding a noun in one."""
