"""A model's file. docs/formats.md describes it.

It holds the gold's words and answers as text, and the trees in LightGBM's text form. What the snapshots made of those
words is there too, but only to save time: under other snapshots it is made again.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse

from kindof.core import store
from kindof.core.errors import KindofError
from kindof.core.files import PathLike, require_replaceable
from kindof.core.store import DamagedFileError, Store
from kindof.core.terminal import note
from kindof.core.version import __version__
from kindof.rankers.model.clues import TRAITS, VIEWS, Profiles, Reader
from kindof.rankers.model.examples import Examples
from kindof.rankers.model.learning import Calibration, Scorer
from kindof.rankers.model.memory import FEATURES, Memory, Study

KIND = "model"
FORMAT = 1
"""Raise it when a feature changes its meaning. A feature may be added without: trees name those that they use."""
STUDY_REVISION = 1
"""Raise it when the same snapshots would give another `Study`."""


@dataclass(frozen=True)
class Model:
    memory: Memory
    scorer: Scorer
    fitted_on: str
    """In words that follow "fitted on"."""
    digest: str
    """Of the file's contents."""


def check_output(path: PathLike) -> None:
    """Refuse a path that holds anything but a model, or that lies in no folder."""
    require_replaceable(path, "a kindof model", _is_model)
    if Path(path).is_dir():
        raise KindofError(f"{path} is a folder; name a file to write")
    if not Path(path).parent.is_dir():
        raise KindofError(f"{path}: there is no folder {Path(path).parent}")


def _is_model(path: Path) -> bool:
    try:
        Store(path, KIND)
    except KindofError:
        return False
    return True


def write_model(path: PathLike, memory: Memory, scorer: Scorer, about: dict[str, Any]) -> None:
    """`about` has `fitted_on`, and anything else that a reader of the header may want to know."""
    examples, study, taxonomy = memory.examples, memory.study, memory.reader.taxonomy
    meta = {
        **about,
        "model_format": FORMAT,
        "kindof": __version__,
        "wordnet": taxonomy.edition,
        "language": taxonomy.language,
        "snapshots": _snapshots(memory.reader),
        "calibration": scorer.calibration._asdict(),
    }
    columns = {
        "words": examples.words,
        "senses": examples.senses,
        "names": examples.names,
        **_matrix_columns("shares", examples.shares),
        "trees": scorer.trees.model_to_string().split("\n") if scorer.trees else [],
        "study.keys": study.keys,
        **_matrix_columns("study.offered", study.offered),
        **_profile_columns("study.words", study.words),
        **_profile_columns("study.names", study.names),
    }
    check_output(path)
    store.write(path, KIND, meta, columns)


def read_model(path: PathLike, reader: Reader) -> Model:
    """Raises `KindofError` for a file that is no model, is damaged, or was fitted under another wordnet."""
    path = Path(path)
    if path.is_file() and not store.is_store(path):
        raise KindofError(f"{path} is not a kindof model; 'kindof fit' makes one")
    file = Store(path, KIND)
    file.verify()
    try:
        return _read(file, reader)
    except KindofError:
        raise
    except (KeyError, TypeError, ValueError, lightgbm.basic.LightGBMError) as error:
        raise DamagedFileError(f"{path} is damaged: a part of the model is missing or cannot be read") from error


def _read(file: Store, reader: Reader) -> Model:
    meta, edition = file.meta, reader.taxonomy.edition
    if meta["model_format"] != FORMAT:
        raise KindofError(
            f"{file.path} is a model of format {meta['model_format']}; this kindof reads {FORMAT}. Upgrade kindof."
        )
    if meta["wordnet"] != edition:
        raise KindofError(
            f"{file.path} was fitted under the wordnet {meta['wordnet']}, but the one in use is {edition}; "
            "give the same --wordnet as to 'kindof fit', or fit it again"
        )
    words, senses, names = (file.strings(name).all for name in ("words", "senses", "names"))
    examples = Examples(words, senses, names, _matrix(file, "shares", len(names)))
    scorer = Scorer(_trees(file), Calibration(**meta["calibration"]))
    if meta["snapshots"] == _snapshots(reader):
        keys = file.strings("study.keys").all
        profiles = _profiles(file, "study.words", VIEWS), _profiles(file, "study.names", ["spelling"])
        study = Study(*profiles, keys, _matrix(file, "study.offered", len(keys)))
    else:
        note(
            f"{file.path} was fitted beside other data (kindof {meta['kindof']}), so its words are being read again "
            "and its answers may differ a little. Fit it again to save this time."
        )
        study = Study.of(examples, reader)
    return Model(Memory(examples, study, reader), scorer, meta["fitted_on"], file.digest)


def _trees(file: Store) -> Any:
    lines = file.strings("trees").all
    trees = lightgbm.Booster(model_str="\n".join(lines)) if lines else None
    if trees and not set(trees.feature_name()) <= set(FEATURES):
        raise KindofError(f"{file.path} uses features that this kindof lacks. Upgrade kindof.")
    return trees


def _snapshots(reader: Reader) -> dict[str, Any]:
    return {**reader.snapshots(), "study": STUDY_REVISION}


def _matrix_columns(name: str, matrix: Any) -> dict[str, Any]:
    return {
        name: matrix.indices.astype(np.int32),
        f"{name}.starts": matrix.indptr.astype(np.int32),
        f"{name}.values": matrix.data.astype(np.float32),
    }


def _matrix(file: Store, name: str, width: int) -> Any:
    values, columns, starts = (file.array(part).copy() for part in (f"{name}.values", name, f"{name}.starts"))
    matrix = sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, width))
    matrix.check_format()
    return matrix


def _profile_columns(name: str, profiles: Profiles) -> dict[str, Any]:
    columns = {f"{name}.meaning": profiles.meaning.astype(np.float16).view(np.uint16).ravel()}
    for view, matrix in profiles.traits.items():
        columns |= _matrix_columns(f"{name}.{view}", matrix)
    return columns


def _profiles(file: Store, name: str, views: Any) -> Profiles:
    traits = {view: _matrix(file, f"{name}.{view}", TRAITS) for view in views}
    meaning, count = file.array(f"{name}.meaning").view(np.float16), traits["spelling"].shape[0]
    return Profiles(meaning.astype(np.float32).reshape(count, len(meaning) // count), traits)
