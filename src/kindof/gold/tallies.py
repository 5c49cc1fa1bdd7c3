"""A gold standard as the open protocol sees it: every word, with its answers as folded text."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kindof.core.errors import KindofError
from kindof.gold.folding import fold_answer
from kindof.gold.votes import bare_word
from kindof.lexicon.lookup import UnknownNounError, find_id
from kindof.lexicon.taxonomy import Taxonomy


@dataclass(frozen=True)
class OpenGold:
    words: pd.DataFrame
    """A row for each word that has an answer, indexed by its number from 0, its `item`.

    The columns are `word` as the gold has it, `bare` as a system gets it, `sense` or "", and `entity`.
    """
    tallies: pd.DataFrame
    """A row for each `item` and folded answer, its `key`: the `answer` as first spelt, `votes`, and `favourite`.

    In a gold of ratings, `rating` is the pair's mean rating. Otherwise it is NaN.
    """
    ballots: pd.DataFrame
    """The gold's own rows, in order, with their `item`, their `key`, and `ballot`, their place in the gold."""
    unanswered: int
    """How many words are left out because nobody gave them an answer."""


def tally(answers: pd.DataFrame, taxonomy: Taxonomy) -> OpenGold:
    """`answers` is a table from `kindof.gold.table.clean`. A participant counts once for each answer to a word."""
    ballots = answers.assign(spelling=word_keys(answers["word"]), key=answer_keys(answers["answer"], taxonomy))
    ballots["ballot"] = np.arange(len(ballots))
    asked = len(ballots[ballots["word"] != ""].drop_duplicates(["spelling", "sense"]))
    ballots = ballots[(ballots["word"] != "") & (ballots["key"] != "") & (ballots["votes"] > 0)]
    ballots = ballots.assign(item=ballots.groupby(["spelling", "sense"]).ngroup()).drop(columns="spelling")

    words = ballots.drop_duplicates("item").set_index("item").sort_index()[["word", "sense", "entity"]]
    words.insert(1, "bare", words["word"].map(bare_word))

    repeated = (ballots["participant"] != "") & ballots.duplicated(["item", "participant", "key"])
    ballots = ballots[~repeated].reset_index(drop=True)
    by_answer = ballots.groupby(["item", "key"], as_index=False)
    tallies = by_answer.agg(answer=("answer", "first"), votes=("votes", "sum"), rating=("rating", "mean"))
    tallies["votes"] = tallies["votes"].round(9)
    tallies["favourite"] = tallies["votes"] == tallies.groupby("item")["votes"].transform("max")
    return OpenGold(words, tallies, ballots, asked - len(words))


def require_words(gold: OpenGold, name: str) -> OpenGold:
    if gold.words.empty:
        raise KindofError(f"{name}: no word has an answer with a vote")
    return gold


def word_keys(words: pd.Series) -> pd.Series:
    """What makes two rows be about one word. Case and spacing do not matter, but accents do: pâte is not pâté."""
    codes, distinct = pd.factorize(words)
    plain = (unicodedata.normalize("NFKC", word).casefold().replace("_", " ") for word in distinct.tolist())
    keys = pd.array([" ".join(word.split()).removesuffix(".") for word in plain], dtype="str")
    return pd.Series(keys[codes], words.index)


def answer_keys(answers: pd.Series, taxonomy: Taxonomy) -> pd.Series:
    """Each answer, folded. One that is written as a synset's id stands for that synset's word."""
    codes, distinct = pd.factorize(answers)
    keys = pd.array([fold_answer(spelt_out(answer, taxonomy), taxonomy) for answer in distinct.tolist()], dtype="str")
    return pd.Series(keys[np.asarray(codes)], answers.index)


def spelt_out(answer: str, taxonomy: Taxonomy) -> str:
    """The word that an answer stands for if it is a synset's id, and else the answer."""
    if not any(map(str.isdigit, answer)) or taxonomy.words.find(taxonomy.fold(answer)) is not None:
        return answer
    try:
        member = find_id(taxonomy, answer)
    except UnknownNounError:
        return answer
    return answer if member is None else taxonomy.lemmas[member]
