"""The model-labelled lexicon, as data/labels holds it."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kindof.lexicon.spelling import fold

MOST_NAMES = 3
# The share of labellers' first, second and third names in what is learnt from a meaning.
NAME_SHARES = (0.6, 0.25, 0.15)
# One entry in this many is kept from the encoder, so that the models fitted after it see it err as it does in use.
HELD_OUT = 12
# So are these whole lists, which are most like what the encoder will be asked.
UNTAUGHT = ("rarer-nouns", "rarest-outside", "phrases")
# wordfreq's words that WordNet lacks, commonest first. They are all in lower case, names too.
OUTSIDE_LISTS = ("outside", "rarer-outside", "rarest-outside")
CASED_LISTS = ("nouns", "rarer-nouns", "compounds", "plurals", "dictionary", "names")
TITLE_LISTS = ("titles", "phrases")


class Entry(NamedTuple):
    text: str
    list: str
    """The file that it is from, such as `nouns` or `titles`."""
    meanings: tuple[tuple[str, ...], ...]
    """For each meaning, commonest first: its categories, likeliest first. None, if it is no thing."""
    everyday: str
    """What a thing of its first meaning is called at the basic level, if a labeller said."""
    definition: tuple[str, ...] = ()
    """The categories that a definition of it would give, likeliest first, if a second labeller was asked."""

    @property
    def key(self) -> str:
        return fold(self.text)

    @property
    def held_out(self) -> bool:
        return self.list in UNTAUGHT or hashlib.sha256(self.key.encode()).digest()[-1] % HELD_OUT == 0


def parse(line: str, list_name: str) -> Entry:
    """From a line such as 'hog: pig, animal = pig | motorcycle, bike'."""
    text, _, labels = line.partition(": ")
    everyday = re.search(r"=([^|]*)", labels)
    meanings = []
    for meaning in re.sub(r"=[^|]*", "", labels).split("|"):
        names = dict.fromkeys(name.strip() for name in meaning.split(","))
        if usable := tuple(name for name in names if fold(name) not in ("", "-", fold(text))):
            meanings.append(usable[:MOST_NAMES])
    return Entry(text, list_name, tuple(meanings), everyday[1].strip() if everyday else "")


def read_list(path: Path) -> Iterator[Entry]:
    return (parse(line, path.stem) for line in path.read_text(encoding="utf-8").splitlines())


def read_lexicon(folder: Path) -> list[Entry]:
    """Each item once. The lists that a rule chose come before those that were made up, and the first label stays.

    The `UNTAUGHT` lists come last.
    """
    entries: dict[str, Entry] = {}
    paths = [*sorted(folder.glob("chosen/*.txt")), *sorted(folder.glob("made-up/*.txt"))]
    for path in sorted(paths, key=lambda path: path.stem in UNTAUGHT):
        for entry in read_list(path):
            if entry.key not in entries or not entries[entry.key].meanings:
                entries[entry.key] = entry
    for line in (folder / "everyday.txt").read_text(encoding="utf-8").splitlines():
        text, _, name = line.partition(": ")
        entries[fold(text)] = entries[fold(text)]._replace(everyday=text if name == "=" else name)
    for defined in read_list(folder / "definitions.txt"):
        entries[defined.key] = entries[defined.key]._replace(definition=next(iter(defined.meanings), ()))
    return list(entries.values())


def proper_categories(entries: Sequence[Entry]) -> set[str]:
    """The categories that are mostly given to proper names, going by the lists in which only those have capitals."""
    lead: Counter[str] = Counter()
    for entry in entries:
        if entry.meanings and entry.list in CASED_LISTS:
            lead[entry.meanings[0][0]] += -1 if entry.text.islower() else 1
    return {category for category, count in lead.items() if count > 0}


def read_cues(folder: Path) -> dict[str, str]:
    """By synset name: words that often stand near a noun in that sense."""
    lines = (folder / "cues.txt").read_text(encoding="utf-8").splitlines()
    return {name: words for name, _, words in (line.partition(": ") for line in lines)}
