"""Cutting text into words, and words into tokens.

A *word* is whatever lies between spaces. A *token* is a folded run of letters and digits, a possessive ending, or a
mark that no compound runs across. So the word `Oak-tree's,` has the tokens `oak`, `tree`, `'s` and `,`. In any
language but English an apostrophe parts tokens, so that `l'arbre` holds `arbre`.
"""

import re
from collections.abc import Callable, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kindof.core.arrays import Ints
from kindof.lexicon.language import ENGLISH, fold_of

Fold = Callable[[str], str]
"""A wordnet's way of spelling, `Taxonomy.fold`. On ASCII letters it must only lower the case."""

MAX_WORD_LENGTH = 200
"""Only this many characters of a word are looked at."""
_SPACES = [chr(code) for code in range(ord("\N{IDEOGRAPHIC SPACE}") + 1) if chr(code).isspace()]  # That is the last.
_WIDE_SPACES = [space for space in _SPACES if not space.isascii()]
_ASCII_SPACES = bytes(ord(" ") if code < 128 and chr(code).isspace() else code for code in range(256))
_MARKS = '.,;:!?()[]"'
_TOKEN = re.compile(rf"[^\W_]+(?:'(?!s\b)[^\W_]+)*|'s\b|[{re.escape(_MARKS)}]")
# Accents that have no letter of their own, and the vowel signs of India's scripts and Thai. \w leaves them out.
_SIGNS = r"\u0300-\u036f\u0900-\u0963\u0980-\u0dff\u0e31-\u0e4e"
_TOKEN_OUTSIDE_ENGLISH = re.compile(rf"(?:[^\W_]|[{_SIGNS}])+|[{re.escape(_MARKS)}]")
_END = "\0"
"""Follows each string's tokens when many are done as one text."""
_NOT_IN_TOKENS = bytes(code for code in range(128) if not (chr(code).isalnum() or chr(code) in _MARKS + "'" + _END))
_LOWER_AND_SPACE = bytes.maketrans(
    ascii_uppercase.encode() + _NOT_IN_TOKENS, ascii_lowercase.encode() + b" " * len(_NOT_IN_TOKENS)
)


class Words(NamedTuple):
    distinct: pa.Array
    """Each different word, with the spaces after it."""
    sequence: Ints
    """All the words in order, as positions in `distinct`."""
    context_starts: Ints
    """Where in `sequence` each context begins, and then where the last one ends."""


def with_plain_spaces(text: str) -> bytes:
    """The text in UTF-8, with an ordinary space for each line break, tab, or space of another kind."""
    if not text.isascii():
        for space in _WIDE_SPACES:
            text = text.replace(space, " ")
    return text.encode().translate(_ASCII_SPACES)


def word_starts(spaced: bytes) -> Ints:
    """Where each word begins in what `with_plain_spaces` gave."""
    codes = np.frombuffer(spaced, dtype=np.uint8)
    is_start = codes != ord(" ")
    is_start[1:] &= codes[:-1] == ord(" ")
    return np.flatnonzero(is_start)


def split_words(texts: Sequence[str], window: int) -> Words:
    """The words of some texts. A context is `window` consecutive words of one text, or with 0 a whole text."""
    content, text_offsets = _joined(texts)
    offsets = word_starts(content)
    # Each word runs to the start of the next, spaces and all, so that Arrow can use the text where it lies.
    words = pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(content))
    encoded = words.dictionary_encode()
    text_starts = np.unique(np.searchsorted(offsets, text_offsets))  # A text with no words has no context.
    context_starts = _window_starts(text_starts, window) if window else text_starts
    return Words(encoded.dictionary, np.asarray(encoded.indices), context_starts)


def _joined(texts: Sequence[str]) -> tuple[bytes, Ints]:
    """The texts with plain spaces, and then one more word to mark their end; and where each of these begins."""
    spaced = [with_plain_spaces(text) for text in texts]
    return b" ".join([*spaced, b"end"]), np.cumsum([0, *(len(text) + 1 for text in spaced)])


def _window_starts(text_starts: Ints, window: int) -> Ints:
    windows = (np.diff(text_starts) + window - 1) // window
    first_window = np.cumsum(windows) - windows
    place_in_text = np.arange(windows.sum()) - np.repeat(first_window, windows)
    return np.append(np.repeat(text_starts[:-1], windows) + place_in_text * window, text_starts[-1])


def tokenise(strings: pa.Array, fold: Fold) -> tuple[pa.Array, Ints]:
    """The tokens of one string or more; and where those of each string begin, then where the last ones end.

    `_TOKEN` defines them, but is slow. It is needed only for strings with an apostrophe or a character outside ASCII.
    """
    is_hard = pc.or_(pc.invert(pc.ascii_is_printable(strings)), pc.match_substring(strings, "'"))
    token = _TOKEN if fold is fold_of(ENGLISH) else _TOKEN_OUTSIDE_ENGLISH
    spaced = [" ".join(token.findall(fold(each))) for each in strings.filter(is_hard).to_pylist()]
    strings = pc.replace_with_mask(strings, is_hard, pa.array(spaced, strings.type))
    [joined] = pc.binary_join(pa.ListArray.from_arrays([0, len(strings)], strings), pa.scalar(_END, strings.type))
    text = (joined.as_py() + _END).encode().translate(_LOWER_AND_SPACE)
    for mark in _MARKS + _END:
        text = text.replace(mark.encode(), f" {mark} ".encode())
    tokens = pc.ascii_split_whitespace(pa.array([text.strip()], pa.large_string())).flatten()
    is_end = np.asarray(pc.equal(tokens, _END))
    ends = np.flatnonzero(is_end)
    stops = ends - np.arange(len(ends))  # Each moves back by the ends that are dropped before it.
    return tokens.filter(~is_end), np.append(0, stops)
