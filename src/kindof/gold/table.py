"""A gold standard's table of answers: a row for each answer, checked and under the standard column names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.gold import semeval, wide
from kindof.gold.cells import SEPARATORS, one_answer_a_row, signed_numbers, texts, without_subjects
from kindof.gold.columns import COLUMNS, find_roles, missing, unused_columns
from kindof.lexicon.spelling import fold
from kindof.tables.numbers import amounts
from kindof.tables.reader import MissingColumnError, find_column, read_frame, read_rows

MAX_ROWS = 5_000_000
SHAPES = ("long", "participant-columns", "word-columns", "qualtrics", "semeval")
_HYPERLEX = {"word": "WORD1", "answer": "WORD2", "rating": "AVG_SCORE"}
_OTHER_SHAPES = (
    "Name its columns with --word-column and --answer-column; or, if it has a column for each person or for each "
    "word, give --shape participant-columns or --shape word-columns"
)


@dataclass(frozen=True)
class Layout:
    """How a user's table is laid out."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """What the table calls any of the standard columns, as in {"word": "noun"}."""
    shape: str | None = None
    """One of `SHAPES`. Without it the table is long, unless it is plainly from Qualtrics or SemEval."""
    prompt: str | None = None
    """The wording of the questions that head its columns, as in "What is a {word}?"."""
    ignore: Sequence[str] = ()
    """Columns to leave out."""
    separators: str = SEPARATORS
    """The characters that part several answers in a cell."""

    def __post_init__(self) -> None:
        if self.shape not in (None, *SHAPES):
            raise KindofError(f"there is no shape {self.shape!r}; choose among {', '.join(SHAPES)}")

    def header(self, role: str) -> str:
        return self.columns.get(role, role)


def read_gold(
    path: PathLike, columns: Mapping[str, str] | None = None, *, sheet: str | None = None, encoding: str = "utf-8"
) -> pd.DataFrame:
    """The answers in a file whose shape needs no telling."""
    answers, _ = read_answers(path, Layout(columns or {}), sheet=sheet, encoding=encoding)
    return answers


def read_answers(
    path: PathLike, layout: Layout, *, sheet: str | None = None, encoding: str = "utf-8"
) -> tuple[pd.DataFrame, list[str]]:
    """The answers in a file of any shape, and notes on whatever was left out of it or changed."""
    name = str(path)
    if layout.shape == "semeval" or (layout.shape is None and semeval.pair_of(path)):
        return clean(semeval.read_semeval(path, encoding), name=name, unit="line"), []
    try:
        frame = read_frame(path, _required(layout), sheet=sheet, encoding=encoding, limit=MAX_ROWS, typed=True)
    except MissingColumnError as error:
        if layout.shape not in (None, "long"):
            raise
        other = None if path == "-" else _other_kind_of_file(path, layout, sheet, encoding)
        if other is None:
            raise MissingColumnError(f"{error}. {_hint(path)}") from None
        frame = other
    return answers_in(frame, layout, name, "line")


def _required(layout: Layout) -> list[str]:
    """The headers by which the table is found in its file."""
    if layout.shape == "qualtrics":
        return [wide.QUALTRICS_ID]
    roles = {"participant-columns": ["word"], "word-columns": []}.get(layout.shape or "", ["word", "answer"])
    return [layout.header(role) for role in dict.fromkeys([*roles, *layout.columns])]


def _hint(path: PathLike) -> str:
    if (stem := semeval.stem(path)) is not None:
        return f"In SemEval's format, both {stem}{semeval.TERMS} and {stem}{semeval.HYPERNYMS} must be there"
    return _OTHER_SHAPES


def _other_kind_of_file(path: PathLike, layout: Layout, sheet: str | None, encoding: str) -> pd.DataFrame | None:
    """The table in a Qualtrics export, in HyperLex's format, or with spaces between its columns; else None."""
    for required in [wide.QUALTRICS_ID], list(_HYPERLEX.values()):
        try:
            return read_frame(path, required, sheet=sheet, encoding=encoding, limit=MAX_ROWS, typed=True)
        except MissingColumnError:
            continue
    rows = read_rows(path, sheet=sheet, encoding=encoding, limit=MAX_ROWS)
    split = {row.line: ",".join(row.cells).split() for row in rows}
    for start, header in split.items():
        if any({*map(fold, wanted)} <= {*map(fold, header)} for wanted in (_required(layout), _HYPERLEX.values())):
            body = {line: cells for line, cells in split.items() if line > start}
            if uneven := [line for line, cells in body.items() if len(cells) != len(header)]:
                raise KindofError(f"{path}, line {uneven[0]}: spaces do not part this into {len(header)} columns")
            return pd.DataFrame(list(body.values()), list(body), header)
    return None


