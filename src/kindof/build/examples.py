"""The answers that the default ranker is fitted on and tested on."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from kindof.core.arrays import Ints
from kindof.gold.folding import fold_answer
from kindof.gold.human import MAIN_SETS
from kindof.gold.sources import named_answers, named_gold
from kindof.gold.table import read_gold
from kindof.gold.votes import Gold, is_test_word, resolve, subset
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.ranker import TRAINING_SETS

MODEL_LABELLED = "model-labelled"


def words_of(golds: Iterable[Gold]) -> Ints:
    """Every word id that any of their nouns can be read as."""
    return np.unique(np.concatenate([gold.pairs["word_id"] for gold in golds]))


def without(gold: Gold, words: Ints) -> Gold:
    touched = gold.votes["item"][np.isin(gold.pairs["word_id"], words)]
    return subset(gold, pd.Series(~gold.nouns.index.isin(touched), gold.nouns.index))


@dataclass(frozen=True)
class Split:
    training: dict[str, Gold]
    test: dict[str, Gold]
    whole: dict[str, Gold]
    """Every set with all its words; `imagenet` and `quoted` are only ever here."""


def training_answers(name: str, taxonomy: Taxonomy) -> pd.DataFrame:
    """A set's answers as people gave them, less those for a test word in either number, or for a word of `quoted`."""

    def folded(words: Iterable[str]) -> set[str]:
        return {fold_answer(word, taxonomy) for word in words}

    words = pd.concat([named_answers(each)["word"] for each in MAIN_SETS]).drop_duplicates()
    barred = folded(words[words.map(is_test_word)]) | folded(named_answers("quoted")["word"])
    answers = named_answers(name)
    own = answers["word"].drop_duplicates()
    kept = [word for word in own if barred.isdisjoint(folded([word])) and not is_test_word(word)]
    kept = [word for word in kept if not is_test_word(fold(word))]
    return answers[answers["word"].isin(kept)]


def load_split(taxonomy: Taxonomy, model_labelled: Path) -> Split:
    """Training leaves out test words, `quoted`'s words, and whatever shares a singular or a plural with them."""
    whole = {name: named_gold(name, taxonomy) for name in (*MAIN_SETS, "imagenet", "quoted")}
    test = {name: subset(whole[name], whole[name].nouns["word"].map(is_test_word)) for name in MAIN_SETS}
    sources = {name: whole[name] for name in TRAINING_SETS} | {
        MODEL_LABELLED: resolve(read_gold(model_labelled), taxonomy)
    }
    test_words = np.flatnonzero([is_test_word(word) for word in taxonomy.words])
    barred = np.union1d(words_of([*test.values(), whole["quoted"]]), test_words)
    training = {
        name: without(subset(gold, ~gold.nouns["word"].map(is_test_word)), barred) for name, gold in sources.items()
    }
    return Split(training, test, whole)
