"""The words that go with each meaning, and how far a context may move the choice among meanings."""

import re
from collections.abc import Iterator, Mapping
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from wordfreq import top_n_list, word_frequency

from kindof.core import store
from kindof.core.arrays import Floats, expand, softmax
from kindof.core.files import replacing
from kindof.gold.human import SETS, read_wcl
from kindof.gold.votes import Gold, is_test_word
from kindof.lexicon.lookup import UnknownNounError, find
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.context import Doubt, Space, Steering, prior_scores
from kindof.rankers.default.encoder import Encoder
from kindof.rankers.default.namer import Namer
from kindof.rankers.default.names import NameTable

SEMCOR_STEP = 5
"""One in this many of SemCor's nouns is used."""
WORDS, DIMENSIONS, SKIPPED = 32_000, 96, 3
STEP = 0.04
"""A vector's numbers are rounded to this, which costs next to nothing and keeps the wheel small."""
FUNCTION_RATE, NOUN_TAGS = 5e-4, 20
"""A word that is used this often says nothing of its setting, unless SemCor has it this many times as a noun."""
HALF_WEIGHT_RATE = 1e-3
"""A word that is used this often counts half as much as a rare one."""


class Usage(NamedTuple):
    word: str
    context: str
    members: list[int]
    right: list[bool]
    """For each member, whether it is a sense that was meant."""


def wcl_usages(gold: Gold, *, masked: bool) -> Iterator[Usage]:
    """The definition of each word with several senses. `masked` takes out the answer, which the sentence states."""
    sentences = read_wcl(SETS["wcl"].require())["context"]
    senses = gold.pairs.assign(**gold.votes).groupby(["item", "member"], sort=False)["votes"].sum()
    for item, ballots in gold.ballots.groupby("item"):
        votes, context = senses[item], sentences[ballots["line"][ballots["row"] >= 0].iloc[0]]
        for answer in ballots["answer"] if masked else []:
            context = re.sub(rf"\b{re.escape(answer)}\b", "", context)
        if len(votes) > 1:
            yield Usage(gold.nouns["word"][item], context, votes.index.tolist(), (votes > 0).tolist())


def semcor_usages(taxonomy: Taxonomy, folder: Path, *, test: bool = False) -> Iterator[Usage]:
    """A sample of SemCor's nouns in their sentences: the training words, or else the `test` words.

    Any sense in the tagged one's supersense is right, since finer distinctions seldom change the category.
    """
    seen = 0
    for file in sorted(folder.glob("brown[12]/tagfiles/*.xml")):
        for sentence in file.read_text().split("<s ")[1:]:
            context = " ".join(re.findall(r">([^<>\n]+)</", sentence))
            for lemma, key in re.findall(r'lemma="([^"]+)" wnsn="\d+" lexsn="(1:\d\d:\d\d::)"(?! pn)', sentence):
                seen += 1
                if seen % SEMCOR_STEP or is_test_word(lemma) != test:
                    continue
                try:
                    members = find(taxonomy, lemma).members
                except UnknownNounError:
                    continue
                kinds = {member: taxonomy.supersense[taxonomy.member_synset[member]] for member in members}
                meant = {kind for member, kind in kinds.items() if taxonomy.key_tails[member] == key}
                if len(members) > 1 and meant:
                    yield Usage(lemma, context, members, [kind in meant for kind in kinds.values()])


def written_usages(taxonomy: Taxonomy, path: Path, *, test: bool = False) -> Iterator[Usage]:
    """The same from model-written sentences, which are short and everyday, as users' are."""
    for line in path.read_text(encoding="utf-8").splitlines():
        word, sense, sentence = line.split("\t")
        if is_test_word(word) == test:
            members, meant = find(taxonomy, word).members, taxonomy.supersense[taxonomy.names.positions[sense]]
            right = [taxonomy.supersense[taxonomy.member_synset[member]] == meant for member in members]
            yield Usage(word, sentence, members, right)


