"""Reading users' text in the encoding that they name, or that the file itself declares."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase

from kindof.core.errors import KindofError

MARK = "\ufeff"
"""The byte order mark, with which a file may begin to declare its encoding."""
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_PIECE = 2**20


def declared_encoding(start: bytes, encoding: str) -> str:
    """The encoding that the first bytes of a file declare, or else `encoding`. It decodes a mark as `MARK`."""
    try:
        "text".encode(encoding)
    except (LookupError, ValueError):
        raise KindofError(f"{encoding!r} is not the name of an encoding") from None
    return next((name for name in _MARKED if start.startswith(MARK.encode(name))), encoding)


@contextmanager
def decoding(name: str, encoding: str) -> Iterator[None]:
    """Turn a failure to decode the file `name` into a message that says what to do."""
    try:
        yield
    except UnicodeError:
        usual = "--encoding" if encoding == "cp1252" else "--encoding, such as --encoding cp1252 for Excel's plain CSV"
        raise KindofError(f"{name} is not {encoding} text; save it as UTF-8, or give {usual}") from None


def arriving_text(stream: BufferedIOBase, name: str, encoding: str) -> Iterator[str]:
    """The text of a stream without its mark, in pieces as they arrive."""
    piece = stream.read1(_PIECE)
    encoding = declared_encoding(piece, encoding)
    decoder = codecs.getincrementaldecoder(encoding)()
    with decoding(name, encoding):
        yield decoder.decode(piece).removeprefix(MARK)
        while piece := stream.read1(_PIECE):
            yield decoder.decode(piece)
        yield decoder.decode(b"", final=True)
