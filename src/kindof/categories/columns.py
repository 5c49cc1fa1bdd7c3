"""Which columns of a table of items are attributes, when the user has not listed them.

Every measure takes an attribute's values as mere labels. A column of names, a measurement or a table of the wrong
shape would give figures that look sound and are not, so each is refused with the option that settles it.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from kindof.categories.rows import MISSING
from kindof.core.arrays import Bools, Ints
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
SHORT = 30
"""In so few rows, with no categories to go by, two columns may repeat no pair of values by chance."""
_CLASS_HEADER = re.compile(r"class(es)?|label|target|type|kind|category|group|species|(.*[ _])?cluster([ _]\d+)?")
_NO_HEADER = re.compile(r"|Unnamed: \d+|__index_level_\d+__")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?", re.IGNORECASE)
_FRACTION = re.compile(r"[.,](?!0$)")


@dataclass(frozen=True)
class Column:
    header: str
    values: list[str]
    """The different values that occur in it."""
    codes: Ints
    """(row,): the position of the row's value among `values`, or `MISSING`."""

    @classmethod
    def renumbered(cls, header: str, values: list[str], codes: Ints, new: Sequence[int | None]) -> "Column":
        """The column in which each of the `codes` is replaced by its entry in `new`, where None means missing."""
        # The code `MISSING` is -1, so it reads the last entry.
        table = np.array([MISSING if code is None else code for code in [*new, None]], dtype=np.int32)
        return cls(header, values, table[codes])

    @property
    def known(self) -> Bools:
        return self.codes != MISSING

    @property
    def is_numbers(self) -> bool:
        return all(map(_NUMBER.fullmatch, self.values))

    def without(self, is_missing: Callable[[str], bool]) -> "Column":
        """The column with some of its values taken for missing."""
        kept = [value for value in self.values if not is_missing(value)]
        number = {value: at for at, value in enumerate(kept)}
        return Column.renumbered(self.header, kept, self.codes, [number.get(value) for value in self.values])

    def categorical(self) -> pd.Categorical:
        return pd.Categorical.from_codes(self.codes, pd.Index(self.values, dtype=object), validate=False)


def guess_attributes(columns: list[Column], taken: Collection[int], category: Ints | None, name: str) -> list[int]:
    """The positions of the attributes among `columns`, of which those at `taken` have another use.

    `category` numbers each item's narrowest category. It is None if the categories are still to be found.
    """
    attributes = {}
    for at, column in enumerate(columns):
        if at in taken or not column.values or _is_row_numbers(column):
            continue
        if fold(column.header) in ITEM_HEADERS:
            require_a_row_each(columns, at, category, name)
        else:
            attributes[at] = column
    _refuse_listed_features(list(attributes.values()), category, name)
    doubts = []
    for at, column in attributes.items():
        if not column.header:
            doubts.append(f"Column {at + 1} has no header; name it, or delete it.")
        elif doubt := _doubt(column, clustering=category is None):
            doubts.append(f"Column {column.header!r} {doubt}.")
    if doubts:
        raise KindofError(
            f"{name}: {' '.join(doubts[:FEW])} To take a column as it is, --include it or list the --attributes"
        )
    return list(attributes)


def require_a_row_each(columns: list[Column], item: int, category: Ints | None, name: str) -> None:
    """Refuse a table in which the items, named in the column at `item`, are spread over several different rows."""
    names = columns[item]
    if len(names.values) >= NAMES_SHARE * names.known.sum():
        return
    items = pd.DataFrame({"name": names.codes, "category": category})[names.known].drop_duplicates()
    rows = pd.DataFrame({at: column.codes for at, column in enumerate(columns)})[names.known].drop_duplicates()
    if len(items) < NAMES_SHARE * len(rows):
        raise KindofError(
            f"{name} needs a row for each item and a column for each attribute, but the column {names.header!r} names "
            f"only {len(items):,} items in {len(rows):,} rows. Pivot the table; or, if each row is an item, give "
            f"--ignore {names.header} or list the --attributes"
        )


def _is_row_numbers(column: Column) -> bool:
    """Whether this is the index that pandas or R writes, which has no header and no value twice."""
    return bool(_NO_HEADER.fullmatch(column.header)) and len(column.values) == column.known.sum()


def _doubt(column: Column, clustering: bool) -> str | None:
    """Why a column may be no attribute, and what to do about it."""
    header, distinct, rows = column.header, len(column.values), column.known.sum()
    if column.is_numbers:
        most = FEW if any(map(_FRACTION.search, column.values)) else MOST_CODES
        if distinct > most:
            return (
                f"holds {distinct:,} different numbers, each of which would count as a value unlike any other; "
                f"sort them into bands, or give --ignore {header} or --weight {header}"
            )
        if fold(header) in WEIGHT_HEADERS:
            return f"may say how frequent each item is; give --weight {header} or --ignore {header}"
    if distinct > max(FEW, NAMES_SHARE * rows):
        return (
            f"has {distinct:,} values in {rows:,} rows, as the items' names would; "
            f"give --item {header} or --ignore {header}"
        )
    if clustering and _CLASS_HEADER.fullmatch(fold(header)):
        return f"may hold classes that are known already, which the clusters would copy; give --ignore {header}"
    return None


def _refuse_listed_features(attributes: list[Column], category: Ints | None, name: str) -> None:
    """Refuse a table with a row for each (item, feature), as feature norms are published."""
    headed = [column for column in attributes if fold(column.header) in FEATURE_HEADERS]
    owners = list(attributes)
    if category is not None:
        owners.append(Column("category", list(map(str, np.unique(category))), category))
    pairs = [(item, feature) for feature in headed for item in owners if item is not feature]
    # Under other headers the shape shows only in a narrow table: an item, a feature, and perhaps a value.
    may_be_chance = category is None and all(len(column.codes) <= SHORT for column in attributes)
    if len(attributes) <= FEW and not may_be_chance:
        words = [
            each for each in attributes if len(each.values) >= FEW and not any(map(_NUMBER.fullmatch, each.values))
        ]
        pairs += permutations(words, 2)
    for item, feature in pairs:
        rows = pd.DataFrame({"item": item.codes, "feature": feature.codes, "category": category})
        repeats = len(item.values) < NAMES_SHARE * len(rows)
        in_one_category = rows[item.known].groupby("item")["category"].nunique().max() <= 1
        if repeats and in_one_category and not rows.duplicated(["item", "feature"]).any():
            raise KindofError(
                f"{name} seems to have a row for each pair of {item.header!r} and {feature.header!r}. It needs a row "
                "for each item and a column for each attribute. Pivot the table; or, if each row is an item, list the "
                "--attributes"
            )
