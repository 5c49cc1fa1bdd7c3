"""CSV, TSV, xlsx and Parquet tables as people save them, read a row at a time."""

from __future__ import annotations

import csv
import io
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.lexicon.spelling import fold

if TYPE_CHECKING:
    import pandas as pd

HEADER_WITHIN = 50
MAX_CELL = 10_000_000
MAX_UNPACKED = 1_000_000_000
FORMATS = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".xlsx": "xlsx", ".xlsm": "xlsx", ".parquet": "parquet"}


class MissingColumnError(KindofError):
    pass


class NoRowsError(KindofError):
    pass


class Row(NamedTuple):
    line: int
    cells: list[Any]
    raw: str = ""
    """In a text file, the row exactly as it was written."""


@dataclass
class Table:
    name: str
    format: str
    header: Row
    rows: Iterator[Row]
    """Everything below the header, empty rows too."""
    above: list[Row] = field(default_factory=list)
    separator: str = ","
    encoding: str = "utf-8"
    source: Any = None
    """The worksheet or the Parquet file."""

    def column(self, name: str) -> int | None:
        return find_column(self.header.cells, name, self.name)


def text(cell: Any) -> str:
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell).strip()


def find_column(header: Sequence[Any], name: str, where: str) -> int | None:
    """A column's position, whatever its case and spacing."""
    found = [at for at, cell in enumerate(header) if fold(text(cell)) == fold(name)]
    found = [at for at in found if header[at] == name] or found
    if len(found) > 1:
        raise KindofError(f"{where} has {len(found)} columns called {name!r}; rename one")
    return found[0] if found else None


@contextmanager
def open_table(
    path: PathLike, required: Sequence[str], *, sheet: str | None = None, encoding: str = "utf-8"
) -> Iterator[Table]:
    """The header is the first row that has all the `required` columns. The path '-' is standard input."""
    kind = FORMATS.get(Path(path).suffix.lower(), "csv")
    if Path(path).suffix.lower() in (".xls", ".ods", ".numbers"):
        raise KindofError(f"{path}: save this as xlsx or CSV first")
    if path != "-" and (not Path(path).exists() or Path(path).is_dir()):
        raise KindofError(f"{path}: no such file")
    with ExitStack() as stack:
        if kind == "xlsx":
            yield _open_xlsx(str(path), required, sheet, stack)
        elif kind == "parquet":
            yield _open_parquet(str(path), required, stack)
        else:
            yield _open_text(str(path), required, kind, encoding, stack)


def read_frame(
    path: PathLike,
    required: Sequence[str],
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
    limit: int,
    typed: bool = False,
) -> pd.DataFrame:
    """The whole table as text, without empty rows, and indexed by line number."""
    import pandas as pd

    with open_table(path, required, sheet=sheet, encoding=encoding) as table:
        names = [text(cell) for cell in table.header.cells]
        rows = _filled(table.rows, str(path), limit, typed)
    if not rows:
        raise NoRowsError(f"{path}, line {table.header.line}: there are no rows below the header")
    cells = [(row.cells + [""] * len(names))[: len(names)] for row in rows]
    return pd.DataFrame(cells, index=[row.line for row in rows], columns=names, dtype=object if typed else "str")


def read_rows(
    path: PathLike, *, sheet: str | None = None, encoding: str = "utf-8", limit: int, typed: bool = False
) -> list[Row]:
    with open_table(path, [], sheet=sheet, encoding=encoding) as table:
        return _filled(chain(table.above, [table.header], table.rows), str(path), limit, typed)


def _filled(rows: Iterable[Row], name: str, limit: int, typed: bool) -> list[Row]:
    def value(cell: Any) -> Any:
        return cell if typed and not isinstance(cell, str) and text(cell) else text(cell)

    filled = (Row(row.line, list(map(value, row.cells))) for row in rows if _width(row))
    kept = list(islice(filled, limit + 1))
    if len(kept) > limit:
        raise KindofError(f"{name} has more than {limit:,} rows, which is the limit")
    return kept


def _header_at(rows: Sequence[Row], required: Sequence[str]) -> int | None:
    """A title may repeat the name of the only column asked for, so a row with more cells is preferred."""
    wanted = set(map(fold, required))
    found = [at for at, row in enumerate(rows) if wanted <= {fold(text(cell)) for cell in row.cells}]
    wide = [at for at in found if _width(rows[at]) > 1]
    return (wide or found)[0] if found else None


def _width(row: Row) -> int:
    return sum(text(cell) != "" for cell in row.cells)


def _no_header(name: str, rows: Sequence[Row], required: Sequence[str]) -> KindofError:
    if not any(map(_width, rows)):
        return KindofError(f"{name}, line 1: the file is empty")
    wanted = set(map(fold, required))
    likely = max(rows, key=lambda row: (len(wanted & {fold(text(cell)) for cell in row.cells}), _width(row)))
    names = [text(cell) for cell in likely.cells if text(cell)]
    missing = " or ".join(repr(each) for each in required if fold(each) not in map(fold, names))
    found = ", ".join(repr(each[:40]) for each in names[:20])
    return MissingColumnError(f"{name}, line {likely.line}: there is no column {missing}; the columns are {found}")


