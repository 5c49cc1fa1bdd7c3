"""The line that says what a score means. Two results can be compared if their signatures are the same."""

import hashlib
from collections.abc import Mapping
from typing import Any

import pandas as pd

from kindof.core.fingerprint import digest
from kindof.core.version import __version__
from kindof.gold.tallies import OpenGold, word_keys
from kindof.gold.votes import Gold
from kindof.lexicon.taxonomy import Taxonomy

SHOWN = 8
"""Characters of a digest."""


def signature(
    name: str, gold: Gold, open_gold: OpenGold, notes: Mapping[str, Any], taxonomy: Taxonomy, resamples: int, seed: int
) -> str:
    """`notes` are those of the gold's `Scores`."""
    parts = [
        f"kindof:{__version__}",
        f"wordnet:{taxonomy.edition}:{taxonomy.store.digest[:SHOWN]}",
        f"counts:{notes['coverage']['counts']}",
        f"gold:{name}:{_votes_digest(gold, open_gold)}",
        f"bootstrap:{resamples}:{seed}",
        f"rankers:{digest([notes['settings'], notes['fitted_on']])[:SHOWN]}",
    ]
    if plugins := notes["plugins"]:
        changes = ",".join(_change(*each) for each in plugins.items())
        parts.append(f"features:{changes}:{digest(plugins)[:SHOWN]}")
    return "|".join(parts)


def _change(name: str, plugin: Mapping[str, Any] | None) -> str:
    """-CU for one left out, +early(scale=2) for one added, and PMI=early(scale=2) for one in another's place."""
    if plugin is None:
        return f"-{name}"
    called = f"+{name}" if plugin["function"] == name else f"{name}={plugin['function']}"
    params = ",".join(f"{key}={value}" for key, value in plugin["params"].items())
    return f"{called}({params})" if params else called


def _votes_digest(gold: Gold, open_gold: OpenGold) -> str:
    """Of the votes that count under either protocol, so that neither row order nor file format changes it."""
    votes = gold.pairs[["member", "candidate"]].assign(votes=gold.votes["votes"].round(6))[gold.chosen]
    tallies = open_gold.tallies[["item", "key", "votes", "rating"]].round(6)
    words = word_keys(open_gold.words["word"]) + "|" + open_gold.words["sense"]
    found = hashlib.sha256(votes.sort_values(list(votes.columns)).to_numpy(dtype="<f8").tobytes())
    for table in tallies, words:
        found.update(pd.util.hash_pandas_object(table, index=False).to_numpy().astype("<u8").tobytes())
    return found.hexdigest()[:SHOWN]
