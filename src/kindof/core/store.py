"""The snapshot file: a JSON header, then flat arrays that are mapped into memory rather than parsed.

Reading needs only the standard library, which is what lets one look-up finish before numpy would have loaded.
docs/formats.md describes the layout.
"""

from __future__ import annotations

import json
import mmap
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kindof.core.errors import KindofError
from kindof.core.files import PathLike, replacing

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAGIC = b"KINDOF\0\0"
FORMAT = 1
_HEADER_START = 16
_DIGEST_LENGTH = 12
_CODES = {"uint8": "B", "uint16": "H", "int32": "i", "uint32": "I", "int64": "q", "float32": "f"}


class DamagedFileError(KindofError):
    """A file is no longer what was written."""


class Strings:
    """A column of one-line strings, decoded one at a time or all at once."""

    def __init__(self, text: memoryview, starts: memoryview) -> None:
        self._text, self._starts = text, starts
        self._searches = 0

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._text[self._starts[index] : self._starts[index + 1] - 1], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(self.all)

    @cached_property
    def all(self) -> list[str]:
        return str(self._text, "utf-8").split("\n")[:-1]

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.all, range(len(self)), strict=True))

    def find(self, value: str) -> int | None:
        """The position of `value` in a sorted column: by bisection, until there is work enough to repay a dict."""
        if self._searches > 2000:
            return self.positions.get(value)
        self._searches += 1
        index = bisect_left(self, value)
        return index if index < len(self) and self[index] == value else None


class Ragged:
    """Rows of integers with different lengths, laid end to end."""

    def __init__(self, starts: memoryview, values: memoryview) -> None:
        self.starts, self.values = starts, values

    def span(self, row: int) -> range:
        return range(self.starts[row], self.starts[row + 1])

    def __getitem__(self, row: int) -> list[int]:
        return self.values[self.starts[row] : self.starts[row + 1]].tolist()


class Store:
    """One snapshot file, open for reading. Safe to share between threads.

    `kind` is what the file must hold, or None for anything. Opening reads only the header; `verify` reads the rest.
    """

    def __init__(self, path: PathLike, kind: str | None) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise KindofError(f"{path}: no such {kind or 'snapshot'} file")
        if not is_store(self.path):
            raise KindofError(f"{path} is not a kindof {kind or 'snapshot'} file")
        with self.path.open("rb") as file:
            mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        end = _HEADER_START + int.from_bytes(mapped[len(MAGIC) : _HEADER_START], "little")
        try:
            self._header = header = json.loads(bytes(mapped[_HEADER_START:end]))
            version = header["format"]
        except (ValueError, KeyError, TypeError):
            raise DamagedFileError(f"{path} is damaged: its header cannot be read") from None
        if version != FORMAT:
            raise KindofError(f"{path} has format {version}; this kindof reads {FORMAT}. Upgrade kindof.")
        if not header.keys() >= {"kind", "size", "meta", "digest", "arrays"}:
            raise DamagedFileError(f"{path} is damaged: its header cannot be read")
        if kind and header["kind"] != kind:
            raise KindofError(f"{path} holds {header['kind']}, not {kind}")
        if len(mapped) != end + header["size"]:
            raise DamagedFileError(f"{path} is damaged: it is not as long as its header says")
        self.kind: str = header["kind"]
        self.meta: dict[str, Any] = header["meta"]
        self.digest: str = header["digest"]
        self._layout, self._data = header["arrays"], mapped[end:]

    def verify(self) -> None:
        """Read the whole file, and raise `DamagedFileError` if it has changed since it was written."""
        fields = dict(self._header)
        header_digest = fields.pop("header_digest", None)  # Format 1 does not require it.
        if header_digest not in (None, _digest(_encoded(fields))) or self.digest != _digest(self._data):
            raise DamagedFileError(f"{self.path} is damaged: its contents do not match its checksum")

    def view(self, name: str) -> memoryview:
        code, start, size = self._layout[name]
        return self._data[start : start + size].cast(code)

    def array(self, name: str) -> NDArray[Any]:
        import numpy as np

        return np.asarray(self.view(name))

    def strings(self, name: str) -> Strings:
        return Strings(self.view(name), self.view(f"{name}.starts"))

    def ragged(self, name: str) -> Ragged:
        return Ragged(self.view(f"{name}.starts"), self.view(name))


def is_store(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def is_intact(path: Path) -> bool:
    """Whether a file is a snapshot that can be opened, and is whole. This reads all of it."""
    try:
        Store(path, None).verify()
    except KindofError:
        return False
    return True


def _digest(content: bytes | bytearray | memoryview) -> str:
    import hashlib

    return hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]


def _encoded(header: Mapping[str, Any]) -> bytes:
    return json.dumps(header, sort_keys=True).encode()


def ragged(name: str, rows: Sequence[Sequence[int]]) -> dict[str, NDArray[Any]]:
    """The two arrays that `Store.ragged(name)` reads."""
    import numpy as np

    return {
        name: np.array([value for row in rows for value in row], dtype=np.int32),
        f"{name}.starts": np.array([0, *accumulate(map(len, rows))], dtype=np.int32),
    }


def write(path: PathLike, kind: str, meta: Mapping[str, Any], columns: Mapping[str, NDArray[Any] | list[str]]) -> None:
    """Write a snapshot. The same arguments give the same bytes."""
    import numpy as np

    arrays: dict[str, NDArray[Any]] = {}
    for name, column in columns.items():
        if isinstance(column, list):
            lines = "".join([value.replace("\n", " ") + "\n" for value in column])
            arrays[name] = text = np.frombuffer(lines.encode(), dtype=np.uint8)
            arrays[f"{name}.starts"] = np.append(0, np.flatnonzero(text == ord("\n")) + 1).astype(np.int32)
        else:
            arrays[name] = column
    layout, body = {}, bytearray()
    for name, array in sorted(arrays.items()):
        layout[name] = [_CODES[array.dtype.name], len(body), array.nbytes]
        body += array.tobytes() + bytes(-array.nbytes % 8)
    digest = _digest(body)
    fields = {"kind": kind, "format": FORMAT, "meta": meta, "arrays": layout, "size": len(body), "digest": digest}
    fields = json.loads(_encoded(fields))  # As a reader will see them, with every key a string.
    header = _encoded({**fields, "header_digest": _digest(_encoded(fields))})
    header += b" " * (-len(header) % 8)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines([MAGIC, len(header).to_bytes(8, "little"), header, body])
