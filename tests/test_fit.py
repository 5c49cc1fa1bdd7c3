"""`kindof fit`. Every gold here is made by rule from WordNet, and stands for no one's answers."""

import json
import random
import shutil

import numpy as np
import pandas as pd
import pytest
from wordnets import write_translation

import kindof
from kindof import KindofError
from kindof.core import store
from kindof.core.store import Store
from kindof.gold.votes import is_test_word
from kindof.lexicon.lookup import find_id
from kindof.rankers.model import file

# A group that says what the default ranker would not. Two of its names are in no wordnet.
HABITS = {"bird.n.01": "animal", "edible_fruit.n.01": "five-a-day", "hand_tool.n.01": "shed stuff"}


def words_under(taxonomy, name, count):
    top = taxonomy.member_synset[find_id(taxonomy, name)]
    words = {
        taxonomy.label(synset)
        for synset in range(len(taxonomy))
        if taxonomy.supersense[synset] == taxonomy.supersense[top] and top in taxonomy.ancestors[synset]
    }
    plain = sorted(word for word in words if word.islower() and len(taxonomy.senses[taxonomy.words.find(word)]) == 1)
    return random.Random(0).sample(plain, count)


@pytest.fixture(scope="module")
def golds(taxonomy):
    """Sixty words to fit on, and thirty others."""
    rows = [
        (word, answer, at < 20)
        for name, answer in HABITS.items()
        for at, word in enumerate(words_under(taxonomy, name, 30))
    ]
    table = pd.DataFrame(rows, columns=["word", "answer", "fitted"])
    return [table[table["fitted"] == part][["word", "answer"]] for part in (True, False)]


@pytest.fixture(scope="module")
def model(golds, tmp_path_factory):
    return kindof.fit(golds[0], tmp_path_factory.mktemp("model") / "ours.kindof")


def rewritten(model, path, meta=None, without=None):
    """A copy of a model with other fields, and checksums that match."""
    old = Store(model, None)
    columns = {name: old.array(name) for name in old._layout if name != without}
    store.write(path, "model", {**old.meta, **(meta or {})}, columns)
    return path


def test_a_model_answers_new_words_as_its_gold_does(model, golds):
    new = golds[1]
    assert (kindof.rank(new["word"], ranker=model)["answer"] == new["answer"]).mean() >= 0.9
    scores = model["cross_validated"]
    assert scores["fitted"]["top"] >= 85 > 20 >= scores["default"]["top"]
    assert scores["fitted"]["calibration_error"] < 0.2


def test_the_unfitted_score_is_the_one_that_evaluate_gives(model, golds):
    default = kindof.evaluate(golds[0])["open"]["rankers"]["default"]
    assert model["cross_validated"]["default"]["mrr"] == pytest.approx(
        default.get("all_words", default)["mrr"], abs=0.1
    )


def test_words_outside_wordnet_get_the_golds_names(model):
    answers = kindof.rank(["honeycrisp apples", "torx screwdriver"], ranker=model)
    assert [each.answer for each in answers] == ["five-a-day", "shed stuff"]
    assert answers[1].synset.startswith(("stuff", "material"))


@pytest.mark.parametrize(
    "text", ["", "N/A", "#REF!", "7846", "2024-01-01", "a@b.org", "x" * 300, "dog.n.99", "the", "\ud800"]
)
def test_what_is_no_thing_gets_no_answer(model, text):
    answer = kindof.rank(text, ranker=model)
    assert answer.answer is None
    assert answer.error


def test_a_sense_changes_the_answer(model):
    assert list(map(str, kindof.rank(["kiwi.n.04", "kiwi.n.03"], ranker=model))) == ["animal", "five-a-day"]


def test_an_answer_does_not_depend_on_the_words_beside_it(model, golds):
    words = [*golds[1]["word"][:4], "N/A", "robin.n.01"]
    together = kindof.rank(words, ranker=model)
    assert [kindof.rank(word, ranker=model).candidates for word in words] == [each.candidates for each in together]
    assert together[-1].answer == "animal"
    chances = [each.probability for each in together[0].candidates]
    assert chances == sorted(chances, reverse=True)
    assert kindof.rank([], ranker=model) == []


