"""Digests of values, files and code. That of code is the same whatever its comments, its layout and the Python."""

import ast
import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

DIGEST_LENGTH = 16
LARGE = 10_000_000


def digest(value: Any) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGEST_LENGTH]


def file_digest(path: Path) -> str:
    """Of a file's bytes, or of all the files in a folder that are not hidden."""
    if path.is_dir():
        files = (file for file in path.rglob("[!.]*") if file.is_file() and "__pycache__" not in file.parts)
        return digest({file.relative_to(path).as_posix(): file_digest(file) for file in files})
    status = path.stat()
    if status.st_size > LARGE:
        return _remembered(path.resolve(), status.st_size, status.st_mtime_ns)
    return _bytes_digest(path)


@cache
def _remembered(path: Path, size: int, modified: int) -> str:
    """A large file is read only once while its size and time stay the same."""
    return _bytes_digest(path)


def _bytes_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]


def parse(file: Path) -> ast.Module:
    return ast.parse(file.read_bytes(), str(file))


def outline(node: Any) -> Any:
    """A syntax tree as JSON, without docstrings. Unlike `ast.dump`, it leaves out what versions of Python differ in."""
    if isinstance(node, list):
        return [outline(each) for each in node if not _is_docstring(each)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # Some versions pad an f-string with empty parts.
        return {"f-string": [part for part in outline(node.values) if part != "''"]}
    if isinstance(node, ast.AST):
        fields = {name: outline(value) for name, value in ast.iter_fields(node) if value not in (None, [])}
        return {type(node).__name__: fields}
    return node


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def imported_modules(statements: Iterable[ast.stmt]) -> Iterator[str]:
    """Every dotted name that these statements may import as a module: a, a.b and a.b.c for `from a.b import c`."""
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = node.module.split(".") if isinstance(node, ast.ImportFrom) and node.module else []
            for name in node.names:
                parts = [*package, *name.name.split(".")]
                yield from (".".join(parts[:end]) for end in range(1, len(parts) + 1))
