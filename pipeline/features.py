"""Run every extractor on every table of pairs."""

import os
from pathlib import Path

from _golds import standards
from _stage import FETCHED, WORK, read_gold, registry, run, write

from kindof.core.errors import KindofError
from kindof.core.terminal import note
from kindof.evaluation.experiment import extract_features
from kindof.features.cache import undeclared_files

WATCHED = ("features", "data/inputs", "data/fetched")


def is_watched(path: Path) -> bool:
    """Whether a file lies in a folder that this stage depends on."""
    return any(Path(os.path.relpath(path)).is_relative_to(folder) for folder in WATCHED)


def main() -> None:
    plugins = registry()
    for plugin in plugins.plugins:
        for path in plugin.paths if is_watched(Path(plugin.source)) else []:
            if not is_watched(path):
                raise KindofError(
                    f"{plugin.kind} {plugin.name!r} declares {os.path.relpath(path)}, where DVC does not see it "
                    f"change. Put it, or a link to it, in {' or '.join(WATCHED)}"
                )
    for standard in standards():
        features = extract_features(standard, read_gold(standard.name), plugins, FETCHED)
        write(features, WORK / "features" / standard.name / "features.parquet")
    for extractor in plugins.extractors:
        for file in undeclared_files(extractor):
            if not is_watched(Path(file)):
                note(f"Warning: {extractor.name} reads {file}, where DVC does not see it change. Move it to features/.")


run(main)
