"""Keeping what users' extractors computed, so that a slow or paid one runs only when its result may differ."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats
from kindof.core.files import home, replacing
from kindof.core.fingerprint import digest, file_digest
from kindof.core.version import __version__
from kindof.counts.resources import Resources
from kindof.features.base import Extractor, column
from kindof.features.watching import watch_reads


def extract_cached(extractors: Iterable[Extractor], pairs: pd.DataFrame, resources: Resources) -> pd.DataFrame:
    """Like `extract`, but an extractor that was loaded from a file or a package is not run on the same thing twice."""
    columns = {each.name: _cached_column(each, pairs, resources) for each in extractors}
    return pd.DataFrame(columns, pairs.index, copy=False)


def _cached_column(extractor: Extractor, pairs: pd.DataFrame, resources: Resources) -> Floats:
    if not (extractor.loaded and extractor.cache):
        return column(extractor, pairs, resources)
    rows = hashlib.sha256(pd.util.hash_pandas_object(pairs, index=False).to_numpy().tobytes()).hexdigest()
    key = digest([__version__, extractor.describe(), rows, resources.taxonomy.store.digest, resources.counts.name])
    path = home() / "features" / f"{key}.npz"
    if (values := _recall(path, extractor)) is not None:
        return values
    with watch_reads(extractor.loaded.reads):
        values = column(extractor, pairs, resources)
    with suppress(OSError):  # Without a place to write, the extractor is merely run again.
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            np.savez(scratch, values=values, undeclared=json.dumps(undeclared_files(extractor)))
    return values


def undeclared_files(extractor: Extractor) -> dict[str, str]:
    """A digest of each file that the extractor was seen to read without declaring it, by its path from here."""
    reads = extractor.loaded.reads if extractor.loaded else set()
    declared = [path.resolve() for path in extractor.paths]
    files = [file for file in reads if not any(map(file.is_relative_to, declared))]
    return {_from_here(file): file_digest(file) for file in files if file.is_file()}


def _from_here(file: Path) -> str:
    """Relative if it can be, since an experiment runs in a copy of the project."""
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)


def _recall(path: Path, extractor: Extractor) -> Floats | None:
    """The values kept at `path`, unless they are missing or damaged, or a file that went into them has changed."""
    try:
        with np.load(path) as kept:
            values, undeclared = kept["values"], json.loads(kept["undeclared"].item())
        unchanged = all(file_digest(Path(file)) == then for file, then in undeclared.items())
    except (OSError, ValueError, EOFError, KeyError, BadZipFile):
        return None
    return values if unchanged and undeclared_files(extractor).keys() <= undeclared.keys() else None
