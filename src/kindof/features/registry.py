"""Collecting plug-ins: the built-in extractors, and what installed packages and users' folders offer."""

import importlib.util
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace as copy_with
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.features.base import Extractor
from kindof.features.paper import SIX
from kindof.features.plugin import Plugin, describe_error
from kindof.features.utility import CU

BUILT_IN = (*SIX, CU)
RESERVED = ("combined", "boosted", "default", "random", "CU_mcrae")
Params = Mapping[str, Mapping[str, Any]]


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
        if found.setdefault(each.name, each) is not each or each.name in RESERVED:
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


def load_extractors(sources: Iterable[PathLike | Plugin] = ()) -> list[Extractor]:
    """The built-in extractors, then those of installed packages and of `sources`."""
    return [each for each in load_plugins(sources) if isinstance(each, Extractor)]


def _installed() -> list[Plugin]:
    found = []
    for entry in sorted(entry_points(group="kindof.features"), key=lambda entry: entry.name):
        try:
            loaded = entry.load()
        except Exception as error:
            raise KindofError(f"the extractor entry point {entry.name!r} raised {describe_error(error, '')}") from error
        found += [loaded] if isinstance(loaded, Plugin) else _in_module(loaded, f"entry point {entry.name!r}")
    return found


def _in_path(path: Path) -> list[Plugin]:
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
        raise KindofError(f"{file} cannot be loaded: {describe_error(error, str(file))}") from error
    finally:
        sys.path.remove(str(file.parent))
    return module


def _in_module(module: object, where: str) -> list[Plugin]:
    found = [each for each in vars(module).values() if isinstance(each, Plugin) and each not in BUILT_IN]
    if not found:
        raise KindofError(f"{where} has no function marked @feature or @ranker; begin a helper file's name with _")
    return found
