"""`kindof.group`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kindof.core.files import PathLike
from kindof.grouping.groups import UNKNOWN, group_texts
from kindof.lexicon.editions import open_wordnet
from kindof.lexicon.lookup import stored_name
from kindof.lexicon.taxonomy import Taxonomy
from kindof.tables.frames import with_columns

GROUP_TYPES: dict[str, type] = {"group": str, "group_synset": str}


def group(
    table: Any,
    column: str | None = None,
    groups: int | None = None,
    *,
    prefix: str = "",
    wordnet: PathLike | None = None,
) -> pd.DataFrame:
    """A copy of a DataFrame with `group` and `group_synset` added: at most `groups` groups, or as many as suit.

    A Series or a list will do.
    """
    return with_columns(
        table, column, GROUP_TYPES, prefix, lambda texts: group_cells(open_wordnet(wordnet), texts, groups)
    )


def group_cells(taxonomy: Taxonomy, texts: Sequence[str], groups: int | None) -> list[tuple[Any, ...]]:
    found = group_texts(taxonomy, texts, groups)
    cells = {text: (name, stored_name(taxonomy, taxonomy.names[synset])) for text, (name, synset) in found.items()}
    return [cells.get(text, (UNKNOWN if text else None, None)) for text in texts]
