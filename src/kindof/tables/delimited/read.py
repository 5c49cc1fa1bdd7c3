"""Opening a text table: its encoding, its separator and its header."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kindof.core.decoding import MARK, declared_encoding, decoding
from kindof.core.errors import KindofError
from kindof.core.files import STANDARD
from kindof.tables import formats
from kindof.tables.cells import decimal_mark
from kindof.tables.delimited.records import MAX_LINE, Records, read_line
from kindof.tables.header import HEADER_WITHIN, extent, filled, header_at, no_header
from kindof.tables.table import FIRST_ROWS, Block, Request, Row, Table, numbered_names

# A comma comes last because it is the likeliest to be part of a cell, as in "dog;4,5".
_SEPARATORS = "\t;|,"
_DIRECTIVE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\r?\n?', re.IGNORECASE)
"""Excel's way of naming the separator, on a line of its own."""
_JSON = re.compile(r'\s*(\[\s*)?(\{\s*"[^"]*"\s*:|\[\s*")')


@dataclass(kw_only=True)
class TextTable(Table):
    separator: str
    encoding: str
    mark: str
    """The byte order mark, if the file began with one."""
    top: str
    """Everything down to the end of the header, as it was written."""

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark, by the first rows. None if they have no fraction, and either mark is likely."""
        if self.separator == ",":
            return "."
        rows = chain.from_iterable(block.rows() for block in self._ahead(FIRST_ROWS))
        usual = None if self.separator == ";" else "."
        return decimal_mark(chain.from_iterable(islice(rows, FIRST_ROWS))) or usual


def open_text(request: Request, stack: ExitStack) -> TextTable:
    name = request.name
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    file = _open(name, request.encoding, stack)
    with _reading(name, file.encoding):
        start = list(islice(iter(lambda: read_line(file, name), ""), HEADER_WITHIN))
    mark = MARK if start and start[0].startswith(MARK) else ""
    if mark:
        start[0] = start[0].removeprefix(MARK)
    _require_a_table("".join(start), name, file.encoding)

    separator = _separator(start, request)
    rows = _leniently(start, separator)
    at = header_at(rows, request.required)
    if at is None:
        raise no_header(name, rows, request.required)
    if request.header:
        names, above = rows[at].cells, rows[:at]
        top = rows[at + 1].line - 1 if at + 1 < len(rows) else len(start)
    else:
        is_list = separator == "," and _evenness(rows) <= 1 / 2
        names, above = numbered_names(1 if is_list else max(map(extent, rows))), []
        top = rows[0].line - 1
    records = Records(file, name, separator, None if request.ragged else len(names), "".join(start[top:]), top + 1)

    def blocks() -> Iterator[Block]:
        with _reading(name, file.encoding):
            yield from records.blocks()

    return TextTable(
        name=name,
        format="tsv" if separator == "\t" else "csv",
        names=names,
        header_line=rows[at].line if request.header else None,
        above=above,
        blocks=blocks(),
        separator=separator,
        encoding=file.encoding,
        mark=mark,
        top="".join(start[:top]),
    )


def _open(name: str, encoding: str, stack: ExitStack) -> io.TextIOWrapper:
    source: Any = sys.stdin.buffer if name == STANDARD else stack.enter_context(Path(name).open("rb"))  # noqa: SIM115
    with _reading(name, encoding):
        if formats.compression(name):
            from xopen import xopen

            source = stack.enter_context(xopen(source, "rb", threads=0))
        binary = io.BufferedReader(source)
        stack.callback(binary.detach)  # Standard input is not ours to close.
        start = binary.peek()
    if advice := formats.binary_format(start):
        raise KindofError(f"{name} is {advice}")
    file = io.TextIOWrapper(binary, declared_encoding(start, encoding), newline="")
    stack.callback(file.detach)
    return file


@contextmanager
def _reading(name: str, encoding: str) -> Iterator[None]:
    with formats.readable(name, formats.compression(name) or "text"), decoding(name, encoding):
        yield


def _require_a_table(start: str, name: str, encoding: str) -> None:
    if "\0" in start:
        raise KindofError(f"{name} is not {encoding} text; save it as UTF-8, or give --encoding, such as utf-16-le")
    if _JSON.match(start):
        raise KindofError(f"{name} is JSON, which kindof does not take as a table; use {formats.TAKEN}")


def _leniently(lines: list[str], separator: str) -> list[Row]:
    """The first lines as rows, to try a separator on. A line that only names the separator is no row."""
    skipped = 1 if lines and _DIRECTIVE.fullmatch(lines[0]) else 0
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True)
    rows, line = [], skipped + 1
    try:
        for cells in reader:
            rows.append(Row(line, cells))
            line = skipped + reader.line_num + 1
    except csv.Error:  # A cell over the limit, which is reported when its row is read in earnest.
        rows.append(Row(line, []))
    return rows


def _separator(start: list[str], request: Request) -> str:
    """The one that the file names; or gives the widest header; or splits the most lines alike."""
    if start and (named := _DIRECTIVE.fullmatch(start[0])):
        return named[1]
    usual = formats.SEPARATORS.get(formats.named_format(request.name) or "csv", ",")
    trials = {separator: _leniently(start, separator) for separator in _SEPARATORS}
    if request.required:
        headers = {
            separator: rows[at].cells
            for separator, rows in trials.items()
            if (at := header_at(rows, request.required)) is not None
        }
        if headers:
            return max(headers, key=lambda separator: (len(headers[separator]), separator == usual))
    best = max(trials, key=lambda separator: _evenness(trials[separator]))
    split = sum(len(row.cells) > 1 for row in trials[best])
    return best if split > sum(filled(row) > 0 for row in trials[best]) / 2 else usual


def _evenness(rows: list[Row]) -> float:
    """The share of rows that are split into the same number of cells. Those that are split otherwise count half."""
    widths = Counter(len(row.cells) for row in rows if filled(row))
    split = [rows for width, rows in widths.items() if width > 1]
    return (max(split) + sum(split)) / 2 / widths.total() if split else 0
