"""The votes here are simulated."""

import hashlib
import json
import random
from dataclasses import replace

import pandas as pd
import pytest

import kindof
from kindof.gold import human
from kindof.gold.fetch import fetch
from kindof.gold.sample import Design, default_sample, draw, formula, supersense_sizes
from kindof.gold.table import clean
from kindof.gold.votes import is_test_word, resolve
from kindof.report import published

ROWS = [
    ("rattler", "snake", 9),
    ("rattler", "pit viper", 2),
    ("café", "restaurant", 4),
    ("null", "quantity", 3),
    ("oak", "Trees", 5),
]


def table(rows=ROWS, columns=("word", "answer", "votes")):
    return pd.DataFrame(rows, columns=list(columns))


def votes(taxonomy, frame):
    gold = resolve(clean(frame), taxonomy)
    rows = gold.pairs.assign(votes=gold.votes["votes"])[gold.chosen].query("votes > 0")
    return {(taxonomy.names[row.sense], row.label): row.votes for row in rows.itertuples()}


def test_an_answer_counts_for_the_nearest_candidate_in_any_case_or_number(taxonomy):
    frame = table([("Rattlers", "SERPENTS", 2), ("rattler", "a snake", 1), ("rattler", "train", 2)])
    assert votes(taxonomy, frame) == {("rattlesnake.n.01", "snake"): 3}


def test_the_sense_with_most_votes_is_taken_and_the_earlier_on_a_tie(taxonomy):
    assert votes(taxonomy, table([("crane", "bird", 2), ("crane", "device", 1)])) == {("crane.n.05", "bird"): 2}
    assert votes(taxonomy, table([("crane", "bird", 1), ("crane", "device", 1)])) == {("crane.n.04", "device"): 1}


@pytest.mark.parametrize("sense", ["crane.n.04", "03126707", 3126707, "n03126707", "crane%1:06:00::"])
def test_a_given_sense_is_kept(taxonomy, sense):
    frame = table([("crane", "bird", 9), ("crane", "device", 1)]).assign(sense=sense)
    assert votes(taxonomy, frame) == {("crane.n.04", "device"): 1}


def test_what_cannot_be_scored_is_listed_with_its_reason():
    rows = [
        ("rattler", "snake", ""),
        ("rattler", "pet", ""),
        ("glorp", "snake", ""),
        ("dog", "animal", "cat.n.01"),
        ("cat", "animal", "cat.n.01@pwn:3.1"),
    ]
    result = kindof.evaluate(table(rows, ["word", "answer", "sense"]))
    assert (result["nouns"], result["votes"], result["skipped"]["nouns"], result["skipped"]["votes"]) == (1, 1, 3, 4)
    reasons = [each["reason"] for each in result["skipped"]["answers"]]
    assert all(
        part in reason
        for part, reason in zip(["not an ancestor", "unknown word", "not one of", "pwn:3.1"], reasons, strict=True)
    )


def test_figures_worked_by_hand():
    """Snake is third of rattler's 14 candidates, and city is first of Lyon's."""
    result = kindof.evaluate(table([("rattler", "snake", 1), ("Lyon", "city", 1)]))
    assert {key: result["rankers"]["SD"][key] for key in ("rank_loss", "em")} == {"rank_loss": 2, "em": 50}
    assert result["rankers"]["SD"]["ra"] == pytest.approx(100 * (1 - 2 / 13 / 2), abs=0.01)
    assert result["fitting"] == "fitted on the development sample"


def test_the_bare_word_gets_no_help_with_the_sense():
    scores = kindof.evaluate(table([("turtle", "chelonian", 1)]))["rankers"]["SD"]
    assert (scores["em"], scores["bare_em"]) == (100, 0)


def test_totals_and_single_votes_agree_in_any_order():
    single = [(word, answer) for word, answer, count in ROWS for _ in range(count)]
    random.Random(0).shuffle(single)
    one, other = (
        kindof.evaluate(table()),
        kindof.evaluate(table(single, ["noun", "said"]), columns={"word": "noun", "answer": "said"}),
    )
    assert (one["rankers"], one["signature"]) == (other["rankers"], other["signature"])


def test_the_human_ceiling():
    said = {"a": ["pet", "snake"], "b": ["snake"], "c": ["reptile", "snake"], "d": ["noise"]}
    result = kindof.evaluate(
        table([("rattler", each, who) for who in said for each in said[who]], ["word", "answer", "participant"])
    )
    assert (result["ceiling"]["em"], result["ceiling"]["with_candidate"], result["ceiling"]["respondents"]) == (
        66.67,
        3,
        4,
    )
    assert "not_applicable" in result["agreement"]


def test_agreement_is_tested_where_each_person_chose_once():
    rows = [("rattler", "snake" if who else "reptile", who) for who in range(12)]
    [noun] = kindof.evaluate(table(rows, ["word", "answer", "participant"]))["agreement"]["by_noun"]
    assert (noun["k"], noun["n"], noun["kappa"], noun["significant"]) == (14, 12, -0.0909, True)


