"""A digest of a plug-in's code, which changes when its results may, and not for a comment or another plug-in."""

import ast
import inspect
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from kindof.core.fingerprint import digest, imported_modules, outline, parse

DECORATORS = {"feature", "ranker"}


def code_digest(function: Callable[..., Any]) -> str:
    """Of a function, what it may use of the file that it is in, and the user's own modules that this imports."""
    function = inspect.unwrap(function)
    code = function.__code__
    file = Path(code.co_filename)
    if file.suffix != ".py" or not file.is_file():  # It was typed at a prompt or in a notebook.
        constants = [each for each in code.co_consts if isinstance(each, int | float | str)]
        return digest([code.co_code.hex(), code.co_names, constants])
    statements = _used_by(code.co_qualname.partition(".")[0], parse(file).body)
    helpers: dict[Path, str] = {}
    waiting = list(_own_modules(statements, file))
    while waiting:
        helper = waiting.pop()
        if helper not in helpers and helper != file:
            tree = parse(helper)
            helpers[helper] = digest(outline(tree))
            waiting += _own_modules(tree.body, file)
    return digest([outline(statements), sorted(helpers.values())])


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


def _own_modules(statements: list[ast.stmt], plugin: Path) -> Iterator[Path]:
    """The files that these statements import from beside the plug-in's file, or from the package that it is in."""
    packages = list(takewhile(lambda folder: (folder / "__init__.py").exists(), plugin.absolute().parents))
    folders = [plugin.parent, *(package.parent for package in packages)]
    for name in imported_modules(statements):
        if name.partition(".")[0] == "kindof":
            continue
        for folder in folders:
            if (file := folder.joinpath(*name.split(".")).with_suffix(".py")).is_file():
                yield file
            elif (file.with_suffix("") / "__init__.py").is_file():
                yield from file.with_suffix("").rglob("*.py")
