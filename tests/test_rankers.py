"""The ranker interface and the registry. The votes here are simulated."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import kindof
from kindof.counts.resources import Resources
from kindof.evaluation.experiment import extract_features, find_candidates
from kindof.evaluation.scores import fit_lineup
from kindof.gold.sample import sample_answers
from kindof.gold.sources import GoldStandard
from kindof.gold.table import clean
from kindof.gold.votes import is_test_word
from kindof.rankers.base import Candidate, Origin, Query, Ranker, Ranking
from kindof.rankers.registry import Registry


@pytest.fixture(scope="module")
def registry(taxonomy):
    return Registry(Resources(taxonomy))


@pytest.fixture(scope="module")
def arbitrary(taxonomy):
    """120 nouns, each with one vote for an ancestor drawn at random, so that nothing can be learnt but by heart."""
    rng, rows = np.random.default_rng(0), []
    for word in sample_answers(taxonomy, "test")["word"].unique()[:120]:
        labels = [each.label for each in kindof.rank(word, ancestors=True).candidates]
        rows.append((word, rng.choice(labels)))
    return pd.DataFrame(rows, columns=["word", "answer"])


@kindof.feature
def pair_id(pairs, resources):
    return pairs.groupby(["member", "candidate"])["label"].transform(lambda rows: hash(rows.name) % 2**20)


@kindof.ranker
def memoriser():
    return DecisionTreeClassifier(random_state=0)


def top(ranker, answers):
    firsts = [each.candidates[0].label for each in ranker.rank([Query(word) for word in answers["word"]])]
    return 100 * np.mean(np.array(firsts) == answers["answer"])


def test_a_model_that_memorises_gains_nothing_by_it(taxonomy, arbitrary, tmp_path):
    result = kindof.evaluate(arbitrary, features=[pair_id, memoriser])
    assert result["rankers"]["memoriser"]["em"] < result["random"]["em"] + 12
    assert result["fitted_on"]["memoriser"] == "the other 4 of 5 folds of table"

    registry, source = Registry(Resources(taxonomy), [pair_id, memoriser]), GoldStandard("lab", clean(arbitrary))
    gold = find_candidates(source, taxonomy)
    features = extract_features(source, gold, registry)
    [folded] = fit_lineup([registry.get("memoriser")], gold, Origin("lab"), features, registry).rankers
    assert top(folded, arbitrary) < 30

    # The same model does know by heart the words that it was fitted on.
    arbitrary.to_csv(tmp_path / "lab.csv", index=False)
    fitted = registry.ready(f"memoriser@{tmp_path / 'lab.csv'}")
    assert top(fitted, arbitrary[~arbitrary["word"].map(is_test_word)]) > 90


def test_a_fitted_ranker_delivers_what_is_reported_for_it(taxonomy):
    answers = sample_answers(taxonomy, "test")[["word", "sense", "answer"]].drop_duplicates("word")[:80]
    result = kindof.evaluate(answers, ranker="boosted@definitions")
    served = kindof.rank(answers["sense"].tolist(), ranker="boosted")
    assert served[0].to_dict()["fitted_on"] == result["fitted_on"]["boosted@definitions"]
    assert result["fitted_on"]["boosted"] != result["fitted_on"]["boosted@definitions"]

    gold = find_candidates(GoldStandard("table", clean(answers)), taxonomy)
    winners = gold.pairs[gold.winners & gold.chosen]
    ranker = Registry(Resources(taxonomy)).ready("boosted")
    rankings = ranker.rank([Query(row.word, taxonomy.names[row.sense]) for row in winners.itertuples()])
    shares = []
    for ranking, label in zip(rankings, winners["label"], strict=True):
        tied = [each.label for each in ranking.candidates if each.probability == ranking.candidates[0].probability]
        shares.append(tied.count(label) / len(tied))
    assert 100 * np.mean(shares) == pytest.approx(result["rankers"]["boosted@definitions"]["em"], abs=0.01)


def test_a_ranker_fitted_on_a_gold_is_scored_only_on_its_test_words(arbitrary, tmp_path):
    arbitrary.to_csv(tmp_path / "lab.csv", index=False)
    result = kindof.evaluate(arbitrary, ranker=f"combined@{tmp_path / 'lab.csv'}")
    assert 0 < result["rankers"]["combined@lab"]["nouns"] <= arbitrary["word"].map(is_test_word).sum()
    assert "combined@lab: fitted on the training words of lab." in str(result)


@pytest.mark.parametrize("name", ["default", "SD", "combined"])
def test_every_ranker_answers_bare_texts_and_given_senses(registry, name):
    queries = [Query("crane", "crane.n.04"), Query("crane", "crane.n.05"), Query("oat latte"), Query("qqqz")]
    machine, bird, compound, unknown = registry.ready(name).rank(queries)
    assert {"device", "machine"} & {each.label for each in machine.candidates}
    assert "bird" in [each.label for each in bird.candidates]
    assert (compound.head, unknown.candidates, "not a noun" in unknown.error) == ("latte", (), True)


@pytest.mark.parametrize(
    "origin", [Origin("g", from_glosses=True), Origin("g", model_labelled=True), Origin("g", language="fr")]
)
def test_the_default_is_not_applicable_where_distance_is(registry, origin):
    assert registry.ready("default").not_applicable(origin)
    assert registry.ready("SD").not_applicable(origin) is None


def test_any_object_with_the_interface_is_scored():
    class Farthest(Ranker):
        name = "farthest"

        def score(self, pairs, features):
            return pairs["distance"].to_numpy()

        def rank(self, queries):
            return [Ranking((Candidate("entity", None, 1.0, "entity"),)) for _ in queries]

    gold = pd.DataFrame({"word": ["rattlesnake"], "answer": ["entity"]})
    assert kindof.evaluate(gold, ranker=Farthest())["rankers"]["farthest"]["em"] == 100


class Broken:
    def __init__(self, predict):
        self.predict = predict

    def fit(self, features, winners):
        return self


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: "forest", "returned a str; it must return a model"),
        (lambda: Broken(lambda table: table["nope"]), "raised KeyError"),
        (lambda: Broken(lambda table: [1]), "a finite number for each row"),
    ],
)
def test_a_bad_model_is_named(make, message):
    with pytest.raises(kindof.KindofError, match=f"ranker 'mine'.*{message}"):
        kindof.evaluate("quoted", features=kindof.ranker(name="mine")(make))


def test_a_learning_to_rank_model_is_told_each_nouns_rows():
    from lightgbm import LGBMRanker

    lambdarank = kindof.ranker(name="lambdarank")(lambda: LGBMRanker(n_estimators=10, verbose=-1, n_jobs=1))
    assert kindof.evaluate("quoted", features=lambdarank)["rankers"]["lambdarank"]["ra"] > 65


def test_the_signature_records_plug_ins_and_their_parameters():
    @kindof.feature
    def far(pairs, resources, scale=1):
        return scale * pairs["distance"]

    gold = pd.DataFrame({"word": ["oak"], "answer": ["tree"]})
    options = {"features": far, "replace": {"PMI": "far"}, "disable": ["CU"]}
    plain, replaced = kindof.evaluate(gold, disable=["CU"]), kindof.evaluate(gold, **options)
    scaled = kindof.evaluate(gold, params={"far": {"scale": -1}}, **options)
    assert len({each["signature"] for each in (plain, replaced, scaled)}) == 3
    assert "features:-CU,PMI=far(scale=-1):" in scaled["signature"]
    assert scaled["plugins"]["PMI"]["params"] == {"scale": -1}
    assert scaled["rankers"]["PMI"] == scaled["rankers"]["SD"] != replaced["rankers"]["PMI"]
