"""A gold standard's table, from a file or a DataFrame, checked and under the standard column names."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.tables.numbers import amounts
from kindof.tables.reader import find_column, read_frame, text

MAX_ROWS = 5_000_000
COLUMNS = ("word", "answer", "votes", "sense", "participant", "answer_synset", "wordnet", "task")


def read_gold(
    path: PathLike, columns: Mapping[str, str] | None = None, *, sheet: str | None = None, encoding: str = "utf-8"
) -> pd.DataFrame:
    names = {"word": "word", "answer": "answer", **(columns or {})}
    frame = read_frame(path, list(names.values()), sheet=sheet, encoding=encoding, limit=MAX_ROWS)
    return clean(frame, columns, str(path), "line")


def clean(
    frame: pd.DataFrame, columns: Mapping[str, str] | None = None, name: str = "the gold standard", unit: str = "row"
) -> pd.DataFrame:
    """`columns` says what the table calls any of the standard columns, as in {"word": "noun"}."""
    columns = columns or {}
    if unknown := sorted(set(columns) - set(COLUMNS)):
        raise KindofError(f"{unknown[0]!r} is not a column of a gold standard; those are {', '.join(COLUMNS)}")
    table, numeric = pd.DataFrame(index=frame.index), False
    for role in COLUMNS:
        at = find_column(list(frame.columns), columns.get(role, role), name)
        if at is None and (role in columns or role in ("word", "answer")):
            found = ", ".join(map(str, frame.columns))
            raise KindofError(f"{name} has no column {columns.get(role, role)!r}; its columns are {found}")
        if at is None:
            table[role] = 1.0 if role == "votes" else ""
            continue
        column = frame.iloc[:, at]
        if role == "votes" and pd.api.types.is_numeric_dtype(column):
            column, numeric = column.astype(float), True
        table[role] = pd.array([text(cell) for cell in column.astype(object).where(column.notna(), None)], dtype="str")
    table = table[(table["word"] != "") | (table["answer"] != "")]
    if table.empty:
        raise KindofError(f"{name} has no answers")
    if table["votes"].dtype != float:
        table["votes"] = amounts(table["votes"], "the vote", f"{name}, {unit}", numeric=numeric)
    # Ids are only ever read in the edition that they were written in.
    for role in ("sense", "answer_synset"):
        plain = (table[role] != "") & (table["wordnet"] != "") & ~table[role].str.contains("[@%]")
        table[role] = table[role].mask(plain, table[role] + "@" + table["wordnet"])
    lines = table.index if pd.api.types.is_integer_dtype(table.index) else np.arange(len(table))
    return table.drop(columns="wordnet").assign(line=lines).reset_index(drop=True)
