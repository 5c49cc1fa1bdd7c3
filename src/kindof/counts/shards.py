"""Reading a corpus. A *shard* is one of its files, and a *part* is a stretch of a shard that can be read by itself."""

from __future__ import annotations

import codecs
import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO

import pyarrow.parquet as pq
from xopen import xopen

from kindof.core.errors import KindofError
from kindof.counts.tokens import with_plain_spaces, word_starts

MAX_DOCUMENT = 32_000_000
BLOCK = 1_000_000
"""Text is read this many bytes at a time."""
HEAD = 50_000
"""A shard is recognised by this many bytes at the start of its text, not counting spaces."""
_PARQUET_ROWS = 256
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_COMPRESSED_STARTS = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_COMPRESSION_RATIO = 3
_JSON = (".jsonl", ".ndjson", ".json")
_UTF_8 = "utf-8-sig"


@dataclass(frozen=True)
class CountOptions:
    """How a corpus is read and cut into contexts."""

    window: int = 100
    """Words in a context; 0 makes it a whole document."""
    field: str = "text"
    """Where the text is in JSON Lines and Parquet."""
    lines: bool = False
    """Whether each line of a text file is a document, rather than the file."""
    encoding: str = _UTF_8


@dataclass(frozen=True)
class Shard:
    name: Path
    """As the user gave it. Its ending says what format the file has."""
    path: Path
    """Where any process can open it."""
    size: int
    modified: int

    @classmethod
    def at(cls, name: Path) -> Shard:
        status = name.stat()
        return cls(name, name.resolve() if name.is_file() else name, status.st_size, status.st_mtime_ns)

    @property
    def ending(self) -> str:
        """That of its format, whether or not it is compressed."""
        name = Path(self.name.name.lower())
        return Path(name.stem).suffix if name.suffix in _COMPRESSED else name.suffix

    def is_here(self) -> bool:
        """Whether this process can read the file, and finds it as it was. A pipe does not count."""
        try:
            if not self.path.is_file():
                return False
            with self.path.open("rb"):
                status = self.path.stat()
        except OSError:
            return False
        return (status.st_size, status.st_mtime_ns) == (self.size, self.modified)


@dataclass(frozen=True)
class Part:
    """From `start` up to `stop`, or to the shard's end. These are row groups in Parquet, and otherwise bytes.

    A range of bytes holds the lines that begin in it.
    """

    shard: Shard
    size: int
    """Roughly how many bytes of text it holds."""
    start: int = 0
    stop: int | None = None
    skip: int = 0
    """How many of the first lists that `PartReader` gives have been counted already."""


def rest_of(shard: Shard, start: int = 0, skip: int = 0) -> Part:
    packed = shard.name.suffix.lower() in (*_COMPRESSED, ".parquet")
    return Part(shard, shard.size * _COMPRESSION_RATIO if packed else shard.size, start, None, skip)


