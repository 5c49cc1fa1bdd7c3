"""One stage of data/dvc.yaml: python build.py STAGE. Raw sources are read from data/raw."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from kindof import store
from kindof.corpus.brown import count_nouns
from kindof.corpus.job import count_corpus
from kindof.corpus.raw import SOURCES, nltk_corpus
from kindof.corpus.shards import Reading
from kindof.files import SNAPSHOTS
from kindof.lexicon.compiler import compile_taxonomy
from kindof.lexicon.editions import builtin_taxonomy, open_wordnet
from kindof.lexicon.princeton import read_princeton

RAW = Path(__file__).with_name("raw")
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
        for name, source in SOURCES.items():
            with Path(folder, f"{name}.jsonl").open("w") as shard:
                shard.writelines(json.dumps({"text": text}) + "\n" for text in source.read(RAW, name))
        count_corpus([Path(folder)], SNAPSHOTS / "counts.kindof", editions, Reading(window=100), meta=meta)


if __name__ == "__main__":
    {"taxonomy": taxonomy, "brown": brown, "counts": counts}[sys.argv[1]]()
