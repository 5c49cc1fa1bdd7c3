"""Showing users' text on a terminal."""

import sys


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def counted(number: float, noun: str) -> str:
    """A number with a regular noun, as in "1 word" and "1,200 words"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def note(message: str) -> None:
    """Progress and remarks go to standard error, apart from results."""
    print(printable(message), file=sys.stderr)
