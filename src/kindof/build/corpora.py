"""The raw sources of the built-in counts: what they are, on what terms, and their text."""

import gzip
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import nltk

from kindof.core.errors import KindofError


def nltk_corpus(raw: Path, name: str) -> Any:
    folder = raw.resolve() / "nltk_data"
    if not (folder / "corpora" / name).is_dir():
        raise KindofError(f"{folder / 'corpora' / name} is missing; docs/snapshots.md says where to get it")
    if str(folder) not in nltk.data.path:
        nltk.data.path.insert(0, str(folder))
    return getattr(nltk.corpus, name)


def _plain(raw: Path, name: str) -> Iterator[str]:
    corpus = nltk_corpus(raw, name)
    return (corpus.raw(file) for file in corpus.fileids())


def _masc(raw: Path, name: str) -> Iterator[str]:
    return (re.sub(r"_[^\s_]+(?!\S)", "", text) for text in _plain(raw, name))


def _framenet(raw: Path, name: str) -> Iterator[str]:
    files = sorted((raw / "nltk_data" / "corpora" / name / "lu").glob("*.xml"))
    texts = (node.text or "" for file in files for node in ElementTree.parse(file).iterfind(".//{*}text"))
    return iter(dict.fromkeys(texts))


def _dictionary(raw: Path, name: str) -> Iterator[str]:
    """A dictd dictionary's entries, without the paragraphs that it took from WordNet."""
    text = gzip.decompress((raw / "dictd" / f"{name}.dict.dz").read_bytes()).decode(errors="replace")
    for entry in re.split(r"\n\n(?=\S)", text):
        own = [block for block in entry.split("\n\n") if "wordnet" not in block.lower()]
        # Pronunciations, etymologies, source tags and the braces around cross-references.
        yield re.sub(r"\\[^\\\n]*\\|\[[^\[\]]*\]|[{}]", "", "\n".join(own))


@dataclass(frozen=True)
class Source:
    terms: str
    read: Callable[[Path, str], Iterator[str]]


SOURCES = {
    "gcide": Source("GNU Collaborative International Dictionary of English 0.48; GPL 2 or later", _dictionary),
    "foldoc": Source("Free On-line Dictionary of Computing; GFDL 1.1 or later", _dictionary),
    "jargon": Source("The Jargon File; public domain", _dictionary),
    "framenet_v17": Source("FrameNet 1.7's example sentences; CC BY 3.0", _framenet),
    "gutenberg": Source("Project Gutenberg selections; public domain", _plain),
    "movie_reviews": Source("Pang and Lee's polarity data set 2.0; CC BY 4.0", _plain),
    "masc_tagged": Source("MASC, American National Corpus; free for research and commercial development", _masc),
    "state_union": Source("State of the Union addresses; public domain", _plain),
    "inaugural": Source("Inaugural addresses; public domain", _plain),
}


def write_shards(raw: Path, folder: Path) -> None:
    """The built-in counts' corpus, as a JSON Lines file for each source."""
    for name, source in SOURCES.items():
        with (folder / f"{name}.jsonl").open("w") as shard:
            shard.writelines(json.dumps({"text": text}) + "\n" for text in source.read(raw, name))
