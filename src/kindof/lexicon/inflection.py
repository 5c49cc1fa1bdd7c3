"""A language's inflected forms, from simplemma's dictionaries. They are read only when a wordnet is compiled."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from rapidfuzz.distance import Prefix
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from kindof.lexicon.language import fold_keeping_marks

REGULAR_SHARE = 0.05
"""A change of ending is regular if this share of the nouns in the dictionary undergo it."""
_SIMPLEMMA_CODES = {"hr": "hbs", "sr": "hbs", "bs": "hbs", "no": "nb", "fil": "tl"}
_ACCENTS = re.compile("[\u0300-\u036f]")  # Those of the Latin, Greek and Cyrillic alphabets.


def load_dictionary(language: str) -> dict[str, str]:
    """Each folded form's lemma. It is empty for a language that simplemma lacks."""
    try:
        entries = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(_SIMPLEMMA_CODES.get(language, language))
    except ValueError:
        return {}
    dictionary: dict[str, str] = {}
    for form, lemma in entries.items():
        folded = fold_keeping_marks(form)
        if form == folded or folded not in dictionary:  # A name gives way to the common word that is spelt like it.
            dictionary[folded] = fold_keeping_marks(lemma)
    return dictionary


class Inflections:
    """The forms that a dictionary has for some nouns, and for the words in those that are compounds.

    The dictionary gives each form one lemma and no part of speech. So French été is listed under être, and avions
    under avoir and not avion. The endings that are regular among nouns put such cases right.
    """

    def __init__(self, nouns: Collection[str], dictionary: Mapping[str, str]) -> None:
        self._nouns, self._dictionary = nouns, dictionary
        words = {*nouns, *(part for noun in nouns for part in re.split("[ -]", noun))}
        listed = [(lemma, form) for form, lemma in dictionary.items() if lemma in words and form != lemma]
        self._endings = _regular_endings((lemma, form) for lemma, form in listed if lemma in nouns)
        self.bases = {form: [lemma] for lemma, form in listed if form not in nouns}
        """For each inflected form, what it is a form of. One that it is a regular form of comes first."""
        for word in sorted(words):
            for form in self.regular_forms(word):
                self.bases[form] = [word, *(base for base in self.bases.get(form, []) if base != word)]

    def regular_forms(self, word: str) -> list[str]:
        """A word's forms that have an ending which is regular among nouns."""
        lemma, found = self._dictionary.get(word), []
        for old, new in self._endings if lemma else []:
            form = word.removesuffix(old) + new
            if not word.endswith(old) or form == lemma or self._dictionary.get(form, form) == form:
                continue
            is_hidden_by_another_lemma = not old and form not in self._nouns
            if self._dictionary[form] in (word, lemma) or is_hidden_by_another_lemma:
                found.append(form)
        return found


def _regular_endings(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The common changes from a lemma's ending to a form's, such as ("", "s") and ("o", "i")."""
    changes: Counter[tuple[str, str]] = Counter()
    lemmas = set()
    for lemma, form in pairs:
        stem = Prefix.similarity(lemma, form)
        changes[lemma[stem:], form[stem:]] += 1
        lemmas.add(lemma)
    return [change for change, count in changes.items() if count >= REGULAR_SHARE * len(lemmas)]


def accented_spellings(spellings: Iterable[str], dictionary: Mapping[str, str]) -> dict[str, list[str]]:
    """The spellings that a text without accents may stand for: chêne for chene.

    A text that is a word itself, as ano is, stands for nothing else. Without a dictionary, any text might be one.
    """
    found = defaultdict(list)
    for spelling in sorted(spellings) if dictionary else []:
        bare = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", spelling)))
        if bare != spelling and bare not in dictionary:
            found[bare].append(spelling)
    return found