def fit_steering(steering: Steering, table: NameTable, usages: list[Usage]) -> list[float]:
    """A conditional logit over the meanings of each usage: the weights of the prior and of the context's fits."""
    rows, rights = [], []
    for usage in usages:
        if (entry := table.find(fold(usage.word))) is None:
            continue
        meant = set(compress(usage.members, usage.right))
        doubt = Doubt(usage.word, table.meanings[entry], table.priors(entry), usage.context)
        right = [meaning in meant for meaning in doubt.meanings]
        if any(right) and not all(right) and (fits := steering.fits(doubt)) is not None:
            rows.append(np.column_stack([prior_scores(doubt.priors), fits]))
            rights.append(right)
    features, is_right = np.vstack(rows), np.concatenate(rights)
    group = np.repeat(np.arange(len(rights)), list(map(len, rights)))

    def loss(coefficients: Floats) -> float:
        return -float(np.log(np.bincount(group, softmax(features @ coefficients, group) * is_right)).mean())

    count = features.shape[1]
    return minimize(loss, np.ones(count), bounds=[(0, None)] * count).x.round(3).tolist()


def common_words(taxonomy: Taxonomy, count: int) -> dict[str, float]:
    """The commonest words, each with its rate. Of the very commonest, only those that are often nouns are kept."""
    as_noun = dict(zip(taxonomy.words, np.bincount(taxonomy.arrays.member_word, taxonomy.tagged), strict=True))
    rates = {word: word_frequency(word, "en") for word in top_n_list("en", count) if re.fullmatch("[a-z]{2,}", word)}
    return {word: rate for word, rate in rates.items() if rate < FUNCTION_RATE or as_noun.get(word, 0) >= NOUN_TAGS}


def word_vectors(encoder: Encoder, words: list[str]) -> Floats:
    """Unit vectors, in the directions in which the encoder's differ most, but for the first few, which help least."""
    reduced = PCA(SKIPPED + DIMENSIONS, svd_solver="covariance_eigh").fit_transform(encoder.vectors(words))
    return normalize(reduced[:, SKIPPED:])


def build_context(
    namer: Namer, encoder: Encoder, cues: Mapping[str, str], usages: list[Usage], path: Path, words: int = WORDS
) -> None:
    """Fills the bags of every meaning that shares a word with another, and fits how far a context may move the choice.

    `cues` go by synset name.
    """
    table, rates = namer.table, common_words(namer.taxonomy, words)
    vectors = np.vstack([np.zeros(DIMENSIONS), word_vectors(encoder, list(rates))])
    columns: dict[str, Any] = {
        "words": ["", *rates],
        "weights": HALF_WEIGHT_RATE / (HALF_WEIGHT_RATE + np.array([0, *rates.values()], np.float32)),
        "vectors": np.round(vectors / STEP).astype(np.int8).view(np.uint8).ravel(),
        **store.ragged("bags", []),
    }
    meta = {"step": STEP, "names": table.store.digest}
    starts, meanings = table.store.array("meanings.starts"), table.store.array("meanings")
    _, in_doubt = expand(starts, np.flatnonzero(np.diff(starts) > 1))
    with replacing(path) as draft:
        store.write(draft, "context", meta, columns)
        space, bags = Space(draft), [list[int]()] * 2 * (meanings.max() + 1)
        for meaning in np.unique(meanings[in_doubt]).tolist():
            bags[2 * meaning] = space.bag(cues.get(namer.sense_name(meaning) or "", ""), namer.word(meaning))
            bags[2 * meaning + 1] = space.bag(namer.describe(meaning), namer.word(meaning))
        columns |= store.ragged("bags", bags)
        columns["bags"] = columns["bags"].astype(np.uint16)
        store.write(draft, "context", meta, columns)
        coefficients = fit_steering(Steering(Space(draft), namer.describe, builtin=True), table, usages)
        store.write(draft, "context", meta | {"coefficients": coefficients}, columns)
