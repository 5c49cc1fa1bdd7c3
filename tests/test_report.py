"""The report's verdicts, and its page in each state. All votes here are simulated."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import sem

import kindof
from kindof.candidates.pairs import make_pairs
from kindof.categories.levels import level_utility
from kindof.evaluation.agreement import gold_agreement
from kindof.gold.sample import Design, default_sample, draw
from kindof.gold.table import clean
from kindof.gold.votes import resolve
from kindof.report import corter_gluck, published
from kindof.report.claims import about_the_data, table_2
from kindof.report.golds import Column, nearest_to_the_paper
from kindof.report.ranker_claims import about_findings, about_table_3
from kindof.report.report import Run, render_report
from kindof.report.verdicts import (
    DIFFERS,
    HOLDS,
    TOO_LITTLE,
    UNTESTED,
    Estimate,
    difference_of_means,
    lead,
    matches,
)
from kindof.report.vote_claims import about_votes, without_votes

HOSTILE = "<script>$lab$"


def verdict_on(claims, start):
    [claim] = [each for each in claims if each.claim.startswith(start)]
    return claim.verdict


def result_with(nouns=301, gain=(2.0, -1.0, 5.0), rho=0.4, step=(5.0, 2.0, 8.0)):
    """A result in which each of the six is a `step` above every one before it."""
    comparisons = [
        {"metric": "ra", "a": better, "b": worse, "difference": step[0], "interval": step[1:]}
        for at, better in enumerate(published.SIX)
        for worse in published.SIX[:at]
    ]
    comparisons.append({"metric": "em", "a": "combined_six", "b": "SD", "difference": gain[0], "interval": gain[1:]})
    rankers = {name: {"ra": published.TABLE_3[name][0], "ra_interval": [0, 100]} for name in published.SIX}
    analyses = {"correlations": {"L-FR": rho}, "entropy_generalisation": rho}
    return {"nouns": nouns, "rankers": rankers, "comparisons": comparisons, "analyses": analyses}


@pytest.mark.parametrize(
    ("changes", "claim", "verdict"),
    [
        ({"rho": 0.40}, "ρ between the successes of L and", HOLDS),
        ({"rho": 0.03, "nouns": 21}, "ρ between the successes of L and", TOO_LITTLE),
        ({"rho": 0.20, "nouns": 40}, "ρ between the successes of L and", TOO_LITTLE),
        ({"rho": 0.03}, "ρ between the successes of L and", DIFFERS),
        ({"rho": None}, "ρ between the successes of L and", UNTESTED),
        ({"rho": 0.10}, "ρ between disagreement", TOO_LITTLE),
        ({}, "Eq. 3", HOLDS),
        ({"gain": (-11.0, -16.0, -6.0)}, "Eq. 3", DIFFERS),
        ({"gain": (20.0, 15.0, 25.0)}, "Eq. 3", DIFFERS),
        ({"gain": (2.0, -12.0, 16.0)}, "Eq. 3", TOO_LITTLE),
        ({}, "Boosting", UNTESTED),
        ({}, "The order of the six", HOLDS),
        ({"step": (1.0, -1.0, 3.0)}, "Distance is the best", TOO_LITTLE),
        ({"step": (-5.0, -8.0, -2.0)}, "Length is the worst", DIFFERS),
        ({"nouns": 6}, "LR and PMI", TOO_LITTLE),
    ],
)
def test_holds_needs_evidence(changes, claim, verdict):
    assert verdict_on(about_findings(result_with(**changes)), claim) == verdict


def test_an_interval_that_allows_anything_shows_nothing():
    assert verdict_on(about_table_3(result_with()), "RA of SD") == TOO_LITTLE


@given(st.floats(0, 100), st.floats(0, 30), st.floats(0, 30))
def test_a_wider_interval_never_turns_too_little_data_into_a_verdict(value, width, more):
    def verdict(reach):
        return matches(Estimate(value, value - reach, value + reach), 50, 50, 10)

    assert verdict(width) != TOO_LITTLE or verdict(width + more) == TOO_LITTLE


def test_a_lead_is_turned_round_with_its_interval():
    rows = [{"metric": "em", "a": "SD", "b": "LR", "difference": 3, "interval": [1, 7]}]
    assert lead(rows, "em", "LR", "SD") == (-3, -7, -1)
    assert lead(rows, "ra", "LR", "SD") is None


def test_the_interval_between_two_groups_is_that_of_the_textbook():
    first, second = np.random.default_rng(1).normal(size=(2, 400))
    found = difference_of_means(first, second)
    assert found.high - found.low == pytest.approx(2 * 1.96 * np.hypot(sem(first), sem(second)), rel=0.1)


@pytest.mark.parametrize(("covered", "nearest"), [(301, "model_choice"), (49, "definitions")])
def test_the_models_labels_lead_only_if_they_cover_the_sample(covered, nearest):
    golds = [
        Column("model_choice", {"nouns": covered, "model_labelled": True}, {}),
        Column("definitions", {"nouns": 301, "model_labelled": False, "about": "By rule."}, {}),
    ]
    assert nearest_to_the_paper(golds).name == nearest


def simulated_lab(taxonomy, people=12, nouns=301, guessed=published.ABSTRACT):
    """Everyone chooses the nearest ancestor, but votes at random in the `guessed` supersenses."""
    sample = default_sample(taxonomy).head(nouns)
    generator, rows = np.random.default_rng(0), []
    candidates = make_pairs(taxonomy, sample["member"].to_numpy()).groupby("noun")["label"].agg(list)
    for noun, labels in zip(sample.itertuples(), candidates, strict=True):
        answers = generator.choice(labels, people) if noun.supersense in guessed else [labels[0]] * people
        rows += [(noun.word, noun.sense, answer, f"p{at}", "choice") for at, answer in enumerate(answers)]
    return pd.DataFrame(rows, columns=["word", "sense", "answer", "participant", "task"])


def agreement_of(votes, taxonomy):
    return gold_agreement(resolve(clean(votes), taxonomy), taxonomy, trials=100)


def test_votes_give_all_seven_claims_a_verdict(taxonomy):
    agreement = agreement_of(simulated_lab(taxonomy), taxonomy)
    claims = about_votes(agreement)
    assert [each.claim for each in claims] == [each.claim for each in without_votes()]
    assert len(claims) == 7
    assert UNTESTED not in {each.verdict for each in claims}
    assert verdict_on(claims, "People agree less on abstract") == HOLDS
    assert verdict_on(claims, "People agree more on proper") == HOLDS
    assert verdict_on(claims, "Mean P(H0)") == DIFFERS
    different = len({noun["favourite"].partition(" / ")[0] for noun in agreement["by_noun"]})
    assert claims[-1].ours.startswith(f"{different} [")
    groups = agreement["by_supersense"]
    assert sum(group["nouns"] for group in groups.values()) == 301
    assert (groups["animal"]["clear_favourite"], groups["act"]["clear_favourite"] < 0.3) == (1, True)


def test_the_opposite_votes_give_the_opposite_verdicts(taxonomy):
    claims = about_votes(agreement_of(simulated_lab(taxonomy, guessed=("person", "location", "group")), taxonomy))
    assert [verdict_on(claims, f"People agree {how}") for how in ("less", "more")] == [DIFFERS, DIFFERS]


@pytest.mark.parametrize(("people", "nouns", "judged"), [(12, 6, 0), (4, 301, 4)])
def test_a_small_study_has_too_little_data(taxonomy, people, nouns, judged):
    claims = about_votes(agreement_of(simulated_lab(taxonomy, people, nouns), taxonomy))
    assert verdict_on(claims, "Nouns with a clear favourite") == TOO_LITTLE
    assert sum(each.verdict != TOO_LITTLE for each in claims) <= judged


def test_a_large_study_is_judged_on_twelve_votes(taxonomy):
    """Half the votes is overwhelming from 600 people, and not from twelve."""
    noun = {"k": 3, "n": 600, "votes": {"a": 300, "b": 150, "c": 150}, "supersense": "act", "proper": False}
    clear = about_votes({"by_noun": [noun] * 100})[0]
    assert float(clear.ours.split()[0]) < 30


@pytest.fixture(scope="module")
def facts(taxonomy):
    return draw(taxonomy, Design())[1]


def test_browns_nouns_are_counted_with_and_without_the_leaf_filter(facts):
    rows = [each[2:] for each in about_the_data(facts, 9.0) if each.published == "12,218"]
    assert rows == [(f"{facts['brown_nouns']:,}", DIFFERS), (f"{facts['brown_leaves']:,}", HOLDS)]


@pytest.fixture(scope="module")
def page_with(root, taxonomy, facts):
    """Renders the page for `quoted` and for those golds that are named."""
    lab = simulated_lab(taxonomy, nouns=40)
    results = {
        "quoted": kindof.evaluate("quoted"),
        HOSTILE: kindof.evaluate(lab),
        "names": kindof.evaluate(pd.DataFrame({"word": ["Xyzzy Ltd", "oak"], "answer": ["firm", "nice"]})),
    }
    results["cao"] = {**kindof.evaluate(lab.drop(columns="task").assign(task="free")), "about": "A stand-in."}
    stimuli = {
        name: level_utility(pd.read_csv(root / f"data/stimuli/{name}.csv"), corter_gluck.LEVELS)
        for name in corter_gluck.BASIC
    }
    experiments = {name: each.to_dict() | {"people": corter_gluck.BASIC[name]} for name, each in stimuli.items()}
    utility = {"experiments": experiments, "claims": list(corter_gluck.claims(stimuli))}

    def render(*names):
        metrics = {name: results[name] for name in ("quoted", *names)}
        golds = {name: result["agreement"] for name, result in metrics.items()}
        agreement = {"table_2": table_2(100, 0), "quoted": results[HOSTILE]["agreement"], "golds": golds}
        return render_report(Run(facts, metrics, agreement, utility, "a few words"))

    return render


def banner(page):
    return re.search(r'id="human-data">(.*?)</p>', page)[1]


def test_the_page_without_peoples_answers(page_with):
    page = page_with()
    assert "No gold here can take their place" in banner(page)
    assert "not scored: cao, mcrae and wcl" in banner(page)
    assert page.count("needs votes") == 7
    assert "no free answers to score" in page
    assert "covers none of this sample" in page


def test_the_page_with_votes_and_free_answers(page_with):
    page = page_with("names", "cao", HOSTILE)
    assert "No gold here can take their place" not in banner(page)
    assert all(each in banner(page) for each in ["(40 nouns)", "scored: cao.", "not scored: mcrae and wcl", "names"])
    assert "needs votes" not in page
    assert "Agreement by supersense" in page
    assert re.search(r"<li>On cao .*?The best simple ranker, SD", page.partition("What was found")[2].split("</li>")[0])
    columns = re.findall(r"<th>([^<]+)<small>", page.partition("About the rankers")[2].partition("</thead>")[0])
    assert columns == ["&lt;script&gt;$lab$", "cao", "quoted"]
    assert not re.search(r'(src|srcset|href)="(?!data:|#)|<script', page)
    assert {*re.findall(r'href="#(\w+)"', page)} <= {*re.findall(r'id="(\w+)"', page)}
    explained = " ".join(re.findall(r"<dt>(.*?)</dt>", page))
    assert all(code in explained for code in [*published.SIX, "CU(c,F)", "RA", "EM", "P(H0)", "combined", "default"])
