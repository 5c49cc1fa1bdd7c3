"""Category utility on WordNet, in each context population, on the training words. It needs `kindof fetch`.

With --test, the shipped extractors are scored on the test words, which took no part in the choice.
"""

import sys
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from _shared import table
from scipy import sparse

from kindof.categories.attributes import at_or_above, attributes
from kindof.categories.contexts import Comparison, compare, first_parents
from kindof.core.arrays import Floats
from kindof.counts.resources import Resources, open_resources
from kindof.evaluation.metrics import Judge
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
    tagged = np.bincount(taxonomy.arrays.member_synset, taxonomy.arrays.member_tagged)
    in_supersense = sparse.csr_array((np.ones(len(synsets)), (supersense, synsets)))
    for weighting, weights in {"equal": np.ones(len(synsets)), "by use": 1 + tagged}.items():
        weigh = sparse.diags_array(weights, format="csr")
        below = at_or_above(taxonomy).T.tocsr() @ weigh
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


if __name__ == "__main__":
    choose(open_resources())
