"""What the commands that add columns to a table share."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from kindof.core.errors import KindofError
from kindof.tables.header import MissingColumnError
from kindof.tables.reader import read_table
from kindof.tables.table import Table

_NO_HEADER = "If the first row is data, give --no-header"


@contextmanager
def table_of_nouns(
    file: str, column: str | None, no_header: bool, sheet: str | None, encoding: str
) -> Iterator[tuple[Table, int]]:
    """The table that the options of `options.table` describe, and the position of its column of nouns."""
    if no_header:
        number = column or "1"
        if not number.isdecimal() or len(number) > 9 or int(number) < 1:
            raise click.UsageError(f"With --no-header, --column is a number from 1, not {column!r}.")
        with read_table(file, sheet=sheet, encoding=encoding, header=False) as table:
            if int(number) > len(table.names):
                raise KindofError(f"{file} has no column {number}; its last is {len(table.names)}")
            yield table, int(number) - 1
        return
    if not column:
        raise click.UsageError(f"Missing option '--column'. {_NO_HEADER}.")
    try:
        with read_table(file, [column], sheet=sheet, encoding=encoding) as table:
            yield table, table.column(column) or 0
    except MissingColumnError as error:
        raise KindofError(f"{error}. {_NO_HEADER}") from None
