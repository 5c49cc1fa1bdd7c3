"""A corpus on disk as a stream of batches of text, each of bounded size."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq
from xopen import xopen

from kindof.core.errors import KindofError
from kindof.core.store import is_store

BATCH = 4_000_000
MAX_DOCUMENT = 32_000_000
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_JSON = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True)
class Reading:
    window: int = 100
    """Words in a context; 0 makes it a whole document."""
    field: str = "text"
    lines: bool = False
    """Whether each line of a text file is a document, rather than the file."""
    encoding: str = "utf-8-sig"


def list_shards(paths: Sequence[Path]) -> list[Path]:
    """The files named, and all that are not hidden in the folders named, each once."""
    shards: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise KindofError(f"{path}: no such file or folder")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if not (file.is_dir() or hidden or is_store(file)):
                shards.setdefault(file.resolve(), file)
    if not shards:
        raise KindofError(f"there are no files in {', '.join(map(str, paths))}")
    return list(shards.values())


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text) + 16
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_shard(path: Path, reading: Reading) -> Iterator[str]:
    """A shard's documents. When counting by window, a long one comes in pieces cut between windows."""
    name = path.name.lower()
    kind = Path(Path(name).stem).suffix if name.endswith(_COMPRESSED) else Path(name).suffix
    try:
        if kind == ".parquet":
            documents = _parquet(path, reading.field)
        else:
            documents = _json_lines(path, reading) if kind in _JSON else _text(path, reading)
        for document in documents:
            if len(document) > MAX_DOCUMENT:
                raise KindofError(f"a document is over {MAX_DOCUMENT:,} characters; try --window or --lines")
            yield document
    except UnicodeError as error:
        raise KindofError(f"{path} is not {reading.encoding.removesuffix('-sig')} text; see --encoding") from error
    except KindofError as error:
        raise KindofError(f"{path}: {error}") from None
    except Exception as error:  # Each decompressor has an exception of its own.
        raise KindofError(f"{path} is damaged: {error}") from error


def _lines(path: Path, reading: Reading) -> Iterator[str]:
    with xopen(path, "rt", encoding=reading.encoding, threads=0) as file:
        yield from iter(lambda: file.readline(MAX_DOCUMENT + 1), "")


def _text(path: Path, reading: Reading) -> Iterator[str]:
    if reading.lines:
        yield from _lines(path, reading)
        return
    with xopen(path, "rt", encoding=reading.encoding, threads=0) as file:
        rest = ""
        while block := file.read(BATCH // 4):
            if "\0" in block:
                raise KindofError("this is not a text file")
            rest += block
            if len(rest) > MAX_DOCUMENT:
                break
            if reading.window and (words := len(rest.split())) > reading.window:
                # The last word may be cut short, so it always waits for the next block.
                whole = rest.rsplit(None, (words - 1) % reading.window + 1)[0]
                yield whole
                rest = rest[len(whole) :]
        yield rest


def _json_lines(path: Path, reading: Reading) -> Iterator[str]:
    for number, line in enumerate(_lines(path, reading), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError:
            problem = f"is over {MAX_DOCUMENT:,} characters" if len(line) > MAX_DOCUMENT else "is not JSON by itself"
            raise KindofError(f"line {number} {problem}; JSON Lines has one record on each line") from None
        text = record[_field(record, reading.field, f"line {number}")] if isinstance(record, dict) else record
        if not isinstance(text, str | None):
            raise KindofError(f"line {number}: {reading.field!r} is not text")
        yield (text or "").encode(errors="replace").decode()  # JSON may hold half of a surrogate pair.


def _parquet(path: Path, field: str) -> Iterator[str]:
    with xopen(path, "rb", threads=0) as file:
        table = pq.ParquetFile(file, pre_buffer=False, buffer_size=2**20)
        column = _field(table.schema_arrow.names, field, "the file")
        for batch in table.iter_batches(256, columns=[column]):
            for text in batch.column(0).to_pylist():
                if not isinstance(text, str | None):
                    raise KindofError(f"column {field!r} is not text")
                yield text or ""


def _field(names: Iterable[str], field: str, where: str) -> str:
    found = field if field in names else next((name for name in names if name.lower() == field.lower()), None)
    if found is None:
        raise KindofError(f"{where} has no field {field!r}, only {', '.join(names) or 'none'}; see --field")
    return found
