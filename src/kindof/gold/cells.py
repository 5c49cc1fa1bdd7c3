"""What one cell of a table of answers may hold: several answers, a whole sentence, or no answer but a number."""

import re

import numpy as np
import pandas as pd

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.gold.folding import without_lead_in
from kindof.lexicon.spelling import fold, trim
from kindof.tables.reader import text

SEPARATORS = ";,|\n"
_NUMBER = r"[-+]?\d[\d.,]*"
_NUMBER_OR_DATE = r"[-+]?\d[\d.,:/T +-]*(?:[AP]M)?(?: ?(?:Z|GMT|UTC)[-+\d:]*)?"
_SENTENCE = re.compile(r"(?P<subject>.+?) (?:is|are) (?P<answer>.+)", re.IGNORECASE | re.DOTALL)


def texts(column: pd.Series) -> pd.Series:
    """A column of any type as trimmed text, with "" for what is missing."""
    codes, values = pd.factorize(column)
    distinct = pd.array([*map(text, values.tolist()), ""], dtype="str")  # A missing value has the code -1.
    return pd.Series(distinct[codes], column.index)


def holds_numbers(column: pd.Series, *, dates: bool = False) -> bool:
    """Whether a column has something in it, and nothing but numbers, or else `dates`."""
    filled = texts(column.drop_duplicates())
    filled = filled[filled != ""]
    return not filled.empty and bool(filled.str.fullmatch(_NUMBER_OR_DATE if dates else _NUMBER).all())


def signed_numbers(cells: pd.Series, what: str, where: str) -> Floats:
    """Ratings or scores, indexed by line. Unlike votes they may be negative, and are not written in thousands."""
    written = texts(cells).str.normalize("NFKC")
    numbers = pd.to_numeric(written.str.replace(",", ".").str.replace("−", "-"), errors="coerce").to_numpy(dtype=float)
    if (bad := ~np.isfinite(numbers)).any():
        at = int(np.argmax(bad))
        raise KindofError(f"{where} {cells.index[at]}: {what} {written.iloc[at][:40]!r} is not a number")
    return numbers


def one_answer_a_row(answers: pd.DataFrame, separators: str, whole: pd.Series | None = None) -> pd.DataFrame:
    """A row for each answer in a cell such as "animal; pet", in order. Rows marked as `whole` are never split."""
    if not separators:
        return answers
    pattern = f"[{re.escape(separators)}]"
    several = answers["answer"].str.contains(pattern)
    if whole is not None:
        several &= ~whole
    if not several.any():
        return answers
    parts = {cell: _parts(cell, pattern) for cell in answers["answer"][several].unique()}
    cells = [parts[cell] if split else [cell] for cell, split in zip(answers["answer"], several, strict=True)]
    rows = np.repeat(np.arange(len(answers)), [len(each) for each in cells])
    single = pd.array([answer for each in cells for answer in each], dtype="str")
    return answers.iloc[rows].assign(answer=single).reset_index(drop=True)


def _parts(cell: str, pattern: str) -> list[str]:
    parts = (re.sub(r"^(?:and|or) ", "", part.strip()) for part in re.split(pattern, cell))
    return list(dict.fromkeys(part for part in parts if part)) or [""]


def without_subjects(answers: pd.DataFrame) -> pd.DataFrame:
    """For the word "poodle", the answer "A poodle is a kind of dog." becomes "a kind of dog."."""
    sentences = answers["answer"].str.contains(" (?:is|are) ", case=False)
    if not sentences.any():
        return answers
    rows = answers[sentences]
    said = [_predicate(word, answer) for word, answer in zip(rows["word"], rows["answer"], strict=True)]
    return answers.assign(answer=answers["answer"].mask(sentences, pd.Series(said, rows.index, dtype="str")))


def _predicate(word: str, answer: str) -> str:
    found = _SENTENCE.fullmatch(answer)
    if found is None:
        return answer
    subject, word = without_lead_in(trim(fold(found["subject"]))), fold(word)
    return found["answer"] if subject in (word, f"{word}s", f"{word}es", "it", "they", "this", "that") else answer
