"""Which files a table may be written over."""

from collections.abc import Sequence
from pathlib import Path

from kindof.core.decoding import declared_encoding
from kindof.core.files import STANDARD, PathLike, require_replaceable
from kindof.tables import formats
from kindof.tables.table import Table

_START = 2**16
"""A file is judged by so many of its first bytes."""


def output_format(output: PathLike, names: Sequence[str], table: Table | None = None) -> str | None:
    """The format that the name `output` promises, if any, once it is known that nothing else would be destroyed.

    A file may be replaced if it is a table by both name and content, or is the `table` that was read. Under a name
    such as out.txt it must be an earlier output, which is known by the `names` of the columns that are being written.
    """
    kind = formats.named_format(output)

    def is_table(path: Path) -> bool:
        if table and table.name != STANDARD and path.samefile(table.name):
            return True
        start = _first_bytes(path, formats.compression(output))
        if kind in formats.SIGNATURES:
            return start.startswith(formats.SIGNATURES[kind])
        text = start.decode(declared_encoding(start, "utf-8"), "replace")
        if not start or formats.binary_format(start) or "\0" in text:
            return False
        return kind is not None or _is_earlier_output(text.splitlines(), names, table)

    require_replaceable(output, "a table" if kind else "a table that this command wrote", is_table)
    return kind


def _first_bytes(path: Path, compression: str | None) -> bytes:
    if not compression:
        with path.open("rb") as file:
            return file.read(_START)
    from xopen import xopen

    with formats.readable(str(path), compression), xopen(path, "rb", threads=0) as packed:
        return packed.read(_START)


def _is_earlier_output(lines: list[str], names: Sequence[str], table: Table | None) -> bool:
    if table is None or table.header_line is not None:
        return any(line.endswith(separator.join(names)) for line in lines for separator in ",;|\t")
    # With no header to know it by, it must begin as the input does, and have more columns.
    first = next(filter(None, table.first_texts(0)), "")
    line = next(filter(str.strip, lines), "")
    width = max(line.count(separator) + 1 for separator in ",;|\t")
    return line.lstrip('\ufeff" ').startswith(first) and width >= len(table.names) + len(names)
