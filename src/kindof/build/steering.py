"""Fitting how far a context may move the sense."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from wordfreq import get_frequency_dict

from kindof.core import store
from kindof.core.arrays import Floats, group_sum, softmax
from kindof.gold.human import SETS, read_wcl
from kindof.gold.votes import Gold, is_test_word
from kindof.lexicon.lookup import UnknownNounError, find
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.context import Vectors, evidence
from kindof.rankers.default.table import AnswerTable

SEMCOR_STEP = 40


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


def semcor_usages(taxonomy: Taxonomy, folder: Path) -> Iterator[Usage]:
    """A sample of SemCor's nouns in their sentences, without test words.

    Any sense in the tagged one's supersense is right, since finer distinctions seldom change the category.
    """
    seen = 0
    for file in sorted(folder.glob("brown[12]/tagfiles/*.xml")):
        for sentence in file.read_text().split("<s ")[1:]:
            context = " ".join(re.findall(r">([^<>\n]+)</", sentence))
            for lemma, key in re.findall(r'lemma="([^"]+)" wnsn="\d+" lexsn="(1:\d\d:\d\d::)"(?! pn)', sentence):
                seen += 1
                if seen % SEMCOR_STEP or is_test_word(lemma):
                    continue
                try:
                    members = find(taxonomy, lemma).members
                except UnknownNounError:
                    continue
                kinds = {member: taxonomy.supersense[taxonomy.member_synset[member]] for member in members}
                meant = {kind for member, kind in kinds.items() if taxonomy.key_tails[member] == key}
                if len(members) > 1 and meant:
                    yield Usage(lemma, context, members, [kind in meant for kind in kinds.values()])


def fit_steering(vectors: Vectors, table: AnswerTable, usages: list[Usage]) -> Floats:
    """A conditional logit over the senses of each usage."""
    rows = np.vstack(
        [evidence(vectors, table.taxonomy, each.members, table.priors(each.members), each.context) for each in usages]
    )
    usage = np.repeat(np.arange(len(usages)), [len(each.members) for each in usages])
    right = np.concatenate([each.right for each in usages])
    weight = 1 / np.bincount(usage)[usage]

    def loss(coefficients: Floats) -> float:
        return -float(weight @ np.log(group_sum(softmax(rows @ coefficients, usage) * right, usage)))

    return minimize(loss, np.zeros(rows.shape[1]), bounds=[(0, None)] * rows.shape[1]).x.round(3)


def build_context(lm: store.Store, table: AnswerTable, usages: list[Usage], path: Path) -> None:
    words, listed = lm.strings("context_words"), get_frequency_dict("en")
    # Smooth inverse frequency (Arora et al. 2017), which leaves function words almost nothing.
    weights = np.array([1e-4 / (1e-4 + listed[word]) for word in words], dtype=np.float32)
    vectors = Vectors(words.positions, lm.array("context_vectors").view(np.int8).reshape(len(words), -1), weights)
    meta = {"coefficients": fit_steering(vectors, table, usages).tolist(), "sources": lm.meta["sources"]}
    store.write(path, "context", meta, {"words": words.all, "vectors": lm.array("context_vectors"), "weights": weights})
