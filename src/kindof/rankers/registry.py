"""The one place where a ranker's name gets its meaning, for `rank`, `evaluate` and the pipeline alike."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.counts.resources import Resources
from kindof.features.base import Extractor
from kindof.features.cache import extract_cached
from kindof.features.plugin import Plugin
from kindof.features.registry import BUILT_IN, Params, load_plugins
from kindof.gold.sample import sample_answers
from kindof.gold.sources import open_gold
from kindof.gold.votes import Gold, is_test_word, require_nouns, resolve
from kindof.rankers.ancestors import FeatureRanker
from kindof.rankers.base import Ranker
from kindof.rankers.boosted import ROUNDS, fit_boosted
from kindof.rankers.combined import STEPS, fit_combined
from kindof.rankers.default.ranker import DefaultRanker
from kindof.rankers.estimator import Estimator
from kindof.rankers.fitted import FittedRanker, Learner, Training

STANDARD = ("combined", "boosted", "default")
DEVELOPMENT = "the development sample of definitions"


class Registry:
    """Every ranker that can be had with these resources and plug-ins.

    `features`, `disable`, `replace` and `params` are as for `load_plugins`. `steps` belongs to `combined`, and
    `rounds` to `boosted`. `development` takes the place of the default development sample.
    """

    def __init__(
        self,
        resources: Resources,
        features: Iterable[PathLike | Plugin] = (),
        *,
        disable: Iterable[str] = (),
        replace: Mapping[str, str] | None = None,
        params: Params | None = None,
        steps: int = STEPS,
        rounds: int = ROUNDS,
        development: Gold | None = None,
    ) -> None:
        self.resources, self._development = resources, development
        self.plugins = load_plugins(features, disable, replace, params)
        self._named = {each.name: each for each in self.plugins if isinstance(each, Extractor)}
        self.extractors = [each for each in self._named.values() if not each.lacks(resources)]
        """Those that can be used with these resources."""
        self.estimators = [each for each in self.plugins if isinstance(each, Estimator)]
        learners = [
            Learner("combined", partial(fit_combined, steps=steps), {"steps": steps}),
            Learner("boosted", partial(fit_boosted, rounds=rounds), {"rounds": rounds}),
            *(Learner(each.name, each.fit) for each in self.estimators),
        ]
        self.learners = {each.name: each for each in learners}

    def get(self, name: PathLike) -> Ranker | Learner:
        """What a name stands for, in any letter case. LEARNER@GOLD is that learner, fitted on that gold.

        Anything else is the path of a model from `kindof fit`.
        """
        if not isinstance(name, str):
            return self._model(name)
        extractors = self._named
        names = [DefaultRanker.name, *self.learners, *extractors]
        given, _, gold = name.partition("@")
        known = given if given in names else next((each for each in names if each.lower() == given.lower()), None)
        if known is None and (Path(name).is_file() or Path(given).suffix or os.sep in given):
            return self._model(name)
        if known is None:
            raise KindofError(f"unknown ranker {name!r}; choose among {', '.join(names)}, or name a model's file")
        if known in self.learners:
            return self._fit(self.learners[known], gold, f"{known}@{Path(gold).stem}") if gold else self.learners[known]
        if gold:
            raise KindofError(f"{known} cannot be fitted on a gold; those that can are {', '.join(self.learners)}")
        if known in extractors:
            return FeatureRanker(extractors[known], self.resources)
        return DefaultRanker(self.resources.taxonomy)

    def _model(self, path: PathLike) -> Ranker:
        from kindof.rankers.model.ranker import ModelRanker  # LightGBM is slow to load.

        return ModelRanker(path, self.resources.taxonomy)

    def ready(self, name: PathLike) -> Ranker:
        """A ranker that can answer. A learner that names no gold is fitted on the one that ships, and named so."""
        found = self.get(name)
        return self._fit(found, "definitions", f"{found.name}@definitions") if isinstance(found, Learner) else found

    def lineup(self, chosen: Sequence[PathLike | Ranker] = STANDARD) -> list[Ranker | Learner]:
        """What an evaluation compares: each extractor alone, then the `chosen` rankers, then users' own."""
        found: dict[str, Ranker | Learner] = {}
        for each in [*self._named, *chosen, *(each.name for each in self.estimators)]:
            entry = each if isinstance(each, Ranker) else self.get(each)
            if entry.name in found and not (isinstance(each, str) and each.lower() == entry.name.lower()):
                raise KindofError(f"there is already a ranker called {entry.name}; rename the other")
            found[entry.name] = entry
        return list(found.values())

    @cached_property
    def development(self) -> Training:
        """The development sample. It is made from glosses, so what reads them is left out."""
        taxonomy = self.resources.taxonomy
        sample = self._development or resolve(sample_answers(taxonomy, "development"), taxonomy)
        return self._training(DEVELOPMENT, sample, [each for each in self.extractors if not each.reads_glosses])

    def _training(self, name: str, gold: Gold, extractors: Sequence[Extractor]) -> Training:
        return Training(name, gold, extract_cached(extractors, gold.pairs, self.resources), extractors, self.resources)

    def _fit(self, learner: Learner, gold: str, name: str) -> Ranker:
        """Fit on a gold with a name, or in a file. Test words are left out, so that it can be scored there too."""
        if gold == "definitions":
            return FittedRanker(learner, self.development, self.development.gold.chosen, name)
        taxonomy = self.resources.taxonomy
        standard = open_gold(gold, taxonomy)
        answers = standard.answers if standard.development is None else standard.development
        votes = resolve(answers[answers["rating"].isna()], taxonomy, standard.min_votes)
        rows = ~require_nouns(votes, gold).rows(votes.nouns["word"].map(is_test_word)).astype(bool)
        if not np.any(rows):
            raise KindofError(f"{gold} has only test words, and nothing is fitted on those")
        training = self._training(f"the training words of {Path(gold).stem}", votes, self.extractors)
        ranker = FittedRanker(learner, training, rows, name)
        ranker.uses_model_labels = standard.model_labelled
        return ranker

    def describe(self) -> dict[str, Any]:
        """How the plug-ins differ from the built-in extractors. One that was left out is None."""
        names = {each.name for each in self.plugins}
        left_out = {each.name: None for each in BUILT_IN if each.name not in names}
        return {**left_out, **{each.name: each.describe() for each in self.plugins if each not in BUILT_IN}}
