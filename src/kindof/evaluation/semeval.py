"""The measures of SemEval-2018 Task 9 (Camacho-Collados et al. 2018). Each is a percentage."""

import numpy as np
import pandas as pd

from kindof.gold.tallies import OpenGold

MEASURES = ("map", "mrr", "p1", "p3", "p5", "p15")
DEPTH = 15


def semeval_measures(said: pd.DataFrame, hypernyms: pd.DataFrame) -> pd.DataFrame:
    """MAP, MRR and P@k, in a row for each term. Answers are compared in lower case, with no other folding.

    `hypernyms` has the gold's `line`, `item` and `answer`; a term is a line, so a word on two lines counts twice.
    `said` has a system's answers as `item` and `answer`, each word's best first.
    """
    hypernyms = hypernyms.assign(answer=hypernyms["answer"].str.lower())
    sizes = hypernyms.groupby("line").size()
    said = pd.DataFrame({"item": said["item"], "answer": said["answer"].str.lower()}).drop_duplicates()
    said = said.assign(place=said.groupby("item").cumcount())
    found = said[said["place"] < DEPTH].merge(hypernyms[["line", "item", "answer"]].drop_duplicates())

    hits = np.zeros((len(sizes), DEPTH), dtype=bool)
    hits[sizes.index.get_indexer(pd.Index(found["line"])), found["place"]] = True
    k, n = np.arange(1, DEPTH + 1), sizes.to_numpy()[:, None]
    hits &= k <= n  # A term with n hypernyms has only its first n predictions looked at.
    precision = hits.cumsum(axis=1) / np.minimum(k, n)
    figures = {
        "map": precision.mean(axis=1),
        "mrr": (hits / k).max(axis=1),
        **{f"p{depth}": precision[:, depth - 1] for depth in (1, 3, 5, 15)},
    }
    return 100 * pd.DataFrame(figures, sizes.index)


def commonest_answers(training: pd.DataFrame, gold: OpenGold) -> pd.DataFrame:
    """The task's baseline: for every word, the answers that are commonest in the table `training`."""
    commonest = training["answer"].str.lower().value_counts().index[:DEPTH]
    return pd.MultiIndex.from_product([gold.words.index, commonest], names=["item", "answer"]).to_frame(index=False)
