"""`kindof.group` and `kindof.utility`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kindof.categories.grouping import UNKNOWN, group_nouns
from kindof.categories.levels import MAX_ITEMS, Utility, level_utility
from kindof.files import PathLike
from kindof.lexicon.editions import open_wordnet
from kindof.lexicon.lookup import stored_name
from kindof.lexicon.taxonomy import Taxonomy
from kindof.tables.frames import with_columns
from kindof.tables.reader import read_frame

GROUP_TYPES: dict[str, type] = {"group": str, "group_synset": str}


def group(
    table: Any,
    column: str | None = None,
    groups: int | None = None,
    *,
    prefix: str = "",
    wordnet: PathLike | None = None,
) -> pd.DataFrame:
    """A copy of a DataFrame with `group` and `group_synset` added: at most `groups` categories, or as many as suit.

    A Series or a list will do.
    """
    return with_columns(
        table, column, GROUP_TYPES, prefix, lambda texts: group_cells(open_wordnet(wordnet), texts, groups)
    )


def group_cells(taxonomy: Taxonomy, texts: Sequence[str], groups: int | None) -> list[tuple[Any, ...]]:
    found = group_nouns(taxonomy, texts, groups)
    cells = {text: (name, stored_name(taxonomy, taxonomy.names[synset])) for text, (name, synset) in found.items()}
    return [cells.get(text, (UNKNOWN if text else None, None)) for text in texts]


def utility(
    table: PathLike | pd.DataFrame,
    levels: Sequence[str],
    *,
    attributes: Sequence[str] | None = None,
    item: str | None = None,
    weight: str | None = None,
    within: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Utility:
    """Category utility and its rivals for each level of a table with a row for each item.

    `weight` is a column of item frequencies, and `within` a category to take as the context population.
    """
    name, levels = "the table", levels.split(",") if isinstance(levels, str) else levels
    if not isinstance(table, pd.DataFrame):
        name, table = str(table), read_frame(table, levels, sheet=sheet, encoding=encoding, limit=MAX_ITEMS)
    return level_utility(table, levels, attributes=attributes, item=item, weight=weight, within=within, name=name)
