"""`evaluate` under the open protocol, with other systems, its export and its ablation. The votes are simulated."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.stats import spearmanr

import kindof
from kindof.counts.resources import Resources
from kindof.evaluation.asking import ask
from kindof.evaluation.export import write_export
from kindof.gold.cells import signed_numbers
from kindof.gold.folding import fold_answer
from kindof.gold.sample import sample_answers
from kindof.gold.table import clean
from kindof.gold.tallies import tally
from kindof.gold.votes import is_test_word
from kindof.rankers.base import Candidate, Query, Ranker, Ranking
from kindof.rankers.registry import Registry

GOLD = pd.DataFrame(
    [
        ("tomato", "fruit", 20),
        ("tomato", "vegetable", 1),
        ("rattler", "Snakes", 9),
        ("rattler", "serpent", 2),
        ("rattler", "reptile", 3),
        ("glorp", "=noise", 4),
    ],
    columns=["word", "answer", "votes"],
)
FREE = pd.DataFrame(
    [("Tomato", "A tomato is a kind of fruit."), ("rattler", "pet; reptile"), ("rattler", "snake"), ("oak", "tree")],
    columns=["word", "answer"],
)


def measures(figures):
    return [pytest.approx(figures[measure], abs=0.01) for measure in ("top", "any", "mrr")]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "tidy.csv"
    result = kindof.evaluate(GOLD, predictions={"llm": FREE}, export=path)
    return result, pd.read_csv(path, dtype={"candidate_offset": str})


def test_free_answers_worked_by_hand(exported):
    """It gives tomato's favourite, gets to an answer for rattler at its second try, and has none for glorp."""
    result, _ = exported
    figures = result["open"]["rankers"]["llm"]
    assert (result["open"]["words"], figures["answered"]) == (3, 2)
    assert measures(figures) == [100 / 3, 100 / 3, 50]
    assert {(row["a"], row["b"]) for row in result["open"]["comparisons"]} >= {("LR", "llm"), ("default", "llm")}
    # Of rattler's ancestors it puts reptile above snake; of tomato's it names none, so all tie.
    assert result["rankers"]["llm"]["rank_loss"] == 1
    assert result["rankers"]["llm"]["ties"] == 7


def test_the_ancestor_result_says_who_lost_their_favourite(exported):
    result, _ = exported
    assert result["lost_favourite"] == {"nouns": 1, "examples": [{"word": "tomato", "answer": "fruit"}]}
    assert "1 of these nouns lost their favourite" in str(result)


def test_the_export_holds_the_votes_and_gives_back_the_figures(exported):
    result, table = exported
    assert table["votes"].sum() == table["open_votes"].sum() == GOLD["votes"].sum()
    snake = table.query("candidate == 'snake'").iloc[0]
    columns = ["word", "candidate_offset", "ancestor", "votes", "open_votes", "winner", "SD", "llm_place"]
    assert snake[columns].tolist() == ["rattler", "01726692", True, 11, 9, True, -3, 3]
    assert not table["candidate"].str.startswith("=").any()
    for name, figures in result["open"]["rankers"].items():
        first = table[table[f"{name}_place"] == 1]
        assert 100 * first["favourite"].sum() / 3 == pytest.approx(figures.get("all_words", figures)["top"], abs=0.01)
    scored = table.dropna(subset="winner")
    assert 100 * scored.loc[scored.groupby("item")["LR"].idxmax(), "winner"].mean() == result["rankers"]["LR"]["em"]


def test_an_export_never_replaces_an_input(cli, tmp_path):
    GOLD.to_csv(tmp_path / "gold.csv", index=False)
    assert "being scored" in cli("evaluate", "gold.csv", "--export", "./gold.csv", status=1).stderr
    assert "must end in" in cli("evaluate", "gold.csv", "--export", "out.sav", status=1).stderr


