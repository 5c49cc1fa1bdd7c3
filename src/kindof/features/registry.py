"""Collecting extractors: the built-in ones, those of installed packages, and those in folders."""

import importlib.util
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace as renamed
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.features.base import Extractor, describe
from kindof.features.paper import SIX
from kindof.features.utility import CU

BUILT_IN = (*SIX, CU)
RESERVED = ("combined", "boosted", "default", "random", "CU_mcrae")


def load_extractors(
    sources: Iterable[PathLike | Extractor] = (), disable: Iterable[str] = (), replace: Mapping[str, str] | None = None
) -> list[Extractor]:
    """`sources` are folders, files or extractors. `replace={"PMI": "mine"}` puts `mine` in the place of PMI."""
    found = {each.name: each for each in BUILT_IN}
    added = _installed()
    for source in sources:
        added += [source] if isinstance(source, Extractor) else _in_path(Path(source))
    for each in added:
        if found.setdefault(each.name, each) is not each or each.name in RESERVED:
            raise KindofError(
                f"extractor {each.name!r} in {each.function.__code__.co_filename}: that name is taken. Rename it; "
                "features.replace in params.yaml, or --replace, can then put it in a built-in one's place"
            )

    def pop(name: str) -> Extractor:
        if name not in found:
            raise KindofError(f"there is no extractor {name!r}; the extractors are {', '.join(found)}")
        return found.pop(name)

    order = list(found)
    for old, new in (replace or {}).items():
        pop(old)
        found[old] = renamed(pop(new), name=old)
    for name in disable:
        pop(name)
    if not found:
        raise KindofError("every extractor is disabled")
    return [found[name] for name in order if name in found]


def _installed() -> list[Extractor]:
    found = []
    for entry in sorted(entry_points(group="kindof.features"), key=lambda entry: entry.name):
        try:
            loaded = entry.load()
        except Exception as error:
            raise KindofError(f"the extractor entry point {entry.name!r} raised {describe(error, '')}") from error
        found += [loaded] if isinstance(loaded, Extractor) else _in_module(loaded, f"entry point {entry.name!r}")
    return found


def _in_path(path: Path) -> list[Extractor]:
    if not path.is_dir() and not (path.is_file() and path.suffix == ".py"):
        raise KindofError(f"{path}: no such folder of extractors")
    files = sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path]
    return [each for file in files for each in _in_module(_import(file), str(file))]


def _import(file: Path) -> ModuleType:
    """Files whose names begin with _ are not loaded, but the others can import them."""
    spec = importlib.util.spec_from_file_location(f"kindof_feature_{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(file.parent))
    try:
        # Not exec_module: cached bytecode would miss an edit made within the same second.
        exec(compile(file.read_bytes(), str(file), "exec"), vars(module))
    except Exception as error:
        raise KindofError(f"{file} cannot be loaded: {describe(error, str(file))}") from error
    finally:
        sys.path.remove(str(file.parent))
    return module


def _in_module(module: object, where: str) -> list[Extractor]:
    found = [each for each in vars(module).values() if isinstance(each, Extractor) and each not in BUILT_IN]
    if not found:
        raise KindofError(f"{where} has no function marked @feature; begin a helper file's name with _")
    return found
