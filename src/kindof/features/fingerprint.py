"""Digests of a plug-in's code and files, which change when its results may, and not for a comment."""

import ast
import hashlib
import inspect
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

DIGEST_LENGTH = 16
DECORATORS = {"feature", "ranker"}


def digest(value: Any) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGEST_LENGTH]


def file_digest(path: Path) -> str:
    """Of a file's bytes, or of all the files in a folder."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
        return digest({file.relative_to(path).as_posix(): file_digest(file) for file in files})
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]


def code_digest(function: Callable[..., Any]) -> str:
    """Of a function, what it may use of the file that it is in, and the files beside it that this imports."""
    function = inspect.unwrap(function)
    file = Path(function.__code__.co_filename)
    if not file.is_file():  # It was typed at a prompt or in a notebook.
        constants = [each for each in function.__code__.co_consts if isinstance(each, int | float | str)]
        return digest([function.__code__.co_code.hex(), function.__code__.co_names, constants])
    statements = _used_by(function.__qualname__.partition(".")[0], _parse(file).body)
    helpers: dict[Path, str] = {}
    waiting = list(_imported(statements, file.parent))
    while waiting:
        helper = waiting.pop()
        if helper not in helpers:
            tree = _parse(helper)
            helpers[helper] = ast.unparse(tree)
            waiting += _imported(tree.body, file.parent)
    return digest([list(map(ast.unparse, statements)), sorted(helpers.values())])


def _parse(file: Path) -> ast.Module:
    """A file's code, without its docstrings."""
    tree = ast.parse(file.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return tree


def _used_by(function: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """A file's statements, less the imports and functions that neither `function` nor the rest has a use for."""
    statements = [single for statement in statements for single in _one_name_each(statement)]
    needed = {function}
    while True:
        kept = [each for each in statements if _only_defines(each) in (None, *needed)]
        mentioned = {node.id for each in kept for node in ast.walk(each) if isinstance(node, ast.Name)}
        if mentioned <= needed:
            return kept
        needed |= mentioned


def _one_name_each(statement: ast.stmt) -> list[ast.stmt]:
    """`from a import b, c` as two statements, so that importing c does not disturb a function that uses only b."""
    if isinstance(statement, ast.ImportFrom):
        return [ast.ImportFrom(statement.module, [name], statement.level) for name in statement.names]
    if isinstance(statement, ast.Import):
        return [ast.Import([name]) for name in statement.names]
    return [statement]


def _only_defines(statement: ast.stmt) -> str | None:
    """The name that a statement defines, if it does nothing else."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        [name] = statement.names
        return None if name.name == "*" else name.asname or name.name.partition(".")[0]
    if isinstance(statement, ast.FunctionDef):
        decorators = {ast.unparse(each).partition("(")[0].rpartition(".")[2] for each in statement.decorator_list}
        return statement.name if not decorators or decorators & DECORATORS else None
    return None


def _imported(statements: list[ast.stmt], folder: Path) -> Iterator[Path]:
    """The files in `folder` that these statements import."""
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.ImportFrom) and node.module:
            modules = [node.module]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules = [each.name for each in node.names]
        else:
            continue
        for top in (module.partition(".")[0] for module in modules):
            yield from folder.glob(f"{top}.py")
            yield from (folder / top).rglob("*.py")
