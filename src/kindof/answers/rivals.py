"""Answers from a ranker other than the default, computed on the spot."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from kindof.answers.results import Candidate
from kindof.candidates.pairs import make_pairs
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.counts.resources import Resources
from kindof.features.base import extract
from kindof.features.registry import load_extractors
from kindof.gold.sample import sample_answers
from kindof.gold.votes import resolve
from kindof.rankers.boosted import fit_boosted
from kindof.rankers.combined import fit_combined, posterior
from kindof.rankers.training import Examples, ranks

FITS: dict[str, Any] = {"combined": fit_combined, "boosted": fit_boosted}


class Rival:
    """Its probabilities are Eq. 3 with itself as the only function: shares of rank, and not calibrated."""

    def __init__(self, name: str, resources: Resources, features: Sequence[PathLike]) -> None:
        extractors = load_extractors(features)
        names = ["default", *FITS, *(each.name for each in extractors)]
        self._name = name if name in names else next((each for each in names[1:] if each.lower() == name.lower()), "")
        if not self._name:
            raise KindofError(f"unknown ranker {name!r}; choose among {', '.join(names)}")
        self._resources = resources
        self._extractors = [
            each for each in extractors if (not each.reads_glosses if self._name in FITS else each.name == self._name)
        ]

    def _examples(self, pairs: pd.DataFrame, winners: Any = None) -> Examples:
        return Examples(extract(self._extractors, pairs, self._resources), pairs["noun"].to_numpy(), winners)

    @cached_property
    def _model(self) -> Any:
        taxonomy = self._resources.taxonomy
        sample = resolve(sample_answers(taxonomy, "development"), taxonomy)
        return FITS[self._name](self._examples(sample.pairs, sample.winners).only(sample.chosen))

    def rank(self, members: list[int]) -> list[tuple[Candidate, ...]]:
        if not members:
            return []
        taxonomy = self._resources.taxonomy
        pairs = make_pairs(taxonomy, np.array(members))
        examples = self._examples(pairs)
        scores = self._model.score(examples) if self._name in FITS else examples.features[self._name]
        pairs["p"] = posterior(ranks(pd.DataFrame({"score": scores}), examples.noun), np.ones(1), examples.noun)
        ranked: list[list[Candidate]] = [[] for _ in members]
        rows = pairs.sort_values("p", ascending=False, kind="stable")[["noun", "label", "candidate", "p"]]
        for noun, label, synset, p in rows.itertuples(index=False):
            ranked[noun].append(Candidate(label, taxonomy.names[synset], round(p, 3), label))
        return list(map(tuple, ranked))