def test_a_workbook_export_has_truth_values(tmp_path):
    table = pd.DataFrame({"word": ["oak", "elm"], "ancestor": [True, False], "winner": pd.array([True, None])})
    write_export(table, tmp_path / "results.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "results.xlsx").active.values)
    assert rows[1:] == [("oak", True, True), ("elm", False, None)]


def test_a_score_for_each_pair_gives_the_same_figures_as_the_ranker(exported, cli, tmp_path):
    result, table = exported
    pairs = table.query("ancestor").rename(columns={"candidate": "answer", "LR": "score"})
    pairs[["word", "answer", "score"]].to_csv(tmp_path / "copy.csv", index=False)
    GOLD.to_csv(tmp_path / "gold.csv", index=False)
    again = json.loads(cli("evaluate", "gold.csv", "--predictions", "copy.csv", "--format", "json").stdout)
    assert again["rankers"]["copy"] == again["rankers"]["LR"]
    assert again["open"]["rankers"]["copy"] == again["open"]["rankers"]["LR"]
    assert again["signature"] != result["signature"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,answer,probability\nrattler,pet,0.1\nrattler,snake,0.9\n", "Call it 'score'"),
        ("word,answer,score\nrattler,pet,high\n", "line 2: the score 'high' is not a number"),
        ('word,answer,score\nrattler,pet,950\nrattler,snake,"1,200"\n', "line 3: the score '1,200' could be thousands"),
        ("word;answer;score\nrattler;pet;2,5\nrattler;snake;1.200\n", "line 3: the score '1.200' could be thousands"),
        ("word,answer\noak,tree\n", "none of the words"),
    ],
)
def test_predictions_that_would_be_misread_are_refused(tmp_path, text, message):
    (tmp_path / "llm.csv").write_text(text)
    with pytest.raises(kindof.KindofError, match=message):
        kindof.evaluate(GOLD, predictions=tmp_path / "llm.csv")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [(["1.125", "3"], [1.125, 3]), (["1,125", "-0,5"], [1.125, -0.5]), (["1,125", "2,250"], [1.125, 2.25])],
)
def test_scores_with_three_decimals_are_read_where_the_mark_is_clear(cells, numbers):
    assert signed_numbers(pd.Series(cells), "the score", "line", unbounded=True).tolist() == numbers


def test_default_is_scored_on_what_rank_gives_and_apart_where_it_was_fitted(taxonomy, tmp_path):
    words = [
        *sample_answers(taxonomy, "test")["word"].unique()[:30],
        "oak",
        "dog",
        "hammer",
        "bat (animal)",
        "oat latte",
    ]
    gold = pd.DataFrame(
        [(word, each) for word in words for each in ("person", "tree", "tool")], columns=["word", "answer"]
    )
    figures = kindof.evaluate(gold)["open"]["rankers"]["default"]
    said = [kindof.rank(word.removesuffix(" (animal)")).answer or "" for word in words]
    hits = sum(fold_answer(each, taxonomy) in ("person", "tree", "tool") for each in said)
    assert (figures["words"], figures["top"]) == (len(words), pytest.approx(100 * hits / len(words), abs=0.01))

    gold.to_csv(tmp_path / "cao.csv", index=False)
    figures = kindof.evaluate(tmp_path / "cao.csv")["open"]["rankers"]["default"]
    assert figures["all_words"]["top"] == pytest.approx(100 * hits / len(words), abs=0.01)
    assert figures["words"] + figures["fitted_words"]["words"] == len(words)
    assert sum(map(is_test_word, words)) <= figures["words"] < len(words)


def test_a_ranker_fitted_on_every_word_has_no_headline():
    class Rote(Guesser):
        fitted_on = "every word"

        def has_seen(self, word):
            return True

    result = kindof.evaluate(GOLD[:5], ranker=Rote())
    figures = result["open"]["rankers"]["guesser"]
    assert (figures["words"], figures["top"], figures["all_words"]["top"]) == (0, None, 50)
    assert "guesser is not applicable" in str(result)


def test_rankers_asked_together_answer_as_each_does_alone(taxonomy):
    registry = Registry(Resources(taxonomy))
    rankers = [registry.ready(name) for name in ("L", "LR", "combined")]
    asked = pd.DataFrame({"word": ["crane", "crane", "geese", "glorp"], "sense": ["", "crane.n.04", "", ""]})
    gold = tally(clean(asked.assign(answer="thing")), taxonomy)
    said, _ = ask(rankers, gold, registry.resources)
    for ranker in rankers:
        alone = ranker.rank([Query(row.bare, row.sense or None) for row in gold.words.itertuples()])
        expected = [[item, each.word] for item, ranking in enumerate(alone) for each in ranking.candidates]
        assert said[said["ranker"] == ranker.name][["item", "answer"]].to_numpy().tolist() == expected


