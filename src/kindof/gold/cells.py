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
_THOUSANDS = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"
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


def signed_numbers(cells: pd.Series, what: str, where: str, *, unbounded: bool = False) -> Floats:
    """Ratings or scores, indexed by line. Unlike votes they may be negative.

    Ratings lie on a small scale, so 1,200 is a fraction. Where the numbers are `unbounded` it may be thousands.
    """
    written = texts(cells).str.normalize("NFKC")
    numbers = pd.to_numeric(written.str.replace(",", ".").str.replace("−", "-"), errors="coerce").to_numpy(dtype=float)
    problems = [(~np.isfinite(numbers), "is not a number")]
    if unbounded:
        problems.append((_may_be_thousands(written), "could be thousands or a fraction; write it without the mark"))
    for bad, problem in problems:
        if bad.any():
            at = int(np.argmax(bad))
            raise KindofError(f"{where} {cells.index[at]}: {what} {written.iloc[at][:40]!r} {problem}")
    return numbers


def _may_be_thousands(written: pd.Series) -> np.ndarray:
    """Which cells are like 1.200 beside a decimal comma, or like 1,200 beside cells that show no decimal comma."""
    has_comma = written.str.contains(",", regex=False)
    if not has_comma.any():
        return np.zeros(len(written), dtype=bool)
    grouped = written.str.fullmatch(_THOUSANDS)
    if (has_comma & ~grouped).any():
        return (grouped & ~has_comma).to_numpy(dtype=bool)
    if has_comma.all():  # Then both readings give the same order.
        return np.zeros(len(written), dtype=bool)
    return has_comma.to_numpy(dtype=bool)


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