def divide(part: Part, options: CountOptions, size: int) -> list[Part]:
    """The rest of a shard in parts of about `size` bytes, or as it is if it can be read only from its start."""
    shard = part.shard
    if part.size <= size or part.skip or not shard.path.is_file():
        return [part]
    with shard.path.open("rb") as file:
        if file.read(8).startswith(_COMPRESSED_STARTS):
            return [part]
    if shard.ending == ".parquet":
        with _naming(shard, options):
            groups = pq.read_metadata(shard.path).num_row_groups
        group_size = part.size // max(groups, 1) + 1
        starts = range(part.start, groups, size // group_size + 1)
        size = starts.step * group_size
    elif options.encoding == _UTF_8 and (options.lines or shard.ending in _JSON):
        starts = range(part.start, shard.size, size)
    else:  # Where a window begins depends on every word before it.
        return [part]
    return [Part(shard, size, start, stop) for start, stop in zip(starts, [*starts[1:], None], strict=False)]


class PartReader:
    """A part's documents, a list at a time. When counting by window, a long one comes in pieces cut between windows."""

    def __init__(self, part: Part, options: CountOptions) -> None:
        self._part, self._options, self._head = part, options, bytearray()

    def __iter__(self) -> Iterator[list[str]]:
        return islice(self._read(), self._part.skip, None)

    def fingerprints(self) -> list[tuple[str, str]]:
        """Once the part is read: a digest of the `HEAD` of its shard, with the file's name. Later parts have none.

        The digest stays the same when the file is renamed, compressed, converted or added to.
        """
        if self._part.start or not self._head:
            return []
        return [(hashlib.sha256(self._head[:HEAD]).hexdigest()[:16], self._part.shard.name.name)]

    def _read(self) -> Iterator[list[str]]:
        with _naming(self._part.shard, self._options), xopen(self._part.shard.path, "rb", threads=0) as file:
            for documents in _documents(file, self._part, self._options):
                _check_length(max(map(len, documents), default=0))
                if len(self._head) < HEAD:
                    self._head += with_plain_spaces("".join(documents)).translate(None, b" ")
                yield documents


@contextmanager
def _naming(shard: Shard, options: CountOptions) -> Iterator[None]:
    """Turn any failure to read a shard into a message that names it."""
    try:
        yield
    except UnicodeError as error:
        encoding = options.encoding.removesuffix("-sig")
        raise KindofError(f"{shard.name} is not {encoding} text; give --encoding, such as cp1252 or utf-16") from error
    except (KindofError, PermissionError) as error:
        raise KindofError(f"{shard.name}: {error}") from None
    except Exception as error:  # Each decompressor has an exception of its own.
        raise KindofError(f"{shard.name} is damaged: {error}") from error


def _documents(file: IO[bytes], part: Part, options: CountOptions) -> Iterator[list[str]]:
    if part.shard.ending == ".parquet":
        return _parquet(file, part, options.field)
    if part.shard.ending in _JSON:
        return _json_lines(file, part, options)
    blocks = _blocks(file, part, options.encoding)
    return _lines(blocks) if options.lines else _windows(blocks, options.window)


def _check_length(characters: int) -> None:
    if characters > MAX_DOCUMENT:
        raise KindofError(f"a document or line is over {MAX_DOCUMENT:,} characters; see --window and --lines")


def _blocks(file: IO[bytes], part: Part, encoding: str) -> Iterator[str]:
    """A part's text in blocks that may end anywhere. Every kind of line break becomes a newline."""
    if part.start:
        encoding = "utf-8"  # Only a file's start can have a byte order mark.
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    for raw in _raw_blocks(file, part):
        block = decoder.decode(raw)
        if "\0" in block:
            raise KindofError(
                f"this is not {encoding.removesuffix('-sig')} text, as it holds zero bytes; "
                "if it is UTF-16, give --encoding utf-16-le or utf-16-be"
            )
        yield block
    yield decoder.decode(b"", final=True)


def _raw_blocks(file: IO[bytes], part: Part) -> Iterator[bytes]:
    if part.start == 0 and part.stop is None:  # This may be a stream, in which there is no seeking.
        yield from iter(lambda: file.read(BLOCK), b"")
        return
    start = _line_start(file, part.start)
    stop = part.shard.size if part.stop is None else _line_start(file, part.stop)
    file.seek(start)
    for at in range(start, stop, BLOCK):
        yield file.read(min(BLOCK, stop - at))


def _line_start(file: IO[bytes], at: int) -> int:
    """The first byte from `at` on that begins a line, or else the file's end."""
    if at == 0:
        return 0
    file.seek(at - 1)
    while raw := file.read(io.DEFAULT_BUFFER_SIZE):
        raw += file.read(1) if raw.endswith(b"\r") else b""
        if found := re.search(rb"\r\n|\r|\n", raw):
            return file.tell() - len(raw) + found.end()
    return file.tell()


def _lines(blocks: Iterable[str]) -> Iterator[list[str]]:
    rest = ""
    for block in blocks:
        *lines, rest = (rest + block).split("\n")
        _check_length(len(rest))
        yield lines
    yield [rest]


def _windows(blocks: Iterable[str], window: int) -> Iterator[list[str]]:
    """One document, in pieces that each hold whole windows. With a `window` of 0 it stays in one piece."""
    rest = ""
    for block in blocks:
        rest += block
        _check_length(len(rest))
        if window and len(starts := word_starts(spaced := with_plain_spaces(rest))) > window:
            cut = starts[::window][-1]  # The last window may be cut short, so it waits for the next block.
            yield [spaced[:cut].decode()]
            rest = spaced[cut:].decode()
    yield [rest]


def _json_lines(file: IO[bytes], part: Part, options: CountOptions) -> Iterator[list[str]]:
    number = 0
    for lines in _lines(_blocks(file, part, options.encoding)):
        texts = []
        for line in lines:
            number += 1
            try:
                texts.append(_json_text(line, options.field))
            except KindofError as error:
                earlier = _blocks(file, replace(part, start=0, stop=part.start), options.encoding) if part.start else []
                number += sum(block.count("\n") for block in earlier)
                raise KindofError(f"line {number} {error}") from None
        yield texts


def _json_text(line: str, field: str) -> str:
    if not line or line.isspace():
        return ""
    try:
        record = json.loads(line)
    except ValueError:
        raise KindofError("is not JSON by itself; JSON Lines has one record on each line") from None
    text = record[_field(record, field)] if isinstance(record, dict) else record
    if not isinstance(text, str | None):
        raise KindofError(f"has no text in {field!r}")
    return (text or "").encode(errors="replace").decode()  # JSON may hold half of a surrogate pair.


def _parquet(file: IO[bytes], part: Part, field: str) -> Iterator[list[str]]:
    table = pq.ParquetFile(file, pre_buffer=False, buffer_size=BLOCK)
    column = _field(table.schema_arrow.names, field)
    for group in range(table.num_row_groups)[part.start : part.stop]:
        for batch in table.iter_batches(_PARQUET_ROWS, row_groups=[group], columns=[column], use_threads=False):
            texts = batch.column(0).to_pylist()
            if not all(isinstance(text, str | None) for text in texts):
                raise KindofError(f"column {field!r} is not text")
            yield [text or "" for text in texts]


def _field(names: Iterable[str], field: str) -> str:
    """The name among these that is `field`, in any letter case."""
    found = field if field in names else next((name for name in names if name.lower() == field.lower()), None)
    if found is None:
        raise KindofError(f"has no field {field!r}, only {', '.join(names) or 'none'}; see --field")
    return found
