"""The answers here are simulated."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from kindof.evaluation.open_measures import calibration_error, one_person, open_measures
from kindof.evaluation.ratings import compare_with_ratings, spearman
from kindof.evaluation.semeval import semeval_measures
from kindof.gold.table import clean
from kindof.gold.tallies import tally

ANSWERS = st.sampled_from(["animal", "dog", "pet", "mammal", "tool"])
BALLOTS = st.lists(st.tuples(st.sampled_from("xyz"), ANSWERS, st.sampled_from("abcd")), min_size=1, unique=True)


def gold_of(taxonomy, rows, third="votes"):
    return tally(clean(pd.DataFrame(rows, columns=["word", "answer", third])), taxonomy)


def said(gold, answers, column="key"):
    rows = [(item, each) for item, word in gold.words["word"].items() for each in answers.get(word, [])]
    return pd.DataFrame(rows, columns=["item", column]).astype({"item": int, column: "str"})


def test_top_any_and_mrr_worked_by_hand(taxonomy):
    rows = [("rose", "Flowers", 7), ("rose", "a flower", 5), ("rose", "plant", 8), ("oak", "tree", 1)]
    gold = gold_of(taxonomy, [*rows, ("dog", "pet", 2), ("dog", "animal", 2), ("glorp", "thing", 1), ("cat", "", 1)])
    answers = {"rose": ["plant", "flower"], "oak": ["wood", "wood", "plant", "tree"], "dog": ["pet"]}
    figures = open_measures(said(gold, answers), gold).set_axis(gold.words["word"]).round(1)
    assert figures.T.to_dict("list") == {
        "dog": [100, 100, 100],
        "glorp": [0, 0, 0],
        "oak": [0, 0, 33.3],
        "rose": [0, 100, 100],
    }
    assert gold.unanswered == 1


@pytest.mark.parametrize(("wrong", "mrr"), [(14, 100 / 15), (15, 0)])
def test_mrr_looks_at_fifteen_answers(taxonomy, wrong, mrr):
    gold = gold_of(taxonomy, [("oak", "tree", 1)])
    answers = {"oak": [*map(str, range(wrong)), "tree"]}
    assert open_measures(said(gold, answers), gold)["mrr"].tolist() == [pytest.approx(mrr)]


def test_words_differ_by_accent_and_hint_but_not_by_case(taxonomy):
    gold = gold_of(taxonomy, [(word, "x", 1) for word in ["pâte", "Pâte.", "pâté", "bat (animal)", "bat"]])
    assert gold.words["bare"].tolist() == ["bat", "bat", "pâte", "pâté"]


@given(BALLOTS)
def test_one_person_against_brute_force(taxonomy, ballots):
    expected = []
    for word, person in dict.fromkeys((word, person) for word, _, person in ballots):
        first = next(answer for each, answer, who in ballots if (each, who) == (word, person))
        if others := Counter(answer for each, answer, who in ballots if each == word and who != person):
            expected.append(100 * (others[first] == max(others.values())))
    assert one_person(gold_of(taxonomy, ballots, "participant"))["top"].tolist() == expected


def test_calibration_error_worked_by_hand():
    """The top bin claims 0.95 and gets 0.5; the other claims 0.25 and gets 0.5."""
    error = calibration_error(np.array([0.9, 1.0, 0.2, 0.3 - 0.01]), np.array([1.0, 0, 0, 1]))
    assert error == pytest.approx((0.9 + 0.51) / 4)


@given(st.lists(ANSWERS, min_size=1, unique=True), st.lists(ANSWERS, unique=True))
def test_semevals_measures_against_their_definitions(taxonomy, hypernyms, predictions):
    n = len(hypernyms)
    hits = [each in hypernyms for each in predictions[:n]]
    precision = [100 * sum(hits[:k]) / min(k, n) for k in range(1, 16)]
    mrr = 100 / (hits.index(True) + 1) if any(hits) else 0
    gold = gold_of(taxonomy, [("x", each, 1) for each in hypernyms])
    figures = semeval_measures(said(gold, {"x": map(str.upper, predictions)}, "answer"), gold.ballots.assign(line=1))
    assert figures.iloc[0].tolist() == pytest.approx([np.mean(precision), mrr, *np.take(precision, [0, 2, 4, 14])])


def test_semeval_does_not_fold_number(taxonomy):
    gold = gold_of(taxonomy, [("oak", "trees", 1)])
    assert semeval_measures(said(gold, {"oak": ["tree"]}, "answer"), gold.ballots)["mrr"].tolist() == [0]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2))
def test_spearman_against_scipy(pairs):
    scores, ratings = np.array(pairs, dtype=float).T
    found = spearman(np.where(scores == 0, np.nan, scores), ratings)
    varies = np.ptp(scores) and np.ptp(ratings)
    assert found == (pytest.approx(spearmanr(scores, ratings).statistic) if varies else None)


def test_a_better_correlation_is_significant_and_a_copy_is_not():
    rng = np.random.default_rng(0)
    ratings, noise = rng.normal(size=(2, 300))
    scores = {"good": ratings + noise, "copy": ratings + noise, "noise": noise, "constant": 0 * noise}
    result = compare_with_ratings(scores, ratings, np.arange(300) // 3, resamples=200)
    low, high = result["rankers"]["good"]["spearman_interval"]
    assert low < spearmanr(scores["good"], ratings).statistic < high < low + 0.2
    assert result["rankers"]["constant"]["spearman"] is None
    assert [row["p"] < 0.05 for row in result["comparisons"]] == [False, True, True]
