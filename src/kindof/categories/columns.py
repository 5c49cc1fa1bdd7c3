"""Which columns of a table of items are attributes, when the user has not listed them.

Every measure takes an attribute's values as mere labels. A column of names, a measurement or a table of the wrong
shape would give figures that look sound and are not, so each is refused with the option that settles it.
"""

import re
from collections.abc import Collection
from itertools import permutations

import pandas as pd

from kindof.core.errors import KindofError
from kindof.lexicon.spelling import fold

ITEM_HEADERS = ("item", "name", "id")
WEIGHT_HEADERS = ("weight", "weights", "count", "frequency", "freq")
FEATURE_HEADERS = ("feature", "features", "attribute", "property", "trait", "variable")
MOST_CODES = 20
"""Whole numbers with more values than this measure something."""
FEW = 3
"""This many values say nothing of what a column is: three items may well have three colours."""
NAMES_SHARE = 0.75
"""Names are distinct in more than this share of rows. Some repeats are allowed, as real lists have them."""
_NO_HEADER = re.compile(r"|Unnamed: \d+|__index_level_\d+__")
_NUMBER = r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?"


def guess_attributes(values: pd.DataFrame, taken: Collection[int], category: pd.Series | None, name: str) -> list[int]:
    """The positions of the attributes in `values`, a table of text in which missing cells are null.

    `taken` are the positions that have another use. `category` is each item's narrowest category, if it has one.
    """
    free = {at: values.iloc[:, at] for at in range(values.shape[1]) if at not in taken}
    attributes = {}
    for at, column in free.items():
        if column.isna().all() or _is_row_numbers(column):
            continue
        if fold(str(column.name)) in ITEM_HEADERS:
            require_a_row_each(values, at, category, name)
        else:
            attributes[at] = column
    _refuse_listed_features(list(attributes.values()), category, name)
    doubts = []
    for at, column in attributes.items():
        if doubt := _doubt(column.dropna()):
            doubts.append(f"Column {repr(column.name) if column.name != '' else at + 1} {doubt}.")
    if doubts:
        raise KindofError(f"{name}: {' '.join(doubts[:FEW])} Or else list the --attributes")
    return list(attributes)


def require_a_row_each(values: pd.DataFrame, item: int, category: pd.Series | None, name: str) -> None:
    """Refuse a table in which the items, named in the column at `item`, are spread over several different rows."""
    names = values.iloc[:, item]
    named = names.notna().to_numpy()
    items = pd.DataFrame({"name": names, "category": category})[named].drop_duplicates()
    rows = values.set_axis(range(values.shape[1]), axis=1)[named].drop_duplicates()
    if len(items) < NAMES_SHARE * len(rows):
        raise KindofError(
            f"{name} needs a row for each item and a column for each attribute, but the column {names.name!r} names "
            f"only {len(items):,} items in {len(rows):,} rows. Pivot the table; or, if each row is an item, give "
            f"--ignore {names.name} or list the --attributes"
        )


def _is_row_numbers(column: pd.Series) -> bool:
    """Whether this is the index that pandas or R writes, which has no header and no value twice."""
    return bool(_NO_HEADER.fullmatch(str(column.name))) and column.is_unique


def _doubt(column: pd.Series) -> str | None:
    """Why a column may be no attribute, and what to do about it."""
    header = str(column.name)
    distinct = pd.Series(column.unique(), dtype="str")
    if header == "":
        return "has no header; name it, or delete it"
    if distinct.str.fullmatch(_NUMBER).all():
        fractional = distinct.str.contains("[.,]").any()
        if len(distinct) > (FEW if fractional else MOST_CODES):
            return (
                f"holds {len(distinct):,} different numbers, each of which would count as a value unlike any other; "
                f"sort them into bands, or give --ignore {header} or --weight {header}"
            )
        if fold(header) in WEIGHT_HEADERS:
            return f"may say how frequent each item is; give --weight {header} or --ignore {header}"
    if len(distinct) > max(FEW, NAMES_SHARE * len(column)):
        return (
            f"has {len(distinct):,} values in {len(column):,} rows, as the items' names would; "
            f"give --item {header} or --ignore {header}"
        )
    return None


def _refuse_listed_features(attributes: list[pd.Series], category: pd.Series | None, name: str) -> None:
    """Refuse a table with a row for each (item, feature), as feature norms are published."""
    headed = [column for column in attributes if fold(str(column.name)) in FEATURE_HEADERS]
    owners = attributes if category is None else [*attributes, category]
    pairs = [(item, feature) for feature in headed for item in owners if item is not feature]
    # Under other headers the shape shows only in a narrow table: an item, a feature, and perhaps a value.
    if len(attributes) <= FEW:
        words = [each for each in attributes if each.nunique() >= FEW and not each.str.fullmatch(_NUMBER).any()]
        pairs += permutations(words, 2)
    for item, feature in pairs:
        rows = pd.DataFrame({"item": item, "feature": feature, "category": category})
        repeats = item.nunique() < NAMES_SHARE * len(item)
        in_one_category = rows.groupby("item")["category"].nunique().max() <= 1
        if repeats and in_one_category and not rows.duplicated(["item", "feature"]).any():
            raise KindofError(
                f"{name} seems to have a row for each pair of {item.name!r} and {feature.name!r}. It needs a row for "
                "each item and a column for each attribute. Pivot the table; or, if each row is an item, list the "
                "--attributes"
            )
