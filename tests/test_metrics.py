from collections import Counter
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import label_ranking_loss

from kindof.evaluation import agreement, inference, metrics
from kindof.rankers.boosted import fit_boosted
from kindof.rankers.combined import fit_combined, posterior
from kindof.rankers.training import Examples, ranks

candidates = st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=2, max_size=5)
nouns = st.lists(candidates.filter(lambda rows: len({won for _, won in rows}) == 2), min_size=1, max_size=5)


@given(nouns)
def test_metrics_equal_brute_force(nouns):
    scores, winners = map(np.array, zip(*(row for rows in nouns for row in rows), strict=True))
    columns = scores.astype(float), winners, np.repeat(np.arange(len(nouns)), list(map(len, nouns)))
    for at, rows in enumerate(nouns):
        assert metrics.rank_loss(*columns)[at] == sum(
            a < b for (a, won), (b, lost) in product(rows, rows) if won and not lost
        )
        assert metrics.ranking_error(*columns)[at] == pytest.approx(
            label_ranking_loss([[w for _, w in rows]], [[s for s, _ in rows]])
        )
        picks = [max(order, key=lambda row: row[0])[1] for order in permutations(rows)]
        assert metrics.exact_match(*columns)[at] == pytest.approx(np.mean(picks))


def test_bootstrap_agrees_with_scipy():
    values = np.random.default_rng(0).exponential(size=200)
    expected = stats.bootstrap([values], np.mean, method="percentile", rng=1).confidence_interval
    assert inference.bootstrap(values[:, None], 4000)[0] == pytest.approx(expected, abs=0.015)


def test_holm():
    assert inference.holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_comparisons_find_a_real_difference_and_no_other():
    rng = np.random.default_rng(0)
    per_noun = {
        name: pd.DataFrame({"em": 100.0 * (rng.random(300) < p)}) for name, p in [("a", 0.5), ("b", 0.5), ("c", 0.8)]
    }
    found = {(row["a"], row["b"]): row["p"] < 0.05 for row in inference.compare(per_noun, ["em"], 100, 0)}
    assert found == {("a", "b"): False, ("a", "c"): True, ("b", "c"): True}


@pytest.mark.parametrize(("k", "top", "p"), [(8, 5, 0.0900), (4, 9, 0.00157), (13, 11, 8.09e-11), (9, 5, 0.0614)])
def test_table_2(k, top, p):
    assert agreement.exact_p(k, 12, top) == pytest.approx(p, rel=0.003)
    assert agreement.simulated_p(k, 12, top) == pytest.approx(p, abs=0.01)


@given(st.integers(2, 4), st.integers(1, 7), st.data())
def test_exact_p_equals_enumeration(k, n, data):
    top = data.draw(st.integers(1, n))
    expected = np.mean([max(Counter(each).values()) >= top for each in product(range(k), repeat=n)])
    assert agreement.exact_p(k, n, top) == pytest.approx(expected)


def test_exact_p_for_many_votes():
    assert agreement.exact_p(10, 5000, 545) == pytest.approx(agreement.simulated_p(10, 5000, 545), abs=0.015)


def test_kappas():
    assert agreement.kappa([11, 1]) == pytest.approx(-0.0909, abs=1e-4)
    assert agreement.kappa([9, 2, 1, *[0] * 6], uniform=True) == pytest.approx(0.506, abs=1e-3)
    assert agreement.kappa([12, 0]) is None


def test_equation_3_gives_a_better_candidate_more():
    noun = np.zeros(3, dtype=int)
    table = pd.DataFrame({"a": [30, 20, 10], "b": [0, 0, 5]})
    assert posterior(ranks(table, noun), np.array([2.0, 1.0]), noun) == pytest.approx(np.array([7.5, 5.5, 5]) / 18)


@pytest.mark.parametrize("fit", [fit_combined, fit_boosted])
def test_a_fitted_ranker_beats_each_of_its_inputs_on_new_nouns(fit):
    rng, noun = np.random.default_rng(0), np.repeat(np.arange(800), 6)
    table = pd.DataFrame(rng.normal(size=(len(noun), 3)), columns=["a", "b", "noise"])
    truth = table["a"] + table["b"]
    examples = Examples(table, noun, (truth == truth.groupby(noun).transform("max")).to_numpy())
    model, test = fit(examples.only(noun < 400)), examples.only(noun >= 400)

    def error(scores):
        return metrics.ranking_error(np.asarray(scores), test.winners, test.noun).sum()

    assert error(model.score(test.features, test.noun)) < 0.6 * min(error(test.features[name]) for name in table)
