"""Fitting how far a context may move the sense."""

import re
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize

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

SEMCOR_STEP = 10
"""One in this many of SemCor's nouns is used."""
DIMENSIONS = 128
STEP = 0.8
"""Places are rounded to this many standard deviations, which costs next to nothing and keeps the wheel small."""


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


def fit_steering(steering: Steering, table: NameTable, usages: list[Usage]) -> list[float]:
    """A conditional logit over the meanings of each usage: the weights of the prior and of the context's fit."""
    doubts, rights = [], []
    for usage in usages:
        if (entry := table.find(fold(usage.word))) is None:
            continue
        meant = set(compress(usage.members, usage.right))
        right = [meaning in meant for meaning in table.meanings[entry]]
        if any(right) and not all(right):
            doubts.append(Doubt(usage.word, table.meanings[entry], table.priors(entry), usage.context))
            rights.append(right)
    told = [
        (doubt, fits, right)
        for doubt, fits, right in zip(doubts, steering.fits(doubts), rights, strict=True)
        if fits is not None
    ]
    rows = np.vstack([np.column_stack([prior_scores(doubt.priors), fits]) for doubt, fits, _ in told])
    is_right = np.concatenate([right for _, _, right in told])
    group = np.repeat(np.arange(len(told)), [len(right) for _, _, right in told])

    def loss(coefficients: Floats) -> float:
        return -float(np.log(np.bincount(group, softmax(rows @ coefficients, group) * is_right)).mean())

    return minimize(loss, np.ones(2), bounds=[(0, None)] * 2).x.round(3).tolist()


def build_context(namer: Namer, encoder: Encoder, usages: list[Usage], path: Path) -> None:
    """Places every meaning that shares a word with another, and fits how far a context may move the choice."""
    table = namer.table
    starts, meaning = table.store.array("meanings.starts"), table.store.array("meanings")
    owner, at = expand(starts, np.flatnonzero(np.diff(starts) > 1))
    placed, row = np.unique(meaning[at], return_inverse=True)
    vectors = encoder.vectors([namer.describe(each) for each in placed.tolist()])
    differences = vectors[row] - pd.DataFrame(vectors[row]).groupby(owner).transform("mean").to_numpy()
    basis = np.linalg.eigh(differences.T @ differences).eigenvectors[:, -DIMENSIONS:].astype(np.float32)
    places = vectors @ basis
    centre = places.mean(axis=0)
    step = round(float((places - centre).std()) * STEP, 6)
    rows = np.full(meaning.max() + 1, -1, dtype=np.int32)
    rows[placed] = np.arange(len(placed))
    points = np.round((places - centre) / step).astype(np.int8).view(np.uint8)
    columns = {"basis": basis.ravel(), "centre": centre, "points": points.ravel(), "rows": rows}
    meta = {"step": step, "names": table.store.digest}
    with replacing(path) as draft:
        store.write(draft, "context", meta, columns)
        coefficients = fit_steering(Steering(Space(draft, encoder), namer.describe, builtin=True), table, usages)
        store.write(draft, "context", meta | {"coefficients": coefficients}, columns)
