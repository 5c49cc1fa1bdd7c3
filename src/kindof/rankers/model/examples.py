"""A gold standard's words and answers, in the form in which a model learns from them and keeps them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.core.errors import KindofError
from kindof.gold.folding import fold_answer
from kindof.gold.tallies import OpenGold, spelt_out, tally
from kindof.gold.votes import word_hash
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Query
from kindof.rankers.model.clues import Reader

_MARKS = " .,;:!?\"'“”‘’«»"


@dataclass(frozen=True)
class Examples:
    """These do not depend on any snapshot."""

    words: list[str]
    senses: list[str]
    """For each word, its sense as the gold gave it, or ""."""
    names: list[str]
    """Every answer, as it is to be said."""
    shares: Any
    """A sparse matrix of words by names: the name's votes, as a share of those of the word's favourite."""

    @cached_property
    def queries(self) -> list[Query]:
        return [Query(word, sense or None) for word, sense in zip(self.words, self.senses, strict=True)]


def as_votes(answers: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Graded pairs as votes: each pair gets as many as its mean rating lies above the middle of the ratings' range."""
    rated = tally(answers, taxonomy)
    ratings = rated.tallies["rating"]
    middle = (ratings.min() + ratings.max()) / 2
    if not (ratings > middle).any():
        raise KindofError("every pair has the same rating, so there is nothing to learn")
    votes = rated.tallies[["item", "key"]].assign(votes=(ratings - middle).clip(lower=0))
    pairs = rated.ballots.drop_duplicates(["item", "key"]).drop(columns="votes").merge(votes)
    return pairs.assign(rating=np.nan, participant="")[answers.columns]


def examples_of(gold: OpenGold, reader: Reader) -> tuple[Examples, list[int]]:
    """The examples, and the gold's item for each of their words.

    The words are shuffled by their spelling alone. The forms and senses of one word lie side by side.
    """
    hashes = {item: word_hash(reader.word_key(word)) for item, word in gold.words["bare"].items()}
    words = gold.words.loc[sorted(hashes, key=hashes.__getitem__)]
    tallies, names = gold.tallies, _spellings(gold, reader.taxonomy)
    share = (tallies["votes"] / tallies.groupby("item")["votes"].transform("max")).to_numpy(np.float32)
    cells = words.index.get_indexer(pd.Index(tallies["item"])), names.index.get_indexer(pd.Index(tallies["key"]))
    shares = sparse.csr_array((share, cells), shape=(len(words), len(names)))
    texts = [" ".join(word.split()) for word in words["bare"]]
    return Examples(texts, words["sense"].tolist(), names.tolist(), shares), words.index.tolist()


def _spellings(gold: OpenGold, taxonomy: Taxonomy) -> pd.Series:
    """By key: the way in which an answer was written most, once tidied. In a tie, lower case wins."""
    written = gold.ballots.groupby(["key", "answer"], as_index=False)["votes"].sum()
    written["answer"] = [_tidy(*each, taxonomy) for each in zip(written["answer"], written["key"], strict=True)]
    written = written.groupby(["key", "answer"], as_index=False)["votes"].sum()
    commonest = written.sort_values(["votes", "answer"], ascending=False).drop_duplicates("key")
    return commonest.set_index("key")["answer"].sort_index()


def _tidy(answer: str, key: str, taxonomy: Taxonomy) -> str:
    """An answer without its lead-in or full stop."""
    whole = spelt_out(answer, taxonomy)
    words = whole.strip(_MARKS).split()
    tails = (" ".join(words[start:]) for start in reversed(range(len(words))))
    return next((tail for tail in tails if fold_answer(tail, taxonomy) == key), " ".join(whole.split()))
