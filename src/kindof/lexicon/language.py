"""A wordnet's language: how its words are spelt and inflected. Everything here is quick, and reads no library."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import product
from math import prod

from kindof.core.store import Store
from kindof.lexicon import spelling

ENGLISH = "en"
MOST_COMBINATIONS = 64
"""Where the forms of a compound's words combine in more ways than this, only one word changes at a time."""
ARTICLES = {
    "ca": "un |una |el |la |els |les |l'",
    "da": "en |et ",
    "de": "ein |eine |der |die |das ",
    "el": "ένας |μια |μία |ένα |ο |η |το |οι |τα ",
    "en": "a |an |the ",
    "es": "un |una |unos |unas |el |la |los |las ",
    "fr": "un |une |des |le |la |les |l'",
    "gl": "un |unha |o |a |os |as ",
    "it": "un |uno |una |un'|il |lo |la |i |gli |le |l'",
    "nb": "en |ei |et ",
    "nl": "een |de |het ",
    "nn": "ein |ei |eit ",
    "pt": "um |uma |o |a |os |as ",
    "ro": "un |o ",
    "sv": "en |ett ",
}
"""By language, a pattern for the articles that may stand before a noun."""
# Variants of one character: typographic quotes and dashes, a ligature, and two ways of encoding a letter.
_VARIANTS = str.maketrans({**spelling.QUOTES, "œ": "oe", "ş": "ș", "ţ": "ț"})
# The vowel points of Hebrew and Arabic, which dictionaries write and people leave out; and Arabic's stretching line.
_POINTS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]")


def fold_keeping_marks(text: str) -> str:
    """Lower case and single spaces. Accents and other marks stay: año is not ano, nor ガス カス."""
    if text.isascii():
        return spelling.fold(text)
    letters = unicodedata.normalize("NFKC", text).replace("İ", "i").lower().translate(_VARIANTS)
    visible = "".join(c for c in _POINTS.sub("", letters) if unicodedata.category(c) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def fold_of(code: str) -> Callable[[str], str]:
    """What turns text into the spelling in which a language's words are indexed."""
    return spelling.fold if code == ENGLISH else fold_keeping_marks


class Language(ABC):
    """The rules of one language, with the tables that were compiled for one wordnet. Words are given folded."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._forms, self._bases = store.strings("plurals"), store.strings("singulars")

    def listed_bases(self, form: str) -> list[str]:
        """What the table says that a spelling is a form of. English lists only its irregular plurals."""
        at = self._forms.find(form)
        return [] if at is None else self._bases[at].split("\t")

    @cached_property
    def listed_forms(self) -> dict[str, list[str]]:
        """The same table, from each base to its forms."""
        found: dict[str, list[str]] = {}
        for form, bases in zip(self._forms, self._bases, strict=True):
            for base in bases.split("\t"):
                found.setdefault(base, []).append(form)
        return found

    @abstractmethod
    def bases(self, word: str) -> Iterable[str]:
        """Every spelling of which this could be an inflected form."""

    @abstractmethod
    def written_forms(self, word: str) -> Iterable[str]:
        """The inflected forms to look for in running text."""

    def possible_forms(self, word: str) -> Iterable[str]:
        """The inflected forms that might be lemmas themselves, if a respondent gave this word."""
        return []

    @abstractmethod
    def needs_evidence(self, form: str) -> bool:
        """Whether a lemma that looks inflected is too irregular to be read as such without good evidence."""

    @abstractmethod
    def trim(self, word: str) -> str:
        """Without the punctuation around it."""

    def without_article(self, word: str) -> str:
        articles = ARTICLES.get(self._store.meta.get("language", ENGLISH))
        return re.sub(f"^(?:{articles})", "", word) if articles else word

    def accented(self, word: str) -> list[str]:
        """The lemmas that this is, typed without their accents."""
        return []

    @abstractmethod
    def heads(self, phrase: str) -> Iterator[str]:
        """The parts of a phrase that might name its kind, longest first."""


class English(Language):
    def bases(self, word: str) -> Iterable[str]:
        return spelling.singulars(word, self.listed_bases)

    def written_forms(self, word: str) -> Iterable[str]:
        return spelling.written_plurals(word, self.listed_forms)

    def possible_forms(self, word: str) -> Iterable[str]:
        return spelling.plurals(word, lambda base: self.listed_forms.get(base, []))

    def needs_evidence(self, form: str) -> bool:
        return not form.endswith(("s", "men"))

    def trim(self, word: str) -> str:
        return spelling.trim(word)

    def heads(self, phrase: str) -> Iterator[str]:
        parts = spelling.head_phrase(phrase)
        tails = (" ".join(parts[start:]) for start in range(len(parts)))
        return (tail for tail in tails if re.search("[a-z].*[a-z]", tail))


class Tabulated(Language):
    """Any other language. All that is known of it was put into tables when its wordnet was compiled."""

    SHORTEST_HEAD = 3

    def bases(self, word: str) -> Iterable[str]:
        return _respelt(word, self.listed_bases)

    def written_forms(self, word: str) -> Iterable[str]:
        return _respelt(word, lambda base: self.listed_forms.get(base, []))

    def needs_evidence(self, form: str) -> bool:
        return False

    def trim(self, word: str) -> str:
        # Not by \W, which takes the vowel signs of Thai and Hindi for punctuation.
        letters = [at for at, c in enumerate(word) if unicodedata.category(c)[0] in "LMN"]
        return word[letters[0] : letters[-1] + 1] if letters else ""

    def accented(self, word: str) -> list[str]:
        at = self._store.strings("unaccented").find(word)
        return [] if at is None else self._store.strings("accented")[at].split("\t")

    def heads(self, phrase: str) -> Iterator[str]:
        parts, side = phrase.replace("-", " ").split(), self._store.meta["head"]
        for length in range(len(parts), 0, -1) if side else []:
            head = " ".join(parts[:length] if side == "first" else parts[-length:])
            if len(head) >= self.SHORTEST_HEAD:
                yield head


def _respelt(word: str, others: Callable[[str], list[str]]) -> list[str]:
    """A word's other spellings, given those of single words. In a compound, any of its words may change."""
    found = list(others(word))
    parts = spelling.JOINS.split(word)
    if len(parts) == 1:
        return found
    choices = [[part, *others(part)] for part in parts]
    if prod(map(len, choices)) <= MOST_COMBINATIONS:
        found += map("".join, product(*choices))
    else:
        for at in 0, len(parts) - 1:
            found += ["".join([*parts[:at], other, *parts[at + 1 :]]) for other in choices[at]]
    return [each for each in dict.fromkeys(found) if each != word]
