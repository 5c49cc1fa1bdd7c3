from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

from kindof.build.choice import Choice, Recipe
from kindof.build.examples import load_split, words_of
from kindof.build.layout import Layout
from kindof.build.ranker import sense_weights
from kindof.core.arrays import group_sum, softmax
from kindof.core.files import SNAPSHOTS
from kindof.core.store import Store
from kindof.gold.fetch import fetch
from kindof.gold.human import SETS, fetched_folder
from kindof.gold.sources import named_gold
from kindof.gold.votes import is_test_word
from kindof.rankers.default.names import shipped_names
from kindof.rankers.default.ranker import TRAINING_SETS
from kindof.rankers.default.table import open_table


@pytest.fixture(scope="module")
def layout(taxonomy):
    return Layout(taxonomy)


@pytest.fixture(scope="module")
def fitted(taxonomy):
    return open_table(taxonomy, "superordinate").store.array("fitted") > 0


def test_the_shipped_ranker_saw_no_test_word_and_no_quoted_word(taxonomy, fitted):
    assert fitted.sum() > 700
    assert [word for word in taxonomy.arrays.words[fitted] if is_test_word(word)] == []
    assert not fitted[words_of([named_gold("quoted", taxonomy)])].any()


def test_no_shipped_model_was_fitted_on_a_test_word_or_on_mcrae():
    table = shipped_names()
    forms, entries = table.store.strings("forms"), table.store.view("form_entry")
    spellings = defaultdict(list)
    for form, entry in zip(forms, entries, strict=True):
        if table.fitted[entry]:
            spellings[entry].append(form)
    assert len(spellings) > 1000
    assert [forms for forms in spellings.values() if all(map(is_test_word, forms))] == []
    for name in "names", "superordinate", "basic":
        kind = "names" if name == "names" else "answers"
        assert "mcrae" not in Store(SNAPSHOTS / f"{name}.kindof", kind).meta["sources"]


def test_it_owns_up_to_every_training_word(root, taxonomy, fitted, human_data, tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path))
    for dataset in SETS.values():
        fetch(dataset, fetched_folder(), human_data)
    split = load_split(taxonomy, root / "data/model_labelled.csv")
    assert fitted[words_of(split.training[name] for name in TRAINING_SETS)].all()
    assert "mcrae" not in split.training
    assert not fitted[words_of(split.test.values())].any()


def test_the_language_models_snapshot_has_the_rows_that_refitting_expects(root, layout):
    snapshot = Store(root / "data/lm.kindof", "lm")
    assert len(snapshot.array("word_label")) == len(layout.pairs)
    assert len(snapshot.array("word_sense")) == len(layout.readings)


def test_sense_weights_keep_a_plurals_odds_against_its_singular(layout):
    word, member = layout.readings["word"].to_numpy(), layout.readings["member"].to_numpy()
    wanted = softmax(np.random.default_rng(0).normal(size=len(word)), word)
    weights = sense_weights(layout, wanted)
    assert 0 < weights.min() < weights.max() <= 1
    found = weights[member] / group_sum(weights[member], word)
    for text in "dog", "shoes", "teeth":
        at = layout.taxonomy.words.find(text)
        own = (word == at) & (layout.arrays.member_word[member] == at)
        np.testing.assert_allclose(found[own], wanted[own])


@pytest.mark.parametrize("tree_share", [0, 1])
def test_a_choice_model_recovers_the_probabilities_that_made_the_choices(tree_share):
    rng, group = np.random.default_rng(0), np.repeat(np.arange(3000), 4)
    features = pd.DataFrame(rng.normal(size=(len(group), 3)), columns=["good", "bad", "noise"])
    utility = (1.5 * features["good"] - features["bad"]).to_numpy()
    noisy = (utility + rng.gumbel(size=len(group))).reshape(-1, 4)
    chosen = (noisy == noisy.max(axis=1, keepdims=True)).ravel().astype(float)
    model = Choice(Recipe(tree_share=tree_share), features, group, chosen, np.ones(len(group)))
    assert np.abs(softmax(model.scores(features, group), group) - softmax(utility, group)).mean() < 0.04