def answers_in(
    frame: pd.DataFrame, layout: Layout, name: str = "the gold standard", unit: str = "row"
) -> tuple[pd.DataFrame, list[str]]:
    """The answers in a user's table of any shape, and notes on whatever was left out of it or changed."""
    frame = _without(frame, layout.ignore, name)
    frame, columns, notes = _long(frame, layout, name)
    table = clean(frame, columns, name, unit)
    if unused := unused_columns(frame, find_roles(frame, columns, name), name):
        notes.append(f"Columns not used: {', '.join(unused)}.")
    if nameless := (table["word"] == "").sum():
        notes.append(f"Answers left out, since they have no word: {nameless:,}.")
    # An answer that was picked from a list, or rated, is one answer whatever it holds.
    whole = (table["task"].str.lower() == "choice") | (table["answer_synset"] != "") | table["rating"].notna()
    answers = without_subjects(one_answer_a_row(table, layout.separators, whole))
    if len(answers) > len(table):
        notes.append(f"Some cells hold several answers, so {len(table):,} gave {len(answers):,}; see --separators.")
    return answers, notes


def _without(frame: pd.DataFrame, ignore: Sequence[str], name: str) -> pd.DataFrame:
    for header in ignore:
        at = find_column(list(frame.columns), header, name)
        if at is None:
            raise missing(frame, header, name)
        frame = frame.iloc[:, np.arange(frame.shape[1]) != at]
    return frame


def _long(frame: pd.DataFrame, layout: Layout, name: str) -> tuple[pd.DataFrame, Mapping[str, str], list[str]]:
    """The table with a row for each cell of answers, what it calls the standard columns, and notes."""

    def position(header: str) -> int | None:
        return find_column(list(frame.columns), header, name)

    if layout.shape == "participant-columns":
        about_word = [position(layout.header(role)) for role in ("word", "sense", "wordnet", "task", "entity")]
        table = wide.from_participant_columns(frame, [at for at in about_word if at is not None], name)
        return table, layout.columns, [wide.taken_as("people", table["participant"])]
    if layout.shape == "word-columns":
        table, unused = wide.from_word_columns(frame, position(layout.header("participant")), layout.prompt, name)
        return (
            table,
            {},
            [f"Columns not used: {', '.join(unused)}."] if unused else [wide.taken_as("words", table["word"])],
        )
    has_words = position(layout.header("word")) is not None
    if layout.shape == "qualtrics" or (not has_words and position(wide.QUALTRICS_ID) is not None):
        table, notes = wide.from_qualtrics(frame, layout.prompt, name)
        return table, {}, notes
    if all(position(header) is not None for header in _HYPERLEX.values()):
        part_of_speech = position("POS")
        verbs = np.zeros(len(frame), bool) if part_of_speech is None else texts(frame.iloc[:, part_of_speech]) == "V"
        notes = [f"Pairs of verbs left out: {verbs.sum():,}."] if verbs.any() else []
        # Its scores are ratings, even where they were named as votes.
        named = {"rating" if role == "votes" else role: header for role, header in layout.columns.items()}
        return frame[~verbs], {**_HYPERLEX, **named}, notes
    for role in "word", "answer":
        if position(layout.header(role)) is None:
            raise KindofError(f"{missing(frame, layout.header(role), name)}. {_OTHER_SHAPES}")
    return frame, layout.columns, []


def clean(
    frame: pd.DataFrame, columns: Mapping[str, str] | None = None, name: str = "the gold standard", unit: str = "row"
) -> pd.DataFrame:
    """A long table under the standard columns, and `line`. `columns` says what it calls any of them.

    `votes` is 1 and `rating` is NaN where the table has none; `entity` is a boolean; the rest are text.
    """
    roles = find_roles(frame, columns or {}, name)
    for role in "word", "answer":
        if role not in roles:
            raise missing(frame, role, name)
    lines = frame.index if pd.api.types.is_integer_dtype(frame.index) else np.arange(len(frame))
    table = pd.DataFrame(index=pd.RangeIndex(len(frame)))
    for role in COLUMNS:
        table[role] = frame.iloc[:, roles[role]].array if role in roles else ""
        if role in roles and role not in ("votes", "rating"):
            table[role] = texts(table[role])
    table = table.assign(line=lines)[(table["word"] != "") | (table["answer"] != "")]
    if table.empty:
        raise KindofError(f"{name} has no answers")
    where = f"{name}, {unit}"
    table["votes"] = _numbers(table, "votes", "the vote", where) if "votes" in roles else 1.0
    ratings = table["rating"].set_axis(table["line"])
    table["rating"] = signed_numbers(ratings, "the rating", where) if "rating" in roles else np.nan
    table["entity"] = table["entity"].str.lower().isin(["entity", "true", "yes", "1"])
    # Ids are only ever read in the edition that they were written in.
    for role in ("sense", "answer_synset"):
        plain = (table[role] != "") & (table["wordnet"] != "") & ~table[role].str.contains("[@%]")
        table[role] = table[role].mask(plain, table[role] + "@" + table["wordnet"])
    return table.drop(columns="wordnet").reset_index(drop=True)


def _numbers(table: pd.DataFrame, role: str, what: str, where: str) -> np.ndarray:
    """Each distinct cell is read once, and an error names the first line that has it."""
    codes, _ = pd.factorize(table[role], use_na_sentinel=False)
    _, first = np.unique(codes, return_index=True)
    cells = table[role].iloc[first].astype(object).set_axis(table["line"].iloc[first])
    return amounts(cells.where(cells.notna(), ""), what, where).to_numpy()[codes]