def _open_text(name: str, required: Sequence[str], kind: str, encoding: str, stack: ExitStack) -> Table:
    binary = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))  # noqa: SIM115
    try:
        file = io.TextIOWrapper(binary, encoding, newline="")
    except LookupError:
        raise KindofError(f"{encoding!r} is not the name of an encoding") from None
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    lines = _lines(file, name, encoding)
    start = list(islice(lines, HEADER_WITHIN))
    trials = []
    for separator in ",\t;|" if kind == "csv" else "\t,;|":
        rows = list(_records(start, separator, name, strict=False))
        at = _header_at(rows, required)
        trials.append(
            (at is not None, max(map(_width, rows if at is None else [rows[at]]), default=0), separator, rows)
        )
    _, _, separator, rows = max(trials, key=lambda trial: trial[:2])
    if (at := _header_at(rows, required)) is None:
        raise _no_header(name, rows, required)
    header = rows[at]
    below = sum(len(io.StringIO(row.raw, newline="").readlines()) for row in rows[: at + 1])
    body = _records(chain(start[below:], lines), separator, name, below, len(header.cells) if required else MAX_CELL)
    return Table(name, "tsv" if separator == "\t" else "csv", header, body, rows[:at], separator, encoding)


def _lines(file: io.TextIOWrapper, name: str, encoding: str) -> Iterator[str]:
    try:
        for line in iter(lambda: file.readline(MAX_CELL), ""):
            if len(line) == MAX_CELL:
                raise KindofError(f"{name} has a line of over {MAX_CELL:,} characters, which is the limit")
            yield line
    except UnicodeError:
        raise KindofError(f"{name} is not {encoding} text; save it as CSV UTF-8, or give --encoding") from None


def _records(
    lines: Iterable[str], separator: str, name: str, before: int = 0, width: int = MAX_CELL, strict: bool = True
) -> Iterator[Row]:
    raw: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            raw.append(line)
            yield line if strict else line.removeprefix("\ufeff")

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=strict)
    line = before + 1
    try:
        for cells in reader:
            if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                raise KindofError(
                    f"{name}, line {line}: {len(cells)} cells under a header of {width}; "
                    f"put quotes around any value with {separator!r} in it"
                )
            yield Row(line, cells, "".join(raw))
            line += len(raw)
            raw.clear()
    except csv.Error as error:
        raise KindofError(f"{name}, line {line}: a quotation mark is unclosed or misplaced ({error})") from None


@contextmanager
def _damage(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except KindofError:
        raise
    except Exception as error:  # Both libraries let through whatever their parsers raise.
        raise KindofError(f"{name} is not a readable {kind} file: {' '.join(str(error).split())}") from error


def _open_xlsx(name: str, required: Sequence[str], sheet: str | None, stack: ExitStack) -> Table:
    from zipfile import ZipFile

    from openpyxl import load_workbook

    def rows_of(worksheet: Any) -> Iterator[Row]:
        worksheet.reset_dimensions()  # Some programs record the wrong size.
        with _damage(name, "xlsx"):
            for line, cells in enumerate(worksheet.iter_rows(values_only=True), 1):
                yield Row(line, list(cells))

    stack.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", module="openpyxl")
    with _damage(name, "xlsx"), ZipFile(name) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise KindofError(f"{name} unpacks to over {MAX_UNPACKED:,} bytes, which is the limit; save it as CSV")
        book = load_workbook(name, read_only=True, data_only=True)
    stack.callback(book.close)
    sheets = [each for each in book.worksheets if sheet is None or fold(each.title) == fold(sheet)]
    if not sheets:
        raise KindofError(f"{name} has no sheet {sheet!r}, only {', '.join(book.sheetnames)}")
    starts = {each.title: list(islice(rows_of(each), HEADER_WITHIN)) for each in sheets}
    found = {title: at for title, rows in starts.items() if (at := _header_at(rows, required)) is not None}
    if not found:
        raise _no_header(name, list(chain.from_iterable(starts.values())), required)
    if len(found) > 1:
        raise KindofError(f"{name} has such a table on the sheets {', '.join(found)}; choose one with --sheet")
    [(title, at)] = found.items()
    body = islice(rows_of(book[title]), at + 1, None)
    return Table(name, "xlsx", starts[title][at], body, starts[title][:at], source=book[title])


def _open_parquet(name: str, required: Sequence[str], stack: ExitStack) -> Table:
    import pyarrow.parquet as pq

    with _damage(name, "Parquet"):
        file = stack.enter_context(pq.ParquetFile(name, pre_buffer=False))
    header = Row(1, file.schema_arrow.names)
    if _header_at([header], required) is None:
        raise _no_header(name, [header], required)
    columns = ([column.to_pylist() for column in batch.columns] for batch in parquet_batches(file, name))
    cells = chain.from_iterable(zip(*batch, strict=True) for batch in columns)
    return Table(name, "parquet", header, (Row(line, list(row)) for line, row in enumerate(cells, 2)), source=file)


def parquet_batches(file: Any, name: str) -> Iterator[Any]:
    with _damage(name, "Parquet"):
        yield from file.iter_batches(2**16)
