"""The nouns of a new study, from a word list or from the pipeline's sample."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from kindof.candidates.pairs import make_pairs
from kindof.core.decoding import MARK, declared_encoding, decoding
from kindof.core.errors import KindofError
from kindof.lexicon.editions import shown_gloss
from kindof.lexicon.lookup import UnknownNounError, find, find_id
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Query
from kindof.rankers.default.senses import interpret
from kindof.rankers.default.table import open_table
from kindof.study.database import Noun
from kindof.study.texts import first_few
from kindof.tables.formats import FORMATS
from kindof.tables.reader import MissingColumnError, NoRowsError, find_column, read_frame, read_list

MAX_NOUNS = 20_000
MAX_TEXT_BYTES = 2_000_000
OTHER_HEADINGS = ("words", "noun", "nouns", "sense", "senses", "item", "items", "stimulus", "stimuli")
PIPELINE_SAMPLE = Path("data/work/sample.csv")


class Entry(NamedTuple):
    """A line of a word list."""

    line: int
    word: str
    sense: str = ""


def read_text(path: Path, encoding: str) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_TEXT_BYTES + 1)
    if len(content) > MAX_TEXT_BYTES:
        raise KindofError(f"{path} is over {MAX_TEXT_BYTES:,} bytes, which is the limit")
    encoding = declared_encoding(content, encoding)
    with decoding(str(path), encoding):
        return "\n".join(content.decode(encoding).removeprefix(MARK).splitlines())


def read_entries(path: Path, sheet: str | None = None, encoding: str = "utf-8") -> list[Entry]:
    """A table with `word` and optionally `sense`, or just a word on each line."""
    named_as_table = path.suffix.lower() in FORMATS
    try:
        table = read_frame(path, ["word"], sheet=sheet, encoding=encoding, limit=MAX_NOUNS)
    except MissingColumnError:
        table = None
    except NoRowsError:
        if named_as_table:
            raise
        table = None
    # In a plain list, "word" may be just one of the words.
    if table is None or (table.shape[1] == 1 and table.index[0] > 2 and not named_as_table):
        entries = [Entry(*each) for each in read_list(path, sheet=sheet, encoding=encoding, limit=MAX_NOUNS)]
        if named_as_table and entries and entries[0].word.lower() in OTHER_HEADINGS:
            line, heading, _ = entries[0]
            raise KindofError(f"{path}, line {line}: {heading!r} may be a heading or a noun; head the column 'word'")
        return entries

    def column(name: str) -> list[str]:
        at = find_column(list(table), name, str(path))
        return [""] * len(table) if at is None else table.iloc[:, at].tolist()

    rows = zip(table.index, *map(column, ("word", "sense", "wordnet", "sample")), strict=True)
    return [
        Entry(line, word, f"{sense}@{edition}" if sense and edition else sense)
        for line, word, sense, edition, part in rows
        if part != "development"
    ]


def sample_entries(taxonomy: Taxonomy) -> list[Entry]:
    """The sample that `dvc repro` drew in this folder, or else the one that it draws by default."""
    if PIPELINE_SAMPLE.exists():
        return read_entries(PIPELINE_SAMPLE)
    from kindof.gold.sample import default_sample

    sample = default_sample(taxonomy).query("sample == 'test'")
    return [Entry(line, *each) for line, each in enumerate(zip(sample["word"], sample["sense"], strict=True), 1)]


def make_nouns(taxonomy: Taxonomy, entries: list[Entry], name: str) -> list[tuple[Noun, str]]:
    """Each distinct noun of the list called `name`, with the definition of its sense."""
    if not 0 < len(entries) <= MAX_NOUNS:
        raise KindofError(f"{name} has {len(entries):,} words; a study needs from 1 to {MAX_NOUNS:,}")
    nouns: dict[tuple[str, str], tuple[Noun, str]] = {}
    problems = []
    for entry in entries:
        try:
            noun, gloss = _noun(taxonomy, entry)
            nouns.setdefault((taxonomy.fold(noun.word), noun.sense), (noun, gloss))
        except UnknownNounError as error:
            problems.append(f"line {entry.line}, {entry.word[:40]!r}: {error}")
    if problems:
        raise KindofError(f"{name}: {first_few(problems, '; ')}")
    return list(nouns.values())


def _noun(taxonomy: Taxonomy, entry: Entry) -> tuple[Noun, str]:
    match = find(taxonomy, entry.word)
    if entry.sense:
        member = _in_sense(taxonomy, match.members, entry.sense)
    else:
        member = interpret(open_table(taxonomy, "superordinate"), Query(entry.word)).member
    pairs = make_pairs(taxonomy, np.array([member]))
    if len(pairs) < 2:
        raise UnknownNounError("it has fewer than two candidates")
    synset = taxonomy.member_synset[member]
    word = taxonomy.lemmas[member] if match.exact else entry.word
    person = bool(taxonomy.proper[synset]) and taxonomy.supersenses[taxonomy.supersense[synset]] == "person"
    candidates = [(label, taxonomy.names[at]) for label, at in zip(pairs["label"], pairs["candidate"], strict=True)]
    return Noun(word, taxonomy.names[synset], person, candidates), shown_gloss(taxonomy, synset)


def _in_sense(taxonomy: Taxonomy, members: list[int], sense: str) -> int:
    """The one of a word's members that has the sense with this id."""
    named = find_id(taxonomy, taxonomy.fold(sense))
    for member in members:
        if named is not None and taxonomy.member_synset[member] == taxonomy.member_synset[named]:
            return member
    raise UnknownNounError(f"{sense[:40]!r} is not one of its senses")
