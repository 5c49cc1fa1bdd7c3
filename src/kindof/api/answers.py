"""`kindof.rank` and `kindof.label`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from kindof.answers.answerer import Answerer
from kindof.answers.results import Answer
from kindof.core.errors import KindofError
from kindof.core.files import PathLike

if TYPE_CHECKING:
    from typing import TypedDict, Unpack

    import pandas as pd

    class Options(TypedDict, total=False):
        level: str
        ancestors: bool
        into: PathLike | Iterable[str] | Mapping[str, Iterable[str]] | pd.DataFrame | None
        ranker: PathLike
        wordnet: PathLike | None
        counts: PathLike | None
        features: Sequence[PathLike]


Context = str | Iterable[str | None] | None
_FILE_OPTIONS = ("ranker", "wordnet", "counts")


def _answerer(options: Mapping[str, Any]) -> Answerer:
    """The same one for the same options, until a file that they name changes."""
    if not options:
        return _opened(())
    if options.get("into") is not None:
        from kindof.rankers.sorting.categories import read_categories

        options = {**options, "into": read_categories(options["into"])}
    features = options.get("features", ())
    features = (features,) if isinstance(features, str) or not isinstance(features, Iterable) else tuple(features)
    named = [*features, *(options[name] for name in _FILE_OPTIONS if options.get(name))]
    stamps = tuple(_stamp(Path(each)) for each in named if isinstance(each, str | os.PathLike))
    return _opened(stamps, **{**options, "features": features})


@lru_cache(maxsize=8)
def _opened(_stamps: object, **options: Any) -> Answerer:
    return Answerer(**options)


def _stamp(path: Path) -> tuple[object, ...]:
    """Changes when a file does, or any file in a folder. A name that is no path has an empty one."""
    if not path.exists():
        return ()
    files = [file for file in sorted(path.rglob("*")) if "__pycache__" not in file.parts] if path.is_dir() else [path]
    return tuple((file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file())


@overload
def rank(words: str, *, context: str | None = None, **options: Unpack[Options]) -> Answer: ...  # type: ignore[overload-overlap]
@overload
def rank(words: pd.Series, *, context: Context = None, **options: Unpack[Options]) -> pd.DataFrame: ...
@overload
def rank(words: Iterable[str], *, context: Context = None, **options: Unpack[Options]) -> list[Answer]: ...
def rank(words: Any, *, context: Context = None, **options: Unpack[Options]) -> Any:
    """What kind of thing a word is: an `Answer` for a string, a list for a list, and a DataFrame for a Series.

    `context` is a sentence that steers the sense, or one for each word; a Series of them is matched by its index.
    `level="basic"` asks for the everyday name, which may be the word itself. `ancestors=True` answers only with a
    WordNet ancestor of a known noun. `into` answers with one of your own categories: give their names, a mapping from
    each to its examples, or a file or DataFrame with the columns `category` and `example`.
    `ranker`, `wordnet`, `counts` and `features` are as on the command line.
    """
    if isinstance(words, bytes) or not isinstance(words, Iterable) or getattr(words, "ndim", 1) != 1:
        raise KindofError(f"rank takes a string, a list or a Series, not {type(words).__name__}; for a table use label")
    texts = [words] if isinstance(words, str) else as_texts(words)
    answerer, contexts = _answerer(options), _contexts(context, words, len(texts))
    if _is_series(words):
        import pandas as pd

        return pd.DataFrame({"input": texts, **answerer.firsts(texts, contexts)._asdict()}, words.index)  # type: ignore[attr-defined]
    answers = answerer.answer(texts, contexts)
    return answers[0] if isinstance(words, str) else answers


def _is_series(value: object) -> bool:
    """Without importing pandas, which whoever has a Series has done."""
    return isinstance(value, getattr(sys.modules.get("pandas"), "Series", ()))


def _contexts(context: Any, words: Any, count: int) -> list[str] | None:
    """A context for each word."""
    if context is None:
        return None
    if isinstance(context, str):
        return [context] * count
    if _is_series(context) and _is_series(words) and not context.index.equals(words.index):
        if not context.index.is_unique or not words.index.isin(context.index).all():
            raise KindofError("the contexts' index must have each of the words' labels once; or pass context.tolist()")
        context = context.reindex(words.index)
    if len(contexts := as_texts(context)) != count:
        raise KindofError(f"there are {count} words but {len(contexts)} contexts")
    return contexts


def label(
    table: Any, column: str | None = None, *, prefix: str = "", details: bool = False, **options: Unpack[Options]
) -> pd.DataFrame:
    """A copy of a DataFrame with `kind`, `kind_synset` and `kind_probability` added. A Series or a list will do.

    `details` also adds `kind_sense`, the input's own synset if it has one, and `kind_source`: known or guessed.
    Each word is read in the light of the column's first rows. The other options are those of `rank`.
    """
    from kindof.answers.labelling import Labeller, column_types
    from kindof.tables.frames import with_columns
    from kindof.tables.table import FIRST_ROWS

    answerer = _answerer(options)

    def cells(texts: list[str]) -> list[tuple[Any, ...]]:
        distinct = list(dict.fromkeys(texts))
        labelled = dict(zip(distinct, Labeller(answerer, texts[:FIRST_ROWS], details=details)(distinct), strict=True))
        return [labelled[text][0] for text in texts]

    return with_columns(table, column, column_types(details), prefix, cells)


def as_texts(values: Iterable[Any]) -> list[str]:
    """Missing values become empty, and are never the nouns 'nan' and 'none'."""

    def text(value: Any) -> str:
        missing = value is None or type(value).__name__ == "NAType" or value != value
        return "" if missing else str(value)

    listed = values.tolist() if hasattr(values, "tolist") else values
    return [value if type(value) is str else text(value) for value in listed]
