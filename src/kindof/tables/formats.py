"""The format that a file's name promises, and the one that its first bytes show."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kindof.core.errors import KindofError
from kindof.core.files import PathLike

FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
    ".pq": "parquet",
}
SEPARATORS = {"csv": ",", "tsv": "\t"}
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
TAKEN = "CSV, TSV, xlsx or Parquet"
SIGNATURES = {"xlsx": b"PK\x03\x04", "parquet": b"PAR1"}
_OTHER_FORMATS = {
    "JSON": ".json",
    "JSON Lines": ".jsonl .ndjson",
    "an Excel format other than xlsx": ".xls .xlsb .xlt .xltx .xltm",
    "OpenDocument": ".ods .fods .odt",
    "Apple's Numbers": ".numbers",
    "Arrow": ".arrow .feather",
    "a database": ".db .sqlite .sqlite3 .duckdb",
    "a statistics program's format": ".sav .dta .rds .rdata .sas7bdat .mat",
    "a binary format": ".kindof .pkl .pickle .npy .npz .h5 .hdf5 .orc .avro",
    "an archive": ".zip .tar .tgz .7z .rar",
    "a document": ".html .htm .xml .pdf .doc .docx .rtf .tex .md .yaml .yml",
    "a picture": ".png .svg .jpg .jpeg",
}
_BINARY_STARTS = {
    SIGNATURES["xlsx"]: "a workbook or a zip archive; a workbook must be a file whose name ends in .xlsx",
    SIGNATURES["parquet"]: "Parquet, which must be a file whose name ends in .parquet",
    b"\x1f\x8b": "compressed; unpack it, or end its name in .gz",
    b"\xd0\xcf\x11\xe0": "an xls workbook, or has a password; save it as xlsx without one",
    b"SQLite format": f"a database; export it as {TAKEN}",
}


def compression(path: PathLike) -> str | None:
    """The ending, such as '.gz', that says how a file is compressed."""
    last = Path(path).suffix.lower()
    return last if last in COMPRESSIONS else None


def ending(path: PathLike) -> str:
    """The ending that gives a file's format: '.csv' for both a.CSV and a.csv.gz."""
    name = Path(path)
    return (Path(name.stem) if compression(path) else name).suffix.lower()


def named_format(path: PathLike) -> str | None:
    """One of `FORMATS`, or None for a name such as words.txt, which promises only text. Others are refused."""
    for other, endings in _OTHER_FORMATS.items():
        if ending(path) in endings.split():
            raise KindofError(f"{path}: {ending(path)} is {other}, which kindof does not take as a table; use {TAKEN}")
    kind = FORMATS.get(ending(path))
    if kind in SIGNATURES and compression(path):
        raise KindofError(f"{path}: only CSV and TSV may be compressed")
    return kind


def binary_format(start: bytes) -> str | None:
    """What a file that begins with `start` is, and what to do about it, if it is plainly not text."""
    return next((advice for signature, advice in _BINARY_STARTS.items() if start.startswith(signature)), None)


@contextmanager
def readable(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a library's parser raises on the file `name` into a message."""
    try:
        yield
    except (KindofError, MemoryError):
        raise
    except Exception as error:
        raise KindofError(f"{name} is not a readable {kind} file: {' '.join(str(error).split())}") from error
