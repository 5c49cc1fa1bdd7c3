"""The line that says what a score means. Two results can be compared if their signatures are the same."""

import hashlib
from collections.abc import Mapping
from typing import Any

from kindof.core.fingerprint import digest
from kindof.core.version import __version__
from kindof.gold.votes import Gold
from kindof.lexicon.taxonomy import Taxonomy

SHOWN = 8
"""Characters of a digest."""


def signature(name: str, gold: Gold, notes: Mapping[str, Any], taxonomy: Taxonomy, resamples: int, seed: int) -> str:
    """`notes` are those of the gold's `Scores`."""
    parts = [
        f"kindof:{__version__}",
        f"wordnet:{taxonomy.edition}:{taxonomy.store.digest[:SHOWN]}",
        f"counts:{notes['coverage']['counts']}",
        f"gold:{name}:{_votes_digest(gold)}",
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


def _votes_digest(gold: Gold) -> str:
    """Of the votes that count, so that neither row order nor file format changes it."""
    votes = gold.pairs[["member", "candidate"]].assign(votes=gold.votes["votes"].round(6))[gold.chosen]
    return hashlib.sha256(votes.sort_values(list(votes.columns)).to_numpy(dtype="<f8").tobytes()).hexdigest()[:SHOWN]
