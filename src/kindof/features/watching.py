"""Seeing which files a plug-in reads, so that forgetting to declare one does not bring stale results from the cache."""

import os
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from kindof.core.files import home

_CODE = (".py", ".pyc")
_watches: list[list[tuple[str, bool]]] = []


@contextmanager
def watch_reads(reads: set[Path]) -> Iterator[None]:
    """Add to `reads` the data files that Python opens in the block, but for those that it writes, such as logs."""
    _listen()
    opened: list[tuple[str, bool]] = []
    _watches.append(opened)
    try:
        yield
    finally:
        _watches[:] = [each for each in _watches if each is not opened]
    installed = [sys.prefix, sys.base_prefix, site.getusersitepackages(), str(Path(__file__).parents[1]), str(home())]
    not_data = [Path(folder).resolve() for folder in [*installed, "/dev", "/proc", "/sys"]]
    files = {Path(name).resolve() for name, _ in opened if not name.endswith(_CODE)}
    reads |= {file for file in files if not any(map(file.is_relative_to, not_data))}
    reads -= {Path(name).resolve() for name, writing in opened if writing}


@cache
def _listen() -> None:
    """An audit hook cannot be removed, so one is added, once."""
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _watches:
        name, _, flags = arguments
        if not isinstance(name, int):
            _watches[-1].append((os.fsdecode(name), bool(flags & (os.O_WRONLY | os.O_RDWR))))
