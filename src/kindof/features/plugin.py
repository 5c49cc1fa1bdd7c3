"""What extractors and users' rankers share: a named function, with the files that it reads and its parameters."""

import inspect
import json
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.core.fingerprint import file_digest
from kindof.features.source import code_digest

MAX_MESSAGE = 200


@dataclass(frozen=True)
class Loaded:
    """What is known of a plug-in that kindof itself loaded. One made in a running program may depend on anything."""

    code: str
    """The digest of its code, as that was when it was loaded."""
    reads: set[Path]
    """The files that it has been seen to read so far."""


@dataclass(frozen=True, eq=False)
class Plugin:
    kind: ClassVar[str]
    """What messages call it."""
    arguments: ClassVar[int]
    """How many arguments kindof passes. Those that follow are parameters."""

    name: str
    function: Callable[..., Any]
    files: tuple[str, ...] = ()
    """As declared, which is relative to the function's own file."""
    params: Mapping[str, Any] = field(default_factory=dict)
    """The values that were set in place of the function's defaults."""
    own_name: str | None = None
    """The name that it had before it was put in another's place."""
    loaded: Loaded | None = None

    @property
    def source(self) -> str:
        """The file in which the function is written."""
        return inspect.unwrap(self.function).__code__.co_filename

    @property
    def paths(self) -> list[Path]:
        """Where the declared files are."""
        return [Path(self.source).parent / file for file in self.files]

    @property
    def parameters(self) -> dict[str, Any]:
        """Every parameter's value: the one that was set, or else the default."""
        defaults = {each.name: each.default for each in self._settable() if each.default is not each.empty}
        return {**defaults, **self.params}

    def _settable(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[self.arguments :]

    def with_params(self, **params: Any) -> Self:
        """The same, with these values for its parameters."""
        settable = self._settable()
        names = [each.name for each in settable]
        takes_any = any(each.kind is each.VAR_KEYWORD for each in settable)
        for name in params:
            if name not in names and not takes_any:
                known = f"its parameters are {', '.join(names)}" if names else "it takes none"
                raise KindofError(f"{self.kind} {self.name!r} has no parameter {name!r}; {known}")
        return replace(self, params={**self.params, **params})

    def describe(self) -> dict[str, Any]:
        """All that decides what it computes, as JSON. Results record this, and the cache is keyed by it."""
        for path in self.paths:
            if not path.exists():
                raise KindofError(f"{self.kind} {self.name!r} declares a file that does not exist: {path}")
        return {
            "function": self.own_name or self.name,
            "code": self.loaded.code if self.loaded else code_digest(self.function),
            "params": json.loads(json.dumps(self.parameters, default=_plain)),
            "files": {file: file_digest(path) for file, path in zip(self.files, self.paths, strict=True)},
        }


def _plain(value: Any) -> str:
    """A parameter that JSON cannot hold, in words that are the same on every run."""
    if hasattr(value, "tolist"):  # An array's own text leaves out its middle.
        return repr(value.tolist())
    if isinstance(value, set | frozenset):
        return repr(sorted(map(repr, value)))
    return getattr(value, "__qualname__", None) or repr(value)


def declared(files: PathLike | Iterable[PathLike]) -> tuple[str, ...]:
    """A decorator's `files`, which may be one or several."""
    several = [files] if isinstance(files, str) or not isinstance(files, Iterable) else files
    return tuple(Path(file).as_posix() for file in several)


def describe_error(error: BaseException, file: str) -> str:
    """An exception in one line, with the last place that it passed in the user's file."""
    message = f"{type(error).__name__}: {' '.join(str(error).split())[:MAX_MESSAGE]}"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f"{message} ({file}, line {lines[-1]})" if lines else message
