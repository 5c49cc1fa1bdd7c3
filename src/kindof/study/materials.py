"""The nouns of a new study, from a word list or from the pipeline's sample."""

from pathlib import Path

import numpy as np

from kindof.answers.answerer import Answerer
from kindof.candidates.pairs import make_pairs
from kindof.core.errors import KindofError
from kindof.lexicon.lookup import UnknownNounError, find, find_id
from kindof.lexicon.spelling import fold
from kindof.study.database import Noun
from kindof.tables.reader import FORMATS, MissingColumnError, NoRowsError, find_column, read_frame

MAX_NOUNS = 20_000
PIPELINE_SAMPLE = Path("data/work/sample.csv")
# (line, word, sense or '')
Entry = tuple[int, str, str]


def read_text(path: Path, encoding: str) -> str:
    if path.stat().st_size > 2_000_000:
        raise KindofError(f"{path} is over 2 MB, which is the limit")
    try:
        return path.read_text(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise KindofError(f"{path} is not {encoding} text; save it as UTF-8, or give --encoding") from None


def read_entries(path: Path, sheet: str | None = None, encoding: str = "utf-8") -> list[Entry]:
    """A table with `word` and optionally `sense`, or just a word on each line."""
    try:
        table = read_frame(path, ["word"], sheet=sheet, encoding=encoding, limit=MAX_NOUNS)
    except (MissingColumnError, NoRowsError) as error:
        kind = FORMATS.get(path.suffix.lower())
        if kind in ("xlsx", "parquet") or (kind and isinstance(error, NoRowsError)):
            raise
        table = None
    # In a plain list, "word" may be just one of the words.
    if table is None or (table.shape[1] == 1 and table.index[0] > 2 and path.suffix.lower() not in FORMATS):
        lines = enumerate(read_text(path, encoding).splitlines(), 1)
        return [(line, text.strip(), "") for line, text in lines if text.strip(" \t,;")]

    def column(name: str) -> list[str]:
        at = find_column(list(table), name, str(path))
        return [""] * len(table) if at is None else table.iloc[:, at].tolist()

    rows = zip(table.index, *map(column, ("word", "sense", "wordnet", "sample")), strict=True)
    return [
        (line, word, f"{sense}@{edition}" if sense and edition else sense)
        for line, word, sense, edition, part in rows
        if part != "development"
    ]


def sample_entries(answerer: Answerer) -> list[Entry]:
    """The sample that `dvc repro` drew in this folder, or else the one that it draws by default."""
    if PIPELINE_SAMPLE.exists():
        return read_entries(PIPELINE_SAMPLE)
    from kindof.gold.sample import default_sample

    sample = default_sample(answerer.taxonomy).query("sample == 'test'")
    return list(zip(range(1, len(sample) + 1), sample["word"], sample["sense"], strict=True))


def make_nouns(answerer: Answerer, entries: list[Entry], name: str) -> list[Noun]:
    if not 0 < len(entries) <= MAX_NOUNS:
        raise KindofError(f"{name} has {len(entries):,} words; a study needs from 1 to {MAX_NOUNS:,}")
    nouns: dict[tuple[str, str], Noun] = {}
    problems = []
    for line, word, sense in entries:
        try:
            noun = _noun(answerer, word, sense)
            nouns.setdefault((fold(noun.word), noun.sense), noun)
        except UnknownNounError as error:
            problems.append(f"line {line}, {word[:40]!r}: {error}")
    if problems:
        more = f"; and {len(problems) - 10} more" * (len(problems) > 10)
        raise KindofError(f"{name}: {'; '.join(problems[:10])}{more}")
    return list(nouns.values())


def _noun(answerer: Answerer, word: str, sense: str) -> Noun:
    taxonomy = answerer.taxonomy
    match = find(taxonomy, word)
    member = answerer.read(word).member
    if sense:
        given = find_id(taxonomy, fold(sense))
        same = [
            at
            for at in match.members
            if given is not None and taxonomy.member_synset[at] == taxonomy.member_synset[given]
        ]
        if not same:
            raise UnknownNounError(f"{sense[:40]!r} is not one of its senses")
        member = same[0]
    synset, pairs = taxonomy.member_synset[member], make_pairs(taxonomy, np.array([member]))
    if len(pairs) < 2:
        raise UnknownNounError("it has fewer than two candidates")
    person = bool(taxonomy.proper[synset]) and taxonomy.supersenses[taxonomy.supersense[synset]] == "person"
    candidates = [(label, taxonomy.names[at]) for label, at in zip(pairs["label"], pairs["candidate"], strict=True)]
    return Noun(taxonomy.lemmas[member] if match.exact else word, taxonomy.names[synset], person, candidates)
