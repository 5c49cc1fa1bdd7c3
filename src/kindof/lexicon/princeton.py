"""A Princeton database folder, read with nltk."""

import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

from kindof.core.errors import KindofError
from kindof.lexicon.compiler import Edition, Lemma, Synset

# Lexicographer files 3 to 28, as lexnames(5WN) numbers them. Some releases come without the `lexnames` file.
SUPERSENSES = """Tops act animal artifact attribute body cognition communication event feeling food group location
motive object person phenomenon plant possession process quantity relation shape state substance time""".split()  # noqa: SIM905

# The files that are read, each with its name in the Windows editions before 2.1.
_NOUN_FILES = {
    "data.noun": "noun.dat",
    "index.noun": "noun.idx",
    "noun.exc": "noun.exc",
    "cntlist.rev": "cntlist.rev",
    "lexnames": "lexnames",
}


class _Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """nltk would load its own WordNet here, only to line up translations."""


def _noun_files(folder: Path) -> dict[str, Path]:
    """A database's files by their Unix names, whichever names and letter case it uses."""
    present = {file.name.lower(): file for file in folder.iterdir()}
    found = {}
    for name, windows_name in _NOUN_FILES.items():
        if file := present.get(name) or present.get(windows_name):
            found[name] = file
        elif name in ("data.noun", "index.noun"):
            raise KindofError(f"it has neither {name} nor {windows_name}")
    return found


@contextmanager
def nltk_reader(folder: Path) -> Iterator[WordNetCorpusReader]:
    """nltk's reader on a private copy of the noun files, since it refuses shared or hard-linked ones."""
    found = _noun_files(folder)
    with tempfile.TemporaryDirectory() as private:
        for name in WordNetCorpusReader._FILES:
            if name in found:
                shutil.copyfile(found[name], Path(private, name))
            elif name == "lexnames":
                files = ["adj.all", "adj.pert", "adv.all", *(f"noun.{each}" for each in SUPERSENSES)]
                Path(private, name).write_text("".join(f"{at} {file} 1\n" for at, file in enumerate(files)))
            else:
                Path(private, name).touch()
        nltk.data.path.append(private)
        try:
            with warnings.catch_warnings(action="ignore"):
                reader = _Reader(private, None)
            yield reader
        finally:
            nltk.data.path.remove(private)


def read_princeton(folder: Path) -> Edition:
    try:
        with nltk_reader(folder) as reader:
            with reader.open("cntlist.rev") as lines:
                tagged = {key: int(count) for key, _, count in map(str.split, lines)}
            index = reader._lemma_pos_offset_map
            synsets = [
                Synset(
                    offset=f"{synset.offset():08}",
                    lemmas=[
                        Lemma(
                            lemma.name(),
                            index[lemma.name().lower()]["n"].index(synset.offset()),
                            lemma.key(),
                            tagged.get(lemma.key(), 0),
                        )
                        for lemma in synset.lemmas()
                    ],
                    supersense=synset.lexname().removeprefix("noun."),
                    gloss=synset.definition(),
                    examples=synset.examples(),
                    hypernyms=[f"{other.offset():08}" for other in synset.hypernyms()],
                    instance_of=[f"{other.offset():08}" for other in synset.instance_hypernyms()],
                    parts=[f"{other.offset():08}" for other in synset.part_meronyms()],
                )
                for synset in reader.all_synsets("n")
            ]
            irregular = reader._exception_map["n"]
            with reader.open("data.noun") as lines:
                notice = " ".join(" ".join(line.split()[1:]) for line in lines if line.startswith("  "))
    except (WordNetError, ValueError, KeyError, IndexError, AttributeError) as error:
        raise KindofError(f"{folder} is not a readable WordNet database: {error}") from error
    return Edition(_edition_name(notice, folder), synsets, irregular, notice)


def _edition_name(notice: str, folder: Path) -> str:
    found = re.search(r"(Open English )?Word[Nn]et ([\d.]+) Copyright", notice)
    return f"{'oewn' if found[1] else 'pwn'}:{found[2]}" if found else folder.resolve().name
