"""One stage of data/dvc.yaml: python build.py STAGE. Raw sources are read from data/raw."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from kindof.build import steering
from kindof.build.basic import model_labelled_levels, read_henry
from kindof.build.brown import count_nouns
from kindof.build.corpora import SOURCES, nltk_corpus, write_shards
from kindof.build.evidence import Evidence
from kindof.build.examples import load_split, training_answers
from kindof.build.labels import read_cues, read_lexicon
from kindof.build.layout import Layout
from kindof.build.lm import LanguageModels, build_lm
from kindof.build.naming.guessing import build_guess, unseen_inputs
from kindof.build.naming.meanings import Meanings
from kindof.build.shipping import Builder
from kindof.build.wordlists import word_lists
from kindof.core import store
from kindof.core.files import SNAPSHOTS
from kindof.counts.job import count_corpus
from kindof.counts.shards import CountOptions
from kindof.lexicon.compiler import compile_taxonomy
from kindof.lexicon.editions import builtin_taxonomy, open_wordnet
from kindof.lexicon.princeton import read_princeton
from kindof.lexicon.spelling import fold
from kindof.rankers.default.encoder import shipped_encoder
from kindof.rankers.default.namer import Namer
from kindof.rankers.default.names import shipped_names
from kindof.rankers.default.offers import Offers
from kindof.rankers.default.ranker import TRAINING_SETS

DATA = Path(__file__).parent
RAW, LM, MODEL_LABELLED = DATA / "raw", DATA / "lm.kindof", DATA / "model_labelled.csv"
LABELS = DATA / "labels"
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
        count_corpus([Path(folder)], SNAPSHOTS / "counts.kindof", editions, CountOptions(window=100), meta=meta)


def lm() -> None:
    build_lm(Layout(builtin_taxonomy()), RAW / "states", LM)


def words() -> None:
    """Prints each word that the rule chooses and the lexicon lacks, with its list."""
    chosen = word_lists(builtin_taxonomy(), CORPORA / "wordnet", RAW / "dictd" / "freedict-eng-fin.dict.dz")
    labelled = {entry.key for entry in read_lexicon(LABELS)}
    for name, items in chosen.items():
        sys.stdout.writelines(f"{name}\t{item}\n" for item in items if fold(item) not in labelled)


def encoder() -> None:
    from kindof.build.encoder.training import build_encoder

    build_encoder(read_lexicon(LABELS), builtin_taxonomy(), SNAPSHOTS / "encoder.kindof")


def answers() -> None:
    """The ancestors' scores, the basic level and the open answers, which share their evidence."""
    wordnet = builtin_taxonomy()
    layout, henry = Layout(wordnet), read_henry(wordnet)
    evidence = Evidence(layout, LanguageModels(layout, LM))
    meanings = Meanings(wordnet, read_lexicon(LABELS), shipped_encoder())
    builder = Builder(evidence, meanings, load_split(wordnet, MODEL_LABELLED).training)
    above = builder.write_superordinate(SNAPSHOTS / "superordinate.kindof")
    extra = model_labelled_levels(wordnet, MODEL_LABELLED, henry["synset"].to_numpy())
    basic = builder.write_basic(above, henry, extra, SNAPSHOTS / "basic.kindof")
    people = {name: training_answers(name, wordnet) for name in TRAINING_SETS}
    builder.write_names({"superordinate": above, "basic": basic}, people, SNAPSHOTS / "names.kindof")


def guess() -> None:
    inputs = list(unseen_inputs(read_lexicon(LABELS), builtin_taxonomy()))
    build_guess(Offers(shipped_names(), shipped_encoder()), inputs, SNAPSHOTS / "guess.kindof")


def context() -> None:
    wordnet = builtin_taxonomy()
    wcl = load_split(wordnet, MODEL_LABELLED).training["wcl"]
    usages = [*steering.wcl_usages(wcl, masked=True), *steering.semcor_usages(wordnet, CORPORA / "semcor")]
    usages += steering.written_usages(wordnet, LABELS / "sentences.tsv")
    namer = Namer(shipped_names(), "superordinate")
    steering.build_context(namer, shipped_encoder(), read_cues(LABELS), usages, SNAPSHOTS / "context.kindof")


if __name__ == "__main__":
    stages = taxonomy, brown, counts, lm, words, encoder, answers, guess, context
    {stage.__name__: stage for stage in stages}[sys.argv[1]]()