def test_random_answers_are_not_learnt(golds, tmp_path):
    """If a word's own answer reached its features, cross-validation would find these."""
    words, choose = pd.concat(golds)["word"], random.Random(1).choice
    gold = pd.DataFrame({"word": words, "answer": [choose(["zib", "zob", "zub", "zab", "zeb"]) for _ in words]})
    both_numbers = pd.concat([gold, gold.assign(word=gold["word"].str.title() + "s")])
    assert kindof.fit(both_numbers, tmp_path / "m")["cross_validated"]["fitted"]["top"] < 40


def test_a_gold_that_teaches_nothing_leaves_the_default_as_it_is(golds, tmp_path):
    words = golds[0]["word"][::2]
    gold = pd.DataFrame({"word": words, "answer": kindof.rank(words)["answer"]})
    gold.iloc[0, 1] = "oddity"
    model = kindof.fit(gold, tmp_path / "m")
    assert "did not clearly beat the default" in str(model)
    new = [*golds[1]["word"], "air fryer"]
    assert list(map(str, kindof.rank(new, ranker=model))) == list(map(str, kindof.rank(new)))
    assert kindof.rank(words.iloc[0], ranker=model).answer == "oddity"


def test_every_command_takes_a_model(cli, model, golds):
    shutil.copy(model, "ours.kindof")
    golds[1].to_csv("new.csv", index=False)
    answer = cli("rank", "wren", "--ranker", "ours.kindof", "--format", "json")
    assert json.loads(answer.stdout)["answer"] == "animal"
    assert "ours is fitted on 60 words" in answer.stderr
    assert "shed stuff" in cli("label", "new.csv", "--column", "word", "--ranker", "ours.kindof").stdout
    assert "five-a-day" in cli("explain", "honeycrisp apples", "--ranker", "ours.kindof").stdout
    assert "shed stuff" not in cli("rank", "chisel", "--ranker", "ours.kindof", "--ancestors").stdout
    result = json.loads(cli("evaluate", "new.csv", "--ranker", "ours.kindof", "--format", "json").stdout)
    assert result["open"]["rankers"]["ours"]["top"] >= 90
    assert result["rankers"]["ours"]["em"] >= 90 > result["rankers"]["default"]["em"]


def test_words_that_it_saw_are_scored_apart(model, golds):
    seen = golds[0].assign(word=golds[0]["word"].str.upper())
    result = kindof.evaluate(pd.concat([seen, golds[1]]), ranker=model)
    figures = result["open"]["rankers"]["ours"]
    assert figures["words"] == 30
    assert figures["fitted_words"]["words"] == 60
    assert result["rankers"]["ours"]["nouns"] <= 10


def test_training_words_leave_the_test_words_unseen(cli, golds):
    golds[0].to_csv("gold.csv", index=False)
    report = cli("fit", "gold.csv", "-o", "m.kindof", "--training-words").stdout
    assert "default, unfitted" in report
    kept = Store("m.kindof", "model").strings("words").all
    assert sorted(kept) == sorted(word for word in golds[0]["word"] if not is_test_word(word))


def test_the_same_answers_in_any_shape_give_the_same_model(golds, tmp_path):
    gold = golds[0][::4]
    wide = pd.DataFrame({"word": gold["word"], "ann": "A kind of " + gold["answer"] + ".", "bo": gold["answer"]})
    ratings = pd.concat([gold.assign(rating=5.5), gold.assign(answer="vehicle", rating=0.6)])
    junk = pd.concat([gold[::-1], pd.DataFrame({"word": ["#REF!"], "answer": ["error"]})])
    models = [
        kindof.fit(gold, tmp_path / "long"),
        kindof.fit(wide, tmp_path / "wide", shape="participant-columns"),
        kindof.fit(ratings, tmp_path / "ratings"),
        kindof.fit(junk, tmp_path / "junk"),
    ]
    assert len({Store(each, "model").digest for each in models}) == 1
    assert "Left out 1 of the words" in str(models[-1])


def test_only_a_model_is_overwritten(cli, model, golds, taxonomy, tmp_path):
    golds[0][::6].to_csv("gold.csv", index=False)
    store.write("counts.kindof", "counts", {}, {"a": np.zeros(1, np.uint8)})
    for name in "gold.csv", "counts.kindof":
        before = (tmp_path / name).read_bytes()
        assert "kindof model" in cli("fit", "gold.csv", "-o", name, status=1).stderr
        assert (tmp_path / name).read_bytes() == before
    assert "no folder" in cli("fit", "gold.csv", "-o", "nowhere/m", status=1).stderr
    shutil.copy(model, "old.kindof")
    cli("fit", "gold.csv", "-o", "old.kindof")
    assert Store("old.kindof", "model").meta["words"] == 10


