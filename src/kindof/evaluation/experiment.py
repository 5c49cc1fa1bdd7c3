"""From a gold standard's answers to its figures. `evaluate` takes these steps at once; the pipeline, a stage each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from kindof.evaluation.scores import Scores, fit_lineup, score_gold
from kindof.evaluation.summary import summarise
from kindof.features.base import Extractor, extract
from kindof.features.cache import extract_cached
from kindof.features.utility import mcrae_utility
from kindof.gold.human import MIN_VOTES, SETS, read_mcrae_norms
from kindof.gold.sources import ABOUT
from kindof.gold.votes import Gold, require_nouns, resolve
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.ancestors import FeatureRanker
from kindof.rankers.base import Origin, Ranker
from kindof.rankers.registry import STANDARD, Registry


@dataclass(frozen=True)
class Source:
    """A gold standard's name. One that is not `built_in` is a user's own, whatever it is called."""

    name: str
    built_in: bool

    @property
    def known_as(self) -> str:
        """The key under which kindof keeps facts about it; empty for a user's own."""
        return self.name if self.built_in else ""

    def origin(self, taxonomy: Taxonomy) -> Origin:
        return Origin(self.name, from_glosses=self.known_as == "definitions")


def find_candidates(source: Source, answers: pd.DataFrame, taxonomy: Taxonomy) -> Gold:
    """Step 1: the table of pairs for the gold's nouns, with the votes beside it."""
    return require_nouns(resolve(answers, taxonomy, MIN_VOTES.get(source.known_as, 0)), source.name)


def extract_features(source: Source, gold: Gold, registry: Registry, fetched: Path | None = None) -> pd.DataFrame:
    """Step 2: a column for each extractor that is applicable. `fetched` is the folder of the fetched sets."""
    resources, origin = registry.resources, source.origin(registry.resources.taxonomy)
    applicable = [each for each in registry.extractors if not FeatureRanker(each, resources).not_applicable(origin)]
    own = extract(_own_extractors(source, fetched), gold.pairs, resources)
    return extract_cached(applicable, gold.pairs, resources).join(own)


def score_rankers(
    source: Source,
    gold: Gold,
    features: pd.DataFrame,
    registry: Registry,
    rankers: Sequence[str | Ranker] = STANDARD,
    fetched: Path | None = None,
) -> Scores:
    """Step 3: fit what must be fitted, and score the pairs with each extractor alone and with the `rankers`."""
    resources = registry.resources
    own = [FeatureRanker(each, resources) for each in _own_extractors(source, fetched)]
    lineup = fit_lineup(registry.lineup([*own, *rankers]), gold, source.origin(resources.taxonomy), features, registry)
    scores = score_gold(lineup, gold, features, resources.taxonomy)
    scores.notes["coverage"] = resources.coverage(gold.pairs[gold.chosen])
    scores.notes["plugins"] = registry.describe()
    return scores


def measure(
    source: Source, gold: Gold, scores: Scores, taxonomy: Taxonomy, resamples: int = 1000, seed: int = 0
) -> dict[str, Any]:
    """Step 4: the figures that are reported."""
    return {**summarise(source.name, gold, scores, taxonomy, resamples, seed), "about": ABOUT.get(source.known_as, "")}


def run_experiment(
    source: Source, answers: pd.DataFrame, registry: Registry, rankers: Sequence[str | Ranker] = STANDARD
) -> tuple[Gold, dict[str, Any]]:
    """All four steps."""
    taxonomy = registry.resources.taxonomy
    gold = find_candidates(source, answers, taxonomy)
    features = extract_features(source, gold, registry)
    scores = score_rankers(source, gold, features, registry, rankers)
    return gold, measure(source, gold, scores, taxonomy)


def _own_extractors(source: Source, fetched: Path | None) -> list[Extractor]:
    """Extractors made from data that come with one gold. They are scored alone, and no learner gets them."""
    if source.known_as != "mcrae":
        return []
    return [mcrae_utility(read_mcrae_norms(SETS["mcrae"].require(fetched)))]
