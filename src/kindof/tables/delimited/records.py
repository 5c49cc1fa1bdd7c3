"""Cutting text into rows and cells, while keeping each row's own characters so that it can be written back."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, repeat
from operator import itemgetter
from typing import Any, TextIO

from kindof.core.errors import KindofError
from kindof.tables.cells import is_blank
from kindof.tables.table import Block

BLOCK = 2**18
"""The characters in a block. Small blocks stay in the processor's cache."""
MAX_LINE = 10_000_000
SWALLOWED = 3
"""A quoted cell of CSV is in doubt if it runs over this many lines, each of which looks like a row."""
_NEEDS_QUOTES = re.compile(r'["\r\n]')


@dataclass
class TextBlock(Block):
    cells: list[Sequence[str]] = field(default_factory=list)
    bodies: list[str] = field(default_factory=list)
    """Each row as it was written, without its line end."""
    ends: list[str] = field(default_factory=list)
    even: bool = False
    """Whether every row is known to have as many cells as the header, and no line to be blank."""

    def rows(self) -> Sequence[Sequence[str]]:
        return self.cells

    def texts(self, column: int) -> list[str]:
        if self.even:
            return list(map(str.strip, map(itemgetter(column), self.cells)))
        return [cells[column].strip() if column < len(cells) else "" for cells in self.cells]


@dataclass
class UnquotedBlock(TextBlock):
    """Even rows without a quotation mark. One column can be cut from them without parsing the others."""

    separator: str = ","

    def rows(self) -> Sequence[Sequence[str]]:
        return list(_parsed(self.bodies, self.separator))

    def texts(self, column: int) -> list[str]:
        cut = map(str.split, self.bodies, repeat(self.separator), repeat(column + 1))
        return list(map(str.strip, map(itemgetter(column), cut)))