def test_default_is_scored_only_on_words_that_it_has_not_seen():
    """It was fitted on people's answers for hammer, and on none for rattler."""
    result = kindof.evaluate(table([ROWS[0], ("hammer", "tool", 1)]))
    assert (result["nouns"], result["rankers"]["default"]["nouns"]) == (2, 1)


def test_no_test_word_was_fitted_on(taxonomy):
    from kindof.rankers.default.table import open_table

    fitted = open_table(taxonomy, "superordinate").store.array("fitted").nonzero()[0]
    assert len(fitted) > 500
    assert not any(is_test_word(taxonomy.words[word]) for word in fitted)
    assert is_test_word("Ice_Cream (food)") == (int(hashlib.sha256(b"ice cream").hexdigest(), 16) % 3 == 0)


def test_what_reads_glosses_is_kept_off_definitions():
    result = kindof.evaluate("definitions")
    assert set(result["not_applicable"]) == {"CU", "CU_parent", "default"}
    assert set(result["weights"]) == set(published.SIX)
    assert (result["nouns"], max(published.SIX, key=lambda name: result["rankers"][name]["ra"])) == (301, "SD")


@pytest.mark.parametrize(
    ("style", "expected"),
    [("text", "my_own"), ("markdown", r"| my\_own"), ("latex", r"& my\_own"), ("json", '"my_own"')],
)
def test_output_formats(cli, tmp_path, style, expected):
    table([*ROWS, ("<b>\x1b[2J", "x", 1)]).to_csv(tmp_path / "gold.csv", index=False)
    (tmp_path / "mine.py").write_text(
        "import kindof\n@kindof.feature\ndef my_own(pairs, _):\n    return pairs.distance\n"
    )
    shown = cli("evaluate", "gold.csv", "--features", ".", "--format", style, "--details").stdout
    assert expected in shown
    assert "kindof:" in shown
    assert "\x1b" not in shown


def test_the_papers_formula(taxonomy):
    sizes = supersense_sizes(taxonomy)
    assert [sum(formula(sizes, n).values()) for n in (250, 236, 199)] == [264, 250, 213]
    assert sum(size == published.TABLE_1[name] for name, size in formula(sizes, 236).items()) == 24


def test_the_samples(taxonomy):
    sample = default_sample(taxonomy)
    assert sample.groupby(["sample", "proper"]).size().to_dict() == {
        ("development", False): 213,
        ("test", False): 250,
        ("test", True): 51,
    }
    assert sample["sense"].is_unique
    assert not taxonomy.arrays.children[taxonomy.arrays.member_synset[sample["member"]]].any()
    assert not taxonomy.arrays.member_rank[sample["member"]].any()
    without, _ = draw(taxonomy, Design(), [sample["word"][0].upper()])
    assert set(sample["word"]) - set(without["word"]) == {sample["word"][0]}


def test_a_short_supersense_is_filled_and_a_sample_too_large_is_refused(taxonomy):
    sample, facts = draw(taxonomy, Design(common=2000))
    assert (len(sample), facts["parts"]["common"]["short"]["plant"] > 0) == (2264, True)
    with pytest.raises(kindof.KindofError, match=r"sample\.proper is 9000"):
        draw(taxonomy, Design(proper=9000))


@pytest.mark.parametrize(
    ("reply", "message"),
    [((200, b"data"), None), ((200, b"else"), "checksum"), ((404, b""), "404"), ((200, b"da", 4), "cannot download")],
)
def test_downloads(loopback, tmp_path, monkeypatch, reply, message):
    dataset = replace(human.SETS["cao"], originals=(human.Original("x", hashlib.sha256(b"data").hexdigest(), "x"),))
    with loopback(lambda _: reply) as address:
        monkeypatch.setattr(human.Original, "url", address)
        if message:
            with pytest.raises(kindof.KindofError, match=message):
                fetch(dataset, tmp_path)
        else:
            assert [fetch(dataset, tmp_path), fetch(dataset, tmp_path)] == [True, False]
    assert [file.read_bytes() for file in tmp_path.iterdir()] == ([] if message else [b"data"])


def test_a_set_that_is_not_fetched_says_how(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path))
    assert "kindof fetch cao" in cli("evaluate", "cao", status=1).stderr
    (tmp_path / "human_responses.json").write_text("{}")
    assert "checksum" in cli("fetch", "cao", "--from", ".", status=1).stderr


def test_the_human_sets(cli, human_data, tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path))
    assert "Non-commercial" in cli("fetch", "--from", human_data).stdout
    cao, mcrae = (json.loads(cli("evaluate", name, "--format", "json").stdout) for name in ("cao", "mcrae"))
    assert (cao["nouns"], round(cao["ceiling"]["em"]), round(cao["ceiling"]["with_candidate_share"])) == (674, 84, 73)
    assert cao["rankers"]["default"]["em"] > cao["rankers"]["LR"]["em"] > cao["rankers"]["SD"]["em"]
    assert {"CU", "CU_mcrae"} <= set(mcrae["rankers"])


def test_a_vote_that_is_already_a_number_is_not_ambiguous():
    assert clean(table([("oak", "tree", 1.234)]))["votes"].tolist() == [1.234]
    with pytest.raises(kindof.KindofError, match="thousands or a fraction"):
        clean(table([("oak", "tree", "1.234")]))
