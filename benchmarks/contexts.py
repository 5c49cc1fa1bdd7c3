"""Category utility on WordNet, in each context population, on the training words. It needs `kindof fetch`.

With --test, the shipped extractors are scored on the test words, which took no part in the choice.
"""

import sys
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from _shared import table
from scipy import sparse, stats

from kindof.categories.attributes import attributes
from kindof.categories.contexts import Comparison, compare, first_parents, sets_below, use_weights
from kindof.core.arrays import Floats
from kindof.counts.resources import Resources, open_resources
from kindof.evaluation.metrics import Judge
from kindof.features.paper import SIX
from kindof.features.utility import CU, CU_parent
from kindof.gold.sources import named_gold
from kindof.gold.votes import Gold, is_test_word, subset

MEASURES: dict[str, Callable[[Comparison], Floats]] = {
    "CU(c,F)": Comparison.cu_category,
    "CU(C,F)": Comparison.cu_partition,
}


def words_of(name: str, resources: Resources, test: bool) -> Gold:
    gold = named_gold(name, resources.taxonomy)
    return subset(gold, gold.nouns["word"].map(is_test_word) == test)


def variants(pairs: pd.DataFrame, resources: Resources) -> Iterator[tuple[tuple[str, str, str], Floats]]:
    """The scores of the pairs under each (context population, weights, measure)."""
    taxonomy = resources.taxonomy
    has, parent, supersense = attributes(taxonomy), first_parents(taxonomy), taxonomy.arrays.supersense.astype(int)
    synsets, candidate = np.arange(len(taxonomy)), pairs["candidate"].to_numpy()
    in_supersense = sparse.csr_array((np.ones(len(synsets)), (supersense, synsets)))
    for weighting, weights in {"equal": np.ones(len(synsets)), "by use": use_weights(taxonomy)}.items():
        weigh = sparse.diags_array(weights, format="csr")
        below = sets_below(taxonomy, weights)
        everything = sparse.csr_array(weights[None, :])
        in_parent = compare(below, below, parent, has)
        by_synset = {
            "all synsets": compare(below, everything, np.zeros_like(synsets), has),
            "parent": in_parent,
            "grandparent": compare(below, below, parent[parent], has),
        }
        for title, measure in MEASURES.items():
            for population, comparison in by_synset.items():
                yield (population, weighting, title), measure(comparison)[candidate]
            mean_of_children = pd.Series(measure(in_parent)).groupby(parent).mean().reindex(synsets, fill_value=0)
            yield ("parent, mean of siblings", weighting, title), mean_of_children.to_numpy()[parent[candidate]]
            yield ("itself, mean of children, negated", weighting, title), -mean_of_children.to_numpy()[candidate]
        for whose, synset in {"candidate's": candidate, "noun's": pairs["sense"].to_numpy()}.items():
            which, distinct = pd.MultiIndex.from_arrays([candidate, supersense[synset]]).factorize()
            category, context = (distinct.get_level_values(level).to_numpy() for level in (0, 1))
            comparison = compare(below[category] * in_supersense[context], in_supersense @ weigh, context, has)
            for title, measure in MEASURES.items():
                yield (f"{whose} supersense", weighting, title), measure(comparison)[which]


def choose(resources: Resources) -> None:
    """The choice is by the mean of RA and EM over both sets."""
    judges = [Judge(words_of(name, resources, test=False)) for name in ("cao", "wcl")]
    pairs = pd.concat([judge.gold.pairs for judge in judges])
    rows = []
    for variant, scores in variants(pairs, resources):
        parts = np.split(scores.round(10), [len(judges[0].gold.pairs)])
        means = [judge(part)[["ra", "em"]].mean() for judge, part in zip(judges, parts, strict=True)]
        rows.append((np.mean(means), [*variant, *(f"{each['ra']:.1f} / {each['em']:.1f}" for each in means)]))
    headers = ["Context population", "Weights", "Measure", "cao", "wcl", "Mean"]
    table("RA / EM on training words", headers, [[*row, f"{mean:.1f}"] for mean, row in sorted(rows, reverse=True)])


def score_test_words(resources: Resources) -> None:
    """The brackets hold 95% bootstrap intervals, over nouns."""

    def interval(figures: pd.Series) -> str:
        low, high = stats.bootstrap(
            [figures], np.mean, n_resamples=2000, rng=0, method="percentile"
        ).confidence_interval
        return f"{figures.mean():.1f} [{low:.1f}, {high:.1f}]"

    extractors = [CU, CU_parent, *(each for each in SIX if each.name in ("SD", "LR"))]
    columns = {}
    for name in ("cao", "wcl"):
        judge = Judge(words_of(name, resources, test=True))
        found = {
            "random": judge.random(),
            **{each.name: judge(each(judge.gold.pairs, resources)) for each in extractors},
        }
        found["CU_parent less random"] = found["CU_parent"] - found["random"]
        columns[f"{name} ({len(judge.gold.nouns)})"] = {
            ranker: f"{interval(figures['ra'])} / {interval(figures['em'])}" for ranker, figures in found.items()
        }
    table("RA / EM on test words", ["", *columns], pd.DataFrame(columns).itertuples())


if __name__ == "__main__":
    if "--test" in sys.argv:
        score_test_words(open_resources())
    else:
        choose(open_resources())
