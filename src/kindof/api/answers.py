"""`kindof.rank` and `kindof.label`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, overload

from kindof.answers.answerer import Answerer
from kindof.answers.results import Answer
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.lexicon.lookup import stored_name

if TYPE_CHECKING:
    from typing import TypedDict, Unpack

    import pandas as pd

    class Options(TypedDict, total=False):
        level: str
        ranker: str
        wordnet: PathLike | None
        counts: PathLike | None
        features: Sequence[PathLike]


LABEL_TYPES = {"kind": str, "kind_synset": str, "kind_probability": float}
Context = str | Iterable[str | None] | None


@lru_cache(maxsize=8)
def _builtin(level: str = "superordinate", ranker: str = "default") -> Answerer:
    return Answerer(level, ranker)


def _answerer(options: Any) -> Answerer:
    """Options that name files are opened afresh, since the files may have changed."""
    return _builtin(**options) if options.keys() <= {"level", "ranker"} else Answerer(**options)


@overload
def rank(words: str, *, context: str | None = None, **options: Unpack[Options]) -> Answer: ...  # type: ignore[overload-overlap]
@overload
def rank(words: pd.Series, *, context: Context = None, **options: Unpack[Options]) -> pd.DataFrame: ...
@overload
def rank(words: Iterable[str], *, context: Context = None, **options: Unpack[Options]) -> list[Answer]: ...
def rank(words: Any, *, context: Context = None, **options: Unpack[Options]) -> Any:
    """What kind of thing a word is: an `Answer` for a string, a list for a list, and a DataFrame for a Series.

    `context` is a sentence that steers the sense, or one for each word. `level="basic"` asks for the everyday name,
    which may be the word itself. `ranker`, `wordnet`, `counts` and `features` are as on the command line.
    """
    pandas = sys.modules.get("pandas")
    if isinstance(words, bytes) or not isinstance(words, Iterable) or getattr(words, "ndim", 1) != 1:
        raise KindofError(f"rank takes a string, a list or a Series, not {type(words).__name__}; for a table use label")
    texts = [words] if isinstance(words, str) else as_texts(words)
    contexts = None if context is None else [context] * len(texts) if isinstance(context, str) else as_texts(context)
    if contexts is not None and len(contexts) != len(texts):
        raise KindofError(f"there are {len(texts)} words but {len(contexts)} contexts")
    answers = _answerer(options).answer(texts, contexts)
    if pandas and isinstance(words, getattr(pandas, "Series", ())):
        fields = ("input", "sense", "answer", "synset", "probability", "head", "error")
        return pandas.DataFrame({name: [getattr(each, name) for each in answers] for name in fields}, words.index)  # type: ignore[attr-defined]
    return answers[0] if isinstance(words, str) else answers


def label(table: Any, column: str | None = None, *, prefix: str = "", **options: Unpack[Options]) -> pd.DataFrame:
    """A copy of a DataFrame with `kind`, `kind_synset` and `kind_probability` added. A Series or a list will do."""
    from kindof.tables.frames import with_columns

    answerer = _answerer(options)
    return with_columns(table, column, LABEL_TYPES, prefix, lambda texts: label_cells(answerer, answerer.answer(texts)))


def label_cells(answerer: Answerer, answers: Iterable[Answer]) -> list[tuple[Any, ...]]:
    suffix = stored_name(answerer.taxonomy, "")
    return [(each.answer, each.synset and each.synset + suffix, each.probability) for each in answers]


def as_texts(values: Iterable[Any]) -> list[str]:
    """Missing values become empty, and are never the nouns 'nan' and 'none'."""

    def text(value: Any) -> str:
        missing = value is None or type(value).__name__ == "NAType" or value != value
        return "" if missing else str(value)

    listed = values.tolist() if hasattr(values, "tolist") else values
    return [value if type(value) is str else text(value) for value in listed]
