import json

import pandas as pd
import pytest

import kindof
from kindof.candidates.pairs import make_pairs
from kindof.counts.resources import Resources
from kindof.gold.human import read_cao
from kindof.gold.model_labels import FOLDER, read_labels, shuffled
from kindof.gold.sample import Design, default_sample, draw
from kindof.gold.sources import model_choice, named_answers
from kindof.gold.table import clean
from kindof.gold.votes import resolve
from kindof.report.model_checks import CHOICE, FREE, PEOPLE, TaskOrNouns, against_quoted, senses_meant


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    return tmp_path_factory.mktemp("export") / "tidy.csv"


@pytest.fixture(scope="module")
def result(export):
    return kindof.evaluate("model_choice", export=export)


def candidates_of(nouns, taxonomy):
    return make_pairs(taxonomy, nouns["member"].to_numpy()).groupby("noun")["label"].agg(list).tolist()


@pytest.mark.parametrize("name", ["sample", "quoted"])
def test_the_rule_gives_the_order_that_was_shown(taxonomy, name):
    quoted = senses_meant(resolve(named_answers("quoted"), taxonomy), taxonomy)
    nouns = default_sample(taxonomy) if name == "sample" else quoted
    words, candidates = nouns["word"].tolist(), candidates_of(nouns, taxonomy)
    for number, rows in pd.read_csv(FOLDER / f"{name}-choice.csv", keep_default_na=False).groupby("pass"):
        order, _ = shuffled(name, number, candidates)
        assert rows[["word", "shown"]].to_numpy().tolist() == [[words[at], " | ".join(each)] for at, each in order]
        assert all(row.answer in ["", *row.shown.split(" | ")] for row in rows.itertuples())


def test_the_rule_gives_the_order_of_the_free_answers(taxonomy):
    nouns = default_sample(taxonomy)
    for number, rows in read_labels("sample-free").groupby("pass"):
        _, order = shuffled("sample", number, candidates_of(nouns, taxonomy))
        assert rows["word"].tolist() == nouns["word"][order].tolist()


def test_every_vote_counts_for_the_candidate_that_was_chosen(taxonomy):
    gold = resolve(model_choice(taxonomy, default_sample(taxonomy)).answers, taxonomy)
    assert (len(gold.nouns), len(gold.skipped)) == (301, 0)
    assert gold.pairs["label"][gold.ballots["row"]].tolist() == gold.ballots["answer"].tolist()


def test_it_says_that_it_is_model_labelled_and_nothing_of_agreement(result, export):
    assert result["model_labelled"]
    assert set(pd.read_csv(export)["gold"]) == {"model_choice (model-labelled)"}
    assert all("model-labelled" in result.format(style) for style in ("text", "markdown", "latex"))
    assert (result["ceiling"], result["open"]["one_person"]) == (None, None)
    assert "model-labelled" in result["agreement"]["not_applicable"]
    assert "kappa" not in json.dumps(result)
    assert "model's labels" in result["not_applicable"]["default"]


def test_learners_are_fitted_on_its_development_part(result):
    assert set(result["fitted_on"].values()) == {"the development part of model_choice"}
    assert result["rankers"]["combined"]["nouns"] == 301


def test_with_another_seed_it_says_how_many_nouns_it_covers(taxonomy):
    sample, _ = draw(taxonomy, Design(seed=2))
    test = set(sample["word"][sample["sample"] == "test"])
    both = test & set(default_sample(taxonomy)["word"])
    gold = model_choice(taxonomy, sample)
    assert 0 < len(both) < len(test)
    assert set(gold.answers["word"]) == both
    assert f"covers {len(both)} of the 301 test nouns" in gold.notes[0]
    assert "not a fair part" in gold.notes[0]
    assert not both & set(gold.development["word"])
    assert model_choice(taxonomy, sample[~sample["word"].isin(both)]) is None


def test_the_check_against_the_quoted_answers(taxonomy):
    rows = {row["word"]: row for row in against_quoted(taxonomy)}
    assert len(rows) == 21
    assert (rows["turmoil"]["people"], rows["azalea"]["people"]) == (["disturbance"], ["plant"])
    assert all((row["same"] > 0) == bool({*row["people"]} & {*row["model"]}) for row in rows.values())


def test_the_labels_for_cao_name_none_of_its_nouns():
    for name in "cao-choice", "cao-free":
        labels = read_labels(name)
        assert list(labels.columns) == ["key", "pass", "answer"]
        assert labels["key"].str.fullmatch("[0-9a-f]{12}").all()
        assert labels["key"].is_monotonic_increasing


def test_the_two_by_two_needs_the_whole_of_cao(taxonomy):
    some = clean(pd.DataFrame({"word": ["oak", "trout"], "answer": ["tree", "fish"], "votes": [5, 5]}))
    assert not TaskOrNouns(some, Resources(taxonomy)).has_data


def test_the_two_by_two_adds_up(taxonomy, human_data):
    study = TaskOrNouns(clean(read_cao(human_data / "cao" / "human_responses.json")), Resources(taxonomy))
    assert [len(study.figures[nouns][CHOICE]) for nouns in ("sample", "cao")] == [514, 674]
    # As `kindof evaluate cao` has them.
    assert study.figures["cao"][PEOPLE]["SD", "em"].mean() == pytest.approx(34.8, abs=0.05)
    effects = study.effects("LR", "em")
    corners = study.lead("cao", FREE, "LR", "em").value - study.lead("sample", CHOICE, "LR", "em").value
    assert effects["task"].value + effects["nouns"].value == pytest.approx(corners)
