"""Which column of a table of answers is which, so that none that is left out changes a result unnoticed."""

import re
from collections.abc import Mapping

import pandas as pd

from kindof.core.errors import KindofError
from kindof.gold.cells import holds_numbers, texts
from kindof.lexicon.spelling import fold
from kindof.tables.reader import find_column, text

COLUMNS = ("word", "answer", "votes", "sense", "participant", "answer_synset", "wordnet", "task", "rating", "entity")
_COUNT = re.compile(r"^(n|#|num|number)( |$)|\b(counts?|votes?|tally|total|weight|responses|respondents|people)\b")
_RATING = re.compile(r"\b(ratings?|avg score|mean score)\b")


def find_roles(frame: pd.DataFrame, columns: Mapping[str, str], name: str) -> dict[str, int]:
    """The position of each standard column that the table has. `columns` gives those that it calls otherwise."""
    if unknown := sorted(set(columns) - set(COLUMNS)):
        raise KindofError(f"{unknown[0]!r} is not a column of a gold standard; those are {', '.join(COLUMNS)}")
    headers = list(frame.columns)
    roles = {}
    for role, header in columns.items():
        at = find_column(headers, header, name)
        if at is None:
            raise missing(frame, header, name)
        roles[role] = at
    for role in COLUMNS:
        if role not in roles and (at := find_column(headers, role, name)) is not None and at not in roles.values():
            roles[role] = at
    if "votes" in roles and "rating" in roles:
        if "votes" in columns and "rating" in columns:
            raise KindofError(f"{name}: a gold standard has votes or ratings; name a column for only one")
        del roles["votes" if "rating" in columns else "rating"]
    return roles


def missing(frame: pd.DataFrame, header: str, name: str) -> KindofError:
    return KindofError(f"{name} has no column {header!r}; its columns are {', '.join(map(str, frame.columns))}")


def unused_columns(frame: pd.DataFrame, roles: Mapping[str, int], name: str) -> list[str]:
    """The headers of the columns that have no role. It is an error if one may hold the votes."""
    if "votes" in roles and _RATING.search(fold(header := text(frame.columns[roles["votes"]]))):
        raise KindofError(f"{name}: the column {header!r} holds ratings, not votes; give --rating-column {header!r}")
    unused = {at: text(header) for at, header in enumerate(frame.columns) if at not in roles.values()}
    if "votes" not in roles and "rating" not in roles:
        for at, header in unused.items():
            column = frame.iloc[:, at]
            if holds_numbers(column) and (_COUNT.search(fold(header)) or _tells_answers_apart(column, frame, roles)):
                raise KindofError(
                    f"{name}: the column {header!r} may say how good each answer is. Give --votes-column {header!r} "
                    f"if it counts people, --rating-column if it holds ratings, or --ignore-column for one vote a row"
                )
    return [header for header in unused.values() if header]


def _tells_answers_apart(numbers: pd.Series, frame: pd.DataFrame, roles: Mapping[str, int]) -> bool:
    """Whether a word's answers would all tie at one vote, though they differ in these numbers."""
    if "participant" in roles:
        return False
    rows = pd.DataFrame({role: texts(frame.iloc[:, roles[role]]) for role in ("word", "answer")})
    row_numbers = (pd.to_numeric(numbers, errors="coerce").diff().iloc[1:] == 1).all()
    if row_numbers or rows.duplicated().any():
        return False
    return bool(texts(numbers).groupby(rows["word"].to_numpy()).nunique().max() > 1)
