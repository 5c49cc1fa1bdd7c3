"""From a gold standard's answers to its figures. `evaluate` takes these steps at once; the pipeline, a stage each."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from kindof.evaluation.ablation import ablations, summarise_ablation
from kindof.evaluation.asking import ask, fitted_words
from kindof.evaluation.metrics import Judge
from kindof.evaluation.open_measures import open_measures
from kindof.evaluation.open_summary import summarise_open, summarise_ratings, summarise_semeval
from kindof.evaluation.scores import Scores, fit_lineup, score_gold
from kindof.evaluation.signature import signature
from kindof.evaluation.summary import summarise
from kindof.features.base import Extractor, extract
from kindof.features.cache import extract_cached
from kindof.features.utility import mcrae_utility
from kindof.gold.human import SETS, read_mcrae_norms
from kindof.gold.sources import GoldStandard, named_answers
from kindof.gold.tallies import OpenGold
from kindof.gold.votes import Gold, resolve
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.ancestors import FeatureRanker
from kindof.rankers.base import Origin, Ranker
from kindof.rankers.fitted import Learner, Training
from kindof.rankers.registry import STANDARD, Registry

_SHOWN_NOTES = (
    "asked",
    "predictions",
    "not_applicable",
    "fitting",
    "weights",
    "fitted_on",
    "settings",
    "coverage",
    "plugins",
)


def origin_of(standard: GoldStandard, taxonomy: Taxonomy) -> Origin:
    """A user's own gold is taken to be in the wordnet's language."""
    language = standard.language or taxonomy.language
    return Origin(standard.name, standard.is_named("definitions"), standard.model_labelled, language)


def find_candidates(standard: GoldStandard, taxonomy: Taxonomy) -> Gold:
    """Step 1: the table of pairs for the gold's nouns, with the votes beside it. A rating is no vote."""
    return resolve(standard.answers[standard.answers["rating"].isna()], taxonomy, standard.min_votes)


def extract_features(
    standard: GoldStandard, gold: Gold, registry: Registry, fetched: Path | None = None
) -> pd.DataFrame:
    """Step 2: a column for each extractor that is applicable. `fetched` is the folder of the fetched sets."""
    if gold.pairs.empty:
        return pd.DataFrame(index=gold.pairs.index)
    resources, origin = registry.resources, origin_of(standard, registry.resources.taxonomy)
    applicable = [each for each in registry.extractors if not FeatureRanker(each, resources).not_applicable(origin)]
    own = extract(_own_extractors(standard, fetched), gold.pairs, resources)
    return extract_cached(applicable, gold.pairs, resources).join(own)


def score_rankers(
    standard: GoldStandard,
    gold: Gold,
    open_gold: OpenGold,
    features: pd.DataFrame,
    registry: Registry,
    rankers: Sequence[str | Ranker] = STANDARD,
    learners: Sequence[Learner] = (),
    *,
    ablate: bool = False,
    fetched: Path | None = None,
) -> Scores:
    """Step 3: fit what must be fitted. Each extractor and the `rankers` score the pairs, and answer the words.

    So do any `learners` that the registry lacks. With `ablate`, so does each of the registry's own fitted rankers
    without each of its extractors.
    """
    resources, taxonomy = registry.resources, registry.resources.taxonomy
    origin = origin_of(standard, taxonomy)
    own = [FeatureRanker(each, resources) for each in _own_extractors(standard, fetched)]
    entries = registry.lineup([*own, *rankers])
    development = _development(standard, registry)
    lineup = fit_lineup([*entries, *learners], gold, origin, features, registry, development)
    scores = score_gold(lineup, gold, features, taxonomy)

    to_ablate = [each for each in entries if isinstance(each, Learner)] if ablate else []
    planned = list(ablations(to_ablate, lineup.rankers))
    ablated = fit_lineup([each.learner for each in planned], gold, origin, features, registry, development)
    scores.ablated = score_gold(ablated, gold, features, taxonomy).table
    scores.said, scores.asked_pairs = ask([*lineup.rankers, *ablated.rankers], open_gold, resources)
    scores.fitted = fitted_words([*lineup.rankers, *ablated.rankers], open_gold, origin, taxonomy)
    scores.notes |= {
        "words": len(open_gold.words),
        "ablated": {each.learner.name: {"ranker": each.ranker, "without": each.without} for each in planned},
        "coverage": resources.coverage(gold.pairs[gold.chosen]),
        "plugins": registry.describe(),
    }
    return scores


def measure(
    standard: GoldStandard,
    gold: Gold,
    open_gold: OpenGold,
    scores: Scores,
    taxonomy: Taxonomy,
    resamples: int = 1000,
    seed: int = 0,
    *,
    fetched: Path | None = None,
) -> dict[str, Any]:
    """Step 4: the figures that are reported. A part that does not apply to this gold is None."""
    bootstrap = resamples, seed
    result = {
        "gold": standard.name,
        "open": None if standard.is_rated else summarise_open(open_gold, scores, *bootstrap),
        "ratings": summarise_ratings(open_gold, scores, *bootstrap) if standard.is_rated else None,
        "semeval": None,
        **summarise(gold, scores, taxonomy, *bootstrap),
        "ablation": None if standard.is_rated else _ablation(gold, open_gold, scores, *bootstrap),
        "wordnet": taxonomy.edition,
        "signature": signature(standard.name, gold, open_gold, scores.notes, taxonomy, *bootstrap),
        **{key: scores.notes[key] for key in _SHOWN_NOTES if key in scores.notes},
        "about": standard.about,
        "model_labelled": standard.model_labelled,
        "reading": list(standard.notes),
    }
    if standard.is_semeval:
        result["semeval"] = summarise_semeval(open_gold, scores, _training_set(standard, fetched), *bootstrap)
    return result


def _ablation(
    gold: Gold, open_gold: OpenGold, scores: Scores, resamples: int, seed: int
) -> list[dict[str, Any]] | None:
    ablated = scores.notes["ablated"]
    if not ablated:
        return None
    names = [*ablated, *dict.fromkeys(each["ranker"] for each in ablated.values())]
    top = {name: open_measures(scores.said_by(name), open_gold)[["top"]] for name in names}
    per_word = [{name: figures[~scores.fitted_on(name)] for name, figures in top.items()}]
    if not gold.nouns.empty:
        judge, table = Judge(gold), scores.table.join(scores.ablated)
        per_word.append({name: judge(table[name].to_numpy())[["ra", "em"]] for name in names})
    return summarise_ablation(ablated, per_word, resamples, seed)


def _development(standard: GoldStandard, registry: Registry) -> Training | None:
    """The gold's own development part, ready to learn from."""
    if standard.development is None:
        return None
    gold, resources = resolve(standard.development, registry.resources.taxonomy), registry.resources
    features = extract_cached(registry.extractors, gold.pairs, resources)
    return Training(f"the development part of {standard.name}", gold, features, registry.extractors, resources)


def _training_set(standard: GoldStandard, fetched: Path | None) -> pd.DataFrame | None:
    """The answers that go with one of SemEval's test sets, if they have been fetched."""
    name = standard.name.removesuffix("test") + "training"
    return (
        named_answers(name, fetched) if standard.named and name in SETS and SETS[name].file(fetched).exists() else None
    )


def _own_extractors(standard: GoldStandard, fetched: Path | None) -> list[Extractor]:
    """Extractors made from data that come with one gold. They are scored alone, and no learner gets them."""
    if not standard.is_named("mcrae"):
        return []
    return [mcrae_utility(read_mcrae_norms(SETS["mcrae"].require(fetched)))]
