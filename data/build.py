"""One stage of data/dvc.yaml: python build.py STAGE. Raw sources are read from data/raw."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from kindof.build import shipping, steering
from kindof.build.brown import count_nouns
from kindof.build.corpora import SOURCES, nltk_corpus, write_shards
from kindof.build.evidence import Evidence
from kindof.build.examples import load_split, words_of
from kindof.build.layout import Layout
from kindof.build.lm import LanguageModels, build_lm
from kindof.build.ranker import Ranker
from kindof.core import store
from kindof.core.files import SNAPSHOTS
from kindof.counts.job import count_corpus
from kindof.counts.shards import Reading
from kindof.lexicon.compiler import compile_taxonomy
from kindof.lexicon.editions import builtin_taxonomy, open_wordnet
from kindof.lexicon.princeton import read_princeton
from kindof.rankers.default.table import open_table

DATA = Path(__file__).parent
RAW, LM, MODEL_LABELLED = DATA / "raw", DATA / "lm.kindof", DATA / "model_labelled.csv"
CORPORA = RAW / "nltk_data" / "corpora"


def taxonomy() -> None:
    compile_taxonomy(read_princeton(CORPORA / "wordnet"), SNAPSHOTS / "taxonomy.kindof")


def brown() -> None:
    counts = count_nouns(nltk_corpus(RAW, "brown").tagged_sents(), builtin_taxonomy())
    words = sorted(counts)
    meta = {"sources": {"brown": "Francis and Kučera's Brown corpus; non-commercial use, redistribution permitted"}}
    columns = {"words": words, "counts": np.array([counts[word] for word in words], dtype=np.int32)}
    store.write(SNAPSHOTS / "brown.kindof", "brown", meta, columns)


def counts() -> None:
    editions = [builtin_taxonomy(), open_wordnet(CORPORA / "wordnet31"), open_wordnet(CORPORA / "wordnet2021")]
    meta = {"sources": {name: source.terms for name, source in SOURCES.items()}}
    with tempfile.TemporaryDirectory() as folder:
        write_shards(RAW, Path(folder))
        count_corpus([Path(folder)], SNAPSHOTS / "counts.kindof", editions, Reading(window=100), meta=meta)


def lm() -> None:
    build_lm(Layout(builtin_taxonomy()), RAW / "states", LM)


def _evidence() -> Evidence:
    layout = Layout(builtin_taxonomy())
    return Evidence(layout, LanguageModels(layout, LM))


def superordinate() -> None:
    training = load_split(builtin_taxonomy(), MODEL_LABELLED).training
    ranker = Ranker(_evidence(), training)
    shipping.build_superordinate(ranker, words_of(training.values()), SNAPSHOTS / "superordinate.kindof")


def basic() -> None:
    above = open_table(builtin_taxonomy(), "superordinate")
    shipping.build_basic(_evidence(), above, MODEL_LABELLED, SNAPSHOTS / "basic.kindof")


def context() -> None:
    table = open_table(builtin_taxonomy(), "superordinate")
    wcl = load_split(table.taxonomy, MODEL_LABELLED).training["wcl"]
    usages = [*steering.wcl_usages(wcl, masked=True), *steering.semcor_usages(table.taxonomy, CORPORA / "semcor")]
    steering.build_context(store.Store(LM, "lm"), table, usages, SNAPSHOTS / "context.kindof")


if __name__ == "__main__":
    stages = taxonomy, brown, counts, lm, superordinate, basic, context
    {stage.__name__: stage for stage in stages}[sys.argv[1]]()