def test_too_few_words_are_refused(golds, tmp_path):
    with pytest.raises(KindofError, match="needs 2 or more words, and table has 1"):
        kindof.fit(golds[0][:1], tmp_path / "m")
    assert not list(tmp_path.iterdir())
    two = kindof.fit(golds[0][::30], tmp_path / "m")
    assert two["cross_validated"]["folds"] == 2
    assert kindof.rank(golds[0]["word"].iloc[30], ranker=two).answer == "five-a-day"


def test_a_file_that_cannot_be_used_gets_its_reason(model, taxonomy, tmp_path):
    whole = model.path.read_bytes()
    middle = len(whole) // 2
    contents = {
        "cut": whole[:middle],
        "flipped": whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :],
        "pickle": b"\x80\x04N.",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    cases = {
        tmp_path / "cut": "is damaged",
        tmp_path / "flipped": "is damaged",
        tmp_path / "pickle": "is not a kindof model",
        tmp_path / "missing.kindof": "no such model file",
        taxonomy.store.path: "holds taxonomy, not model",
        rewritten(model, tmp_path / "partial", without="shares"): "is damaged",
        rewritten(model, tmp_path / "later", {"model_format": file.FORMAT + 1}): "Upgrade kindof",
        rewritten(model, tmp_path / "other", {"wordnet": "oewn:2025"}): "fitted under the wordnet oewn:2025",
    }
    for path, reason in cases.items():
        with pytest.raises(KindofError, match=reason):
            kindof.rank("wren", ranker=str(path))


def test_a_model_outlives_the_snapshots(model, golds, tmp_path, capsys):
    """Nothing that the old snapshots made is read, so a part of it can be missing."""
    old = rewritten(model, tmp_path / "old", {"snapshots": {"encoder": "another"}}, without="study.words.meaning")
    words = golds[1]["word"]
    assert kindof.rank(words, ranker=old).equals(kindof.rank(words, ranker=model))
    assert "being read again" in capsys.readouterr().err


def test_a_gold_too_large_for_the_trees_is_still_remembered(golds, tmp_path, monkeypatch):
    monkeypatch.setattr("kindof.rankers.model.learning.TREE_WORDS", 40)
    monkeypatch.setattr("kindof.rankers.model.memory.RIDGE_WORDS", 40)
    monkeypatch.setattr("kindof.rankers.model.memory.BATCH", 7)
    model = kindof.fit(golds[0], tmp_path / "m")
    assert "on 40 of the words" in str(model)
    assert kindof.rank(golds[0]["word"], ranker=model)["answer"].tolist() == golds[0]["answer"].tolist()


def test_another_language_gets_nothing_english(model, tmp_path, monkeypatch):
    monkeypatch.setattr("kindof.rankers.default.encoder.shipped_encoder", None)
    lemmas = {"animal.n.01": "animal", "dog.n.01": "perro", "tree.n.01": "árbol", "oak.n.02": "roble"}
    spanish = write_translation(tmp_path / "es.xml", "es", lemmas)
    stems = ["gastr", "ot", "artr", "flebit", "neur", "dermat", "hepat", "nefr", "rin", "cist", "col", "card"]
    rows = [(f"{stem}itis", "inflamación") for stem in stems] + [(f"{stem}ología", "ciencia") for stem in stems]
    rows += [(f"río {stem}o", "río") for stem in stems] + [(f"calle {stem}a", "calle") for stem in stems]
    ours = kindof.fit(pd.DataFrame(rows, columns=["word", "answer"]), tmp_path / "es", wordnet=spanish)
    answers = kindof.rank(["laringitis", "zoología", "río Tajo", "123"], ranker=ours, wordnet=spanish)
    assert [each.answer for each in answers] == ["inflamación", "ciencia", "río", None]
    with pytest.raises(KindofError, match="fitted under the wordnet pwn"):
        kindof.rank("perro", ranker=model, wordnet=spanish)
