"""Collecting plug-ins: the built-in extractors, and what installed packages and users' folders offer."""

import importlib.util
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace as copy_with
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.features.base import Extractor
from kindof.features.paper import SIX
from kindof.features.plugin import Loaded, Plugin, describe_error
from kindof.features.source import code_digest
from kindof.features.utility import CU, CU_parent
from kindof.features.watching import watch_reads

BUILT_IN = (*SIX, CU, CU_parent)
RESERVED = ("combined", "boosted", "default", "random", "CU_mcrae")
Params = Mapping[str, Mapping[str, Any]]
_helpers: set[str] = set()
"""The names of the modules that were imported from beside the last plug-in."""


def load_plugins(
    sources: Iterable[PathLike | Plugin] = (),
    disable: Iterable[str] = (),
    replace: Mapping[str, str] | None = None,
    params: Params | None = None,
) -> list[Plugin]:
    """The extractors and users' rankers in use.

    `sources` are folders, files or plug-ins. `replace={"PMI": "mine"}` puts `mine` in the place of PMI.
    `params={"mine": {"scale": 2}}` sets parameters, under the name that a plug-in had before any replacing.
    """
    found: dict[str, Plugin] = {each.name: each for each in BUILT_IN}
    added = _installed()
    for source in sources:
        added += [source] if isinstance(source, Plugin) else _in_path(Path(source))
    for each in added:
        first = found.setdefault(each.name, each)
        if each.name in RESERVED or not _same(first, each):
            raise KindofError(
                f"{each.kind} {each.name!r} in {each.source}: that name is taken. Rename it; "
                "features.replace in params.yaml, or --replace, can then put it in a built-in one's place"
            )
    order = list(found)

    def pop(name: str) -> Plugin:
        if name not in found:
            raise KindofError(f"there is no extractor {name!r}; choose among {', '.join(found)}")
        return found.pop(name)

    for name, values in (params or {}).items():
        if not isinstance(values, Mapping):
            raise KindofError(f"the parameters of {name!r} must be a mapping, such as {{scale: 2}}; got {values!r}")
        found[name] = pop(name).with_params(**{str(key): value for key, value in values.items()})
    for old, new in (replace or {}).items():
        pop(old)
        found[old] = copy_with(pop(new), name=old, own_name=new)
    for name in disable:
        pop(name)
    if not any(isinstance(each, Extractor) for each in found.values()):
        raise KindofError("every extractor is disabled")
    return [found[name] for name in order if name in found]


def _same(one: Plugin, other: Plugin) -> bool:
    """Whether these are one plug-in that was reached twice, as when two files import it from a helper."""
    return one is other or (one.loaded is not None and one.source == other.source and one.loaded == other.loaded)


def load_extractors(sources: Iterable[PathLike | Plugin] = ()) -> list[Extractor]:
    """The built-in extractors, then those of installed packages and of `sources`."""
    return [each for each in load_plugins(sources) if isinstance(each, Extractor)]


def _installed() -> list[Plugin]:
    entries = sorted(entry_points(group="kindof.features"), key=lambda entry: entry.name)
    return [each for entry in entries for each in _in_entry_point(entry)]


@cache  # Python imports a package once, so what is noted of its code must stay as it was then.
def _in_entry_point(entry: EntryPoint) -> list[Plugin]:
    reads: set[Path] = set()
    try:
        with watch_reads(reads):
            offered = entry.load()
    except Exception as error:
        raise KindofError(f"the extractor entry point {entry.name!r} raised {describe_error(error, '')}") from error
    plugins = [offered] if isinstance(offered, Plugin) else _in_module(offered, f"entry point {entry.name!r}")
    return [_as_loaded(each, reads) for each in plugins]


def _in_path(path: Path) -> list[Plugin]:
    if not path.is_dir() and not (path.is_file() and path.suffix == ".py"):
        raise KindofError(f"{path}: no such folder of extractors")
    found = []
    for file in sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path]:
        reads: set[Path] = set()
        with watch_reads(reads):
            module = _import(file)
        found += [_as_loaded(each, reads) for each in _in_module(module, str(file))]
    return found


def _as_loaded(plugin: Plugin, reads: set[Path]) -> Plugin:
    """`reads` are the files that were read while its module was imported."""
    return copy_with(plugin, loaded=Loaded(code_digest(plugin.function), set(reads)))


def _import(file: Path) -> ModuleType:
    """Files whose names begin with _ are not loaded, but the others can import them."""
    spec = importlib.util.spec_from_file_location(f"kindof_feature_{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        with _helpers_beside(file):
            # Not exec_module: cached bytecode would miss an edit made within the same second.
            exec(compile(file.read_bytes(), str(file.absolute()), "exec"), vars(module))
    except Exception as error:
        raise KindofError(f"{file} cannot be loaded: {describe_error(error, str(file.absolute()))}") from error
    return module


@contextmanager
def _helpers_beside(file: Path) -> Iterator[None]:
    """Let the block import from the file's folder, afresh: a helper may have been edited since it was last imported."""
    while _helpers:
        sys.modules.pop(_helpers.pop(), None)
    folder, before, dont_write_bytecode = file.absolute().parent, set(sys.modules), sys.dont_write_bytecode
    importlib.invalidate_caches()
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = dont_write_bytecode
        for name in set(sys.modules) - before:
            source = Path(getattr(sys.modules[name], "__file__", None) or "none")
            if source.with_suffix("").is_relative_to(folder / name.partition(".")[0]):
                _helpers.add(name)


def _in_module(module: object, where: str) -> list[Plugin]:
    found = [each for each in vars(module).values() if isinstance(each, Plugin) and each not in BUILT_IN]
    if not found:
        raise KindofError(f"{where} has no function marked @feature or @ranker; begin a helper file's name with _")
    return found