def _parsed(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def split_lines(text: str) -> list[str]:
    """With their ends. Unlike `str.splitlines`, this ends a line only where CSV does."""
    return io.StringIO(text, newline="").readlines()


def read_line(file: TextIO, name: str) -> str:
    line = file.readline(MAX_LINE)
    if len(line) == MAX_LINE:
        raise KindofError(f"{name} has a line of over {MAX_LINE:,} characters, which is the limit")
    return line


class Records:
    """The rows below a header of `width` cells, or of any width if that is None.

    `start` is text that was already taken from `file`, and begins on the line numbered `line`.
    """

    def __init__(self, file: TextIO, name: str, separator: str, width: int | None, start: str, line: int) -> None:
        self._file, self._name, self._separator, self._width = file, name, separator, width
        self._waiting, self._line = start, line
        self._has_long_cells = False

    def blocks(self) -> Iterator[TextBlock]:
        while text := self._waiting + self._file.read(BLOCK) + read_line(self._file, self._name):
            self._waiting = ""
            if block := self._a_row_to_a_line(text):
                self._line += len(block.lines)
            yield block or self._row_by_row(split_lines(text))

    def _a_row_to_a_line(self, text: str) -> TextBlock | None:
        """All the rows at once, if each is one sound line and all end alike. Most text is so."""
        separator = self._separator
        end = "\r\n" if "\r" in text else "\n"
        *bodies, unended = text.split(end)
        within = "".join(bodies)
        if unended or "\r" in within or "\n" in within:
            return None
        has_blanks = self._width == 1 and not all(map(str.strip, bodies))  # In a list they have the right width.
        lines, ends = range(self._line, self._line + len(bodies)), [end] * len(bodies)
        if '"' not in text and self._width and set(map(str.count, bodies, repeat(separator))) == {self._width - 1}:
            return UnquotedBlock(lines, [], bodies, ends, even=not has_blanks, separator=separator)
        try:
            cells: list[Sequence[str]] = list(map(tuple, _parsed(bodies, separator)))
        except csv.Error:
            return None
        widths = set(map(len, cells))
        if len(cells) != len(bodies) or (self._width and max(widths) > self._width):
            return None
        return TextBlock(lines, cells, bodies, ends, even=widths == {self._width} and not has_blanks)

    def _row_by_row(self, lines: list[str]) -> TextBlock:
        """The rows that begin in `lines`. The last may take more lines from the file."""
        starts: list[int] = []
        block, at, size = TextBlock(starts), 0, len(lines)
        doubted = None
        while at < size:
            for cells, raw in self._rows_from(lines, at):
                if len(raw) > 1 and not self._look_like_rows(raw):
                    self._has_long_cells = True
                elif len(raw) >= SWALLOWED:
                    doubted = doubted or (self._line, len(raw))
                written = "".join(raw)
                body = written.rstrip("\r\n")
                starts.append(self._line)
                block.ends.append(written[len(body) :])
                self._add(block, cells, body)
                self._line += len(raw)
                at += len(raw)
                if at >= size:
                    break
        self._waiting = "".join(lines[at:])
        if doubted and not self._has_long_cells:
            raise KindofError(
                f"{self._name}, line {doubted[0]}: a quotation mark joins {doubted[1]} lines that look like rows into "
                "one cell; remove the mark, or if they are one cell, save the table as xlsx"
            )
        return block

    def _rows_from(self, lines: list[str], start: int) -> Iterator[tuple[list[str], list[str]]]:
        """Each row's cells and lines, up to and including the first row whose quotation marks are mere characters."""
        reader, at = _parsed(self._lines_from(lines, start), self._separator), start
        try:
            for cells in reader:
                raw = lines[at : start + reader.line_num]
                if len(raw) > 1 and self._separator == "\t" and self._width != 1 and self._look_like_rows(raw):
                    break
                yield cells, raw
                at += len(raw)
            else:
                return
        except csv.Error as error:
            if not self._may_be_unquoted(lines[at]):
                raise KindofError(
                    f"{self._name}, line {self._line}: a quotation mark is unclosed or misplaced ({error})"
                ) from None
        yield lines[at].rstrip("\r\n").split(self._separator), [lines[at]]

    def _lines_from(self, lines: list[str], start: int) -> Iterator[str]:
        for at in count(start):
            if at == len(lines):
                if not (line := read_line(self._file, self._name)):
                    return
                lines.append(line)
            yield lines[at]

    def _look_like_rows(self, lines: list[str]) -> bool:
        """Whether these lines would be whole rows if their quotation marks meant nothing."""
        whole = [line.count(self._separator) + 1 == self._width for line in lines if line.strip("\r\n")]
        if self._separator == "\t":  # A cell hardly ever holds a tab, so two such lines are proof enough.
            return whole[0] and any(whole[1:])
        return all(whole)

    def _may_be_unquoted(self, line: str) -> bool:
        """Many programs write TSV with no quoting at all, and people type lists so."""
        return self._separator == "\t" or (self._width == 1 and line.count('"') % 2 == 0)

    def _add(self, block: TextBlock, cells: list[str], body: str) -> None:
        """Add a row to `block`, fitted to the header."""
        width, separator = self._width, self._separator
        if width and len(cells) > width:
            if is_blank(cells[width:]):
                cells, body = cells[:width], body.rsplit(separator, len(cells) - width)[0]
            elif width == 1 and separator == ",":  # In a list, a comma is part of the entry.
                cells, body = [body], quoted(body, separator)
            else:
                raise KindofError(
                    f"{self._name}, line {self._line}: {len(cells)} cells in a table of {width} columns; "
                    f"put quotes around any value with {separator!r} in it"
                )
        elif width == 1 and body.startswith('"') and cells == [body]:
            body = quoted(body, separator)
        block.cells.append(cells)
        block.bodies.append(body)


def quoted(cell: str, separator: str) -> str:
    """A cell as it must be written between separators."""
    if separator in cell or _NEEDS_QUOTES.search(cell):
        return '"' + cell.replace('"', '""') + '"'
    return cell
