"""What every stage does: read its parameters, and pass tables on through data/work."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from kindof.core.errors import KindofError
from kindof.core.terminal import note, printable
from kindof.counts.resources import Resources
from kindof.gold.votes import Gold
from kindof.lexicon.editions import open_wordnet
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.registry import Registry

WORK, RESULTS = Path("data/work"), Path("eval/results")
FETCHED = Path("data/fetched")
DEVELOPMENT = "_development"
_GOLD_PARTS = ("nouns", "pairs", "votes", "ballots", "skipped")
_KINDS = {
    int: "a whole number",
    bool: "true or false",
    list: "a list of names",
    dict: "a mapping",
    str: "a name or a path",
}
# The parameters that params.yaml may leave out, and what they then are.
_DEFAULTS = {
    "gold.sets": ["cao", "mcrae", "wcl"],
    "gold.layout": {},
    "features.params": {},
    "rank.ablate": True,
    "evaluate.show": "auto",
}


def param(name: str, kind: type, least: int = 0) -> Any:
    """A value of params.yaml, by its dotted name. It must be of this `kind`; a number must be at least `least`."""
    value = yaml.safe_load(Path("params.yaml").read_bytes())
    for key in name.split("."):
        if isinstance(value, dict) and key not in value and name in _DEFAULTS:
            return _DEFAULTS[name]
        if not isinstance(value, dict) or key not in value:
            raise KindofError(f"params.yaml has no {name}")
        value = value[key]
    if kind in (list, dict) and value is None:
        return kind()
    too_small = type(value) is int and value < least
    not_names = type(value) is list and not all(isinstance(each, str) for each in value)
    if type(value) is not kind or too_small or not_names:
        wanted = f"{_KINDS[int]}, at least {least}" if kind is int else _KINDS[kind]
        raise KindofError(f"{name} must be {wanted}; it is {value!r}")
    return value


def source(name: str) -> str:
    """The `wordnet` or `counts` parameter."""
    return watched(name, param(name, str))


def watched(name: str, value: str) -> str:
    """A value of the parameter `name`. If it is a file whose changes DVC will not see, a note says so."""
    if Path(value).exists() and not Path(value).resolve().is_relative_to(Path("data/inputs").resolve()):
        note(f"{name}: {value} is outside data/inputs, so after changing it run: dvc repro --force")
    return value


def taxonomy() -> Taxonomy:
    return open_wordnet(source("wordnet"))


def names(folder: str) -> list[str]:
    """The golds that an earlier stage wrote: the two that ship, then the rest."""
    found = sorted(path.name for path in (WORK / folder).iterdir())
    return sorted(found, key=lambda name: name not in ("definitions", "quoted"))


def registry(**options: Any) -> Registry:
    """The extractors and rankers that params.yaml and features/ call for."""
    return Registry(
        Resources(taxonomy(), source("counts")),
        ["features"],
        disable=param("features.disable", list),
        replace=param("features.replace", dict),
        params=param("features.params", dict),
        **options,
    )


def write(value: Any, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(value, pd.DataFrame):
        value.to_parquet(path)
    else:
        path.write_text(json.dumps(value, indent=1, allow_nan=False) + "\n", encoding="utf-8", newline="\n")


def read(path: Path) -> Any:
    return pd.read_parquet(path) if path.suffix == ".parquet" else json.loads(path.read_bytes())


def write_gold(gold: Gold, name: str) -> None:
    for part in _GOLD_PARTS:
        write(getattr(gold, part), WORK / "pairs" / name / f"{part}.parquet")


def read_gold(name: str) -> Gold:
    return Gold(*(read(WORK / "pairs" / name / f"{part}.parquet") for part in _GOLD_PARTS))


def run(stage: Callable[[], None]) -> None:
    try:
        stage()
    except (KindofError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")
