"""Asking every ranker about every word of a gold standard, as a user would."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from kindof.candidates.pairs import make_pairs
from kindof.counts.resources import Resources
from kindof.features.cache import extract_cached
from kindof.gold.tallies import OpenGold, answer_keys, word_keys
from kindof.gold.votes import is_test_word
from kindof.lexicon.lookup import UnknownNounError
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.ancestors import AncestorRanker
from kindof.rankers.base import Origin, Query, Ranker
from kindof.rankers.default.senses import interpret, senses_of
from kindof.rankers.default.table import open_table

_TYPES: dict[str, Any] = {"item": int, "answer": "str", "score": float, "source": "str"}


def ask(rankers: Sequence[Ranker], gold: OpenGold, resources: Resources) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rankers' answers, and the pairs of each word in the sense that ancestor rankers take, with its `item`.

    The first has a row for each answer of each `ranker`, each word's best first: `item`, `answer`, its `key`, and
    `score`. `source` says how the ranker came by the word, if it tells: "known" or "guessed".
    """
    queries = [Query(text, sense or None) for text, sense in zip(gold.words["bare"], gold.words["sense"], strict=True)]
    pairs = _pairs(queries, resources.taxonomy)
    said = _ask_together([each for each in rankers if type(each).rank is AncestorRanker.rank], pairs, resources)
    said |= {each.name: _ask(each, queries) for each in rankers if each.name not in said}
    tables = [said[each.name].astype(_TYPES).assign(ranker=each.name) for each in rankers]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=[*_TYPES, "ranker"]).astype(_TYPES)
    return table.assign(key=answer_keys(table["answer"], resources.taxonomy)).astype({"ranker": "category"}), pairs


def _ask(ranker: Ranker, queries: Sequence[Query]) -> pd.DataFrame:
    rows = [
        (item, candidate.word, candidate.probability, ranking.source or "")
        for item, ranking in enumerate(ranker.rank(queries))
        for candidate in ranking.candidates
    ]
    return pd.DataFrame(rows, columns=list(_TYPES))


def _ask_together(rankers: Sequence[Ranker], pairs: pd.DataFrame, resources: Resources) -> dict[str, pd.DataFrame]:
    """The answers that `AncestorRanker.rank` gives, with each word looked up and each extractor run only once."""
    if pairs.empty:
        return {each.name: pd.DataFrame(columns=list(_TYPES)) for each in rankers}
    extractors = {extractor.name: extractor for each in rankers for extractor in each.extractors}
    features = extract_cached(extractors.values(), pairs.drop(columns=["item", "item_word"]), resources)
    said = {}
    for ranker in rankers:
        scores = np.asarray(ranker.score(pairs, features), dtype=float)
        answers = pd.DataFrame({"item": pairs["item"], "answer": pairs["label"], "score": scores, "source": ""})
        said[ranker.name] = answers.iloc[np.lexsort((-scores, pairs["item"]))]
    return said


def _pairs(queries: Sequence[Query], taxonomy: Taxonomy) -> pd.DataFrame:
    """The pairs of each query that is a noun, in its likeliest sense, as `Ranker.score` takes them."""
    table, understood = open_table(taxonomy, "superordinate"), []
    for place, query in enumerate(queries):
        try:
            meant = interpret(table, query).member
        except UnknownNounError:
            continue
        understood.append((place, meant, (senses_of(taxonomy, query.text) or [meant])[0]))
    item, member, first_sense = np.array(understood, dtype=int).reshape(-1, 3).T
    pairs = make_pairs(taxonomy, member)
    noun = pairs["noun"].to_numpy()
    return pairs.assign(item=item[noun], item_word=taxonomy.arrays.member_word[first_sense][noun])


def fitted_words(rankers: Sequence[Ranker], gold: OpenGold, origin: Origin, taxonomy: Taxonomy) -> pd.DataFrame:
    """A column for each ranker that was fitted on any of the gold's words, in any spelling, saying on which."""
    fitted = [each for each in rankers if each.fitted_on and each.may_have_seen(origin)]
    spellings = [_spellings(key, taxonomy) for key in word_keys(gold.words["bare"])] if fitted else []
    seen = {
        each.name: [any(each.has_seen_in(origin, word) for word in words) for words in spellings] for each in fitted
    }
    return pd.DataFrame({name: words for name, words in seen.items() if any(words)}, gold.words.index, dtype=bool)


def _spellings(word: str, taxonomy: Taxonomy) -> set[str]:
    """A word, and the nouns that it may be a form of. A test word is always held out, whatever it is a form of."""
    if is_test_word(word):
        return {word}
    return {word, *(taxonomy.words[taxonomy.member_word[member]] for member in senses_of(taxonomy, word))}