class Guesser(Ranker):
    name = "guesser"

    def score(self, pairs, features):
        return np.zeros(len(pairs))

    def rank(self, queries):
        snake = (Candidate("snake", None, 0.75, "snake"),)
        return [Ranking(candidates=snake, source="known" if each.text == "rattler" else "guessed") for each in queries]


def test_known_and_guessed_words_are_shown_apart_and_ties_beside_rank_loss():
    result = kindof.evaluate(GOLD, ranker=Guesser())
    by_source = result["open"]["rankers"]["guesser"]["by_source"]
    shown = {source: [each[key] for key in ("words", "top", "calibration_error")] for source, each in by_source.items()}
    assert shown == {"known": [1, 100, 0.25], "guessed": [2, 0, 0.75]}
    assert (result["rankers"]["guesser"]["rank_loss"], result["rankers"]["guesser"]["ties"]) == (0, 7 + 13)


@pytest.mark.parametrize("style", ["text", "markdown", "latex", "json"])
def test_a_gold_with_no_wordnet_noun(cli, tmp_path, style):
    (tmp_path / "gold.csv").write_text("word,answer\nglorp,zib\nfnerk,zab\n")
    (tmp_path / "llm.csv").write_text("word,answer\nglorp,Zibs\n")
    options = "--predictions", "llm.csv", "--export", "tidy.parquet", "--details", "--format", style
    assert "50.0" in cli("evaluate", "gold.csv", *options).stdout
    assert pd.read_parquet(tmp_path / "tidy.parquet").query("llm_place == 1")["favourite"].tolist() == [True]


def test_ratings_are_scored_by_spearman():
    gold = pd.DataFrame({"word": "rattler", "answer": ["pit viper", "snake", "animal", "pet"], "rating": [5, 6, 3, 1]})
    mine = gold.drop(columns="rating").assign(score=[-1, -2, -4, -3])
    result = kindof.evaluate(gold, predictions=mine)
    found = {name: figures["spearman"] for name, figures in result["ratings"]["rankers"].items()}
    assert found["SD"] == pytest.approx(spearmanr([4, 3, 2, 1], gold["rating"]).statistic)
    assert found["predictions"] == pytest.approx(spearmanr(mine["score"], gold["rating"]).statistic)
    assert (result["open"], result["nouns"]) == (None, 0)
    assert "Spearman" in str(result)
    assert result.to_frame().loc["SD", "scored"] == 3


def test_the_ablation_is_what_leaving_an_extractor_out_gives(taxonomy, tmp_path):
    gold = sample_answers(taxonomy, "test")[["word", "answer"]][:100]
    few = ["L", "H", "FR", "PMI", "CU", "CU_parent"]
    result = kindof.evaluate(gold, disable=few, ablate=True, export=tmp_path / "tidy.csv")
    without = kindof.evaluate(gold, disable=[*few, "SD"])
    rows = {(row["ranker"], row["without"]): row for row in result["ablation"]}
    assert set(rows) == {(ranker, feature) for ranker in ("combined", "boosted") for feature in ("LR", "SD")}
    for ranker in "combined", "boosted":
        row = rows[ranker, "SD"]
        assert row["em"]["value"] == pytest.approx(without["rankers"][ranker]["em"], abs=0.01)
        assert row["top"]["value"] == without["open"]["rankers"][ranker]["top"]
        change = without["rankers"][ranker]["ra"] - result["rankers"][ranker]["ra"]
        assert row["ra"]["difference"] == pytest.approx(change, abs=0.02)
    folds = pd.read_csv(tmp_path / "tidy.csv").groupby("word")["fold"]
    assert (folds.nunique().max(), set(folds.first().dropna())) == (1, {1, 2, 3, 4, 5})


def test_the_published_checks(cli, human_data, tmp_path, monkeypatch):
    """The figures that do not depend on any ranker of ours."""
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path))
    cli("fetch", "cao", "semeval-1a", "--from", human_data)
    cao = kindof.evaluate("cao", test_words=True)["open"]
    assert (cao["words"], round(cao["one_person"]["top"])) == (258, 53)
    semeval = kindof.evaluate("semeval-1a-test", disable=["L", "H", "FR", "PMI", "CU", "CU_parent"])["semeval"]
    assert (semeval["terms"], round(semeval["rankers"]["commonest"]["mrr"], 1)) == (1500, 21.4)
