"""The XML of a workbook, as ECMA-376 defines it: escapes, ranges, cells, and copying the archive that holds it."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.xml.constants import ARC_CONTENT_TYPES, XLSM, XLSX

from kindof.core.errors import KindofError
from kindof.tables.cells import as_text

MAX_ROWS, MAX_COLUMNS, MAX_TEXT = 1_048_576, 16_384, 32_767
DIGITS = 15
"""A spreadsheet rounds away any further digit of a number."""
_PIECE = 2**20
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
# What XML cannot hold; a carriage return, which its parsers change; and an underscore that would begin an escape.
_TO_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_TO_LAST_ROW = re.compile(rb".*</(?:\w+:)?row>", re.DOTALL)


class Range(NamedTuple):
    """Columns and rows count from 1, and both ends are included."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def parse(cls, reference: str) -> "Range":
        left, top, right, bottom = range_boundaries(reference)
        return cls(left or 1, top or 1, right or MAX_COLUMNS, bottom or MAX_ROWS)

    def __str__(self) -> str:
        return f"{get_column_letter(self.left)}{self.top}:{get_column_letter(self.right)}{self.bottom}"


def escaped(text: str) -> str:
    """Text for an element or an attribute."""
    return escape(_TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text), {'"': "&quot;"})


def unescaped(text: str) -> str:
    """What the text of a cell stands for, once the XML parser has done its part."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def attribute(tag: bytes, name: str) -> str | None:
    """The value of one attribute of an opening tag."""
    found = re.search(rb"\s%s\s*=\s*[\"']([^\"']*)" % name.encode(), tag)
    return found[1].decode() if found else None


def with_attribute(tag: bytes, name: str, value: object) -> bytes:
    """The tag with another value for an attribute, if it has that attribute."""
    pattern = rb"(\s%s\s*=\s*[\"'])[^\"']*" % name.encode()
    return re.sub(pattern, lambda found: found[1] + str(value).encode(), tag, count=1)


def opening_tags(name: str) -> re.Pattern[bytes]:
    """A pattern for the opening tags of an element. Its one group is the namespace prefix, with its colon."""
    return re.compile(rb"<(\w+:|)(?:%s)(?=[\s/>])(?:[^>\"']|\"[^\"]*\"|'[^']*')*+>" % name.encode())


def cell_xml(column: int, line: int, value: Any, style: object = None, prefix: str = "") -> str:
    """A cell that holds `value`: as a number if it is one that a spreadsheet keeps whole, and otherwise as text."""
    if value is None or (isinstance(value, str) and not value):
        return ""
    start = f'<{prefix}c r="{get_column_letter(column)}{line}"' + (f' s="{style}"' if style else "")
    if isinstance(value, bool):
        return f'{start} t="b"><{prefix}v>{value:d}</{prefix}v></{prefix}c>'
    if is_kept_whole(value):
        return f"{start}><{prefix}v>{value}</{prefix}v></{prefix}c>"
    text = as_text(value)
    if len(text) > MAX_TEXT:
        raise KindofError(f"row {line} has a cell of over {MAX_TEXT:,} characters; write CSV or Parquet, not xlsx")
    content = f'<{prefix}t xml:space="preserve">{escaped(text)}</{prefix}t>'
    return f'{start} t="inlineStr"><{prefix}is>{content}</{prefix}is></{prefix}c>'


def is_kept_whole(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int | Decimal):
        return abs(value) < 10**DIGITS and Decimal(repr(float(value))) == value
    return False


def pieces(archive: ZipFile, part: str) -> Iterator[bytes]:
    """A sheet's XML in pieces, each but the last ending with the end of a row."""
    with archive.open(part) as file:
        waiting: list[bytes] = []
        while more := file.read(_PIECE):
            if rows := _TO_LAST_ROW.match(more):
                yield b"".join([*waiting, rows[0]])
                waiting, more = [], more[rows.end() :]
            waiting.append(more)
        yield b"".join(waiting)


def copy_workbook(old: ZipFile, changed: Mapping[str, Iterable[bytes]], path: Path, ending: str) -> None:
    """Copy a workbook with some parts `changed`, and declared as what its name's `ending` says, .xlsx or .xlsm."""
    types = old.read(ARC_CONTENT_TYPES)
    if ending == ".xlsx" and any(Path(name).name == "vbaProject.bin" for name in old.namelist()):
        raise KindofError("the workbook has macros, which .xlsx cannot hold; end the output's name in .xlsm")
    wrong, right = (XLSM, XLSX) if ending == ".xlsx" else (XLSX, XLSM)
    changed = {**changed, ARC_CONTENT_TYPES: [types.replace(wrong.encode(), right.encode())]}
    with ZipFile(path, "w") as new:
        for part in old.infolist():
            copy = ZipInfo(part.filename, part.date_time)
            copy.compress_type = ZIP_DEFLATED
            with new.open(copy, "w") as file:
                for piece in changed.get(part.filename) or [old.read(part)]:
                    file.write(piece)
