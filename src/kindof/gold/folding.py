"""The form in which the open protocol compares two answers."""

import re

from kindof.lexicon.spelling import fold, trim
from kindof.lexicon.taxonomy import Taxonomy

_ARTICLE = r"(?:an?|the) "
_LEAD_IN = re.compile(rf"^(?:(?:it's|it is|is) )?(?:{_ARTICLE})?(?:(?:kind|type|sort)s? of (?:{_ARTICLE})?)?")
SHORTEST_SINGULAR = 3
"""Below this length a word only looks like a singular: "gas" is not the plural of "Ga"."""


def fold_answer(text: str, taxonomy: Taxonomy) -> str:
    """An answer without its case, number, hyphens, article or lead-in: "A kind of Hand-Tools." is "hand tool".

    Two answers match if they fold to the same text, so synonyms do not. `taxonomy` says what is a plural of what.
    The result is for comparing, and not for showing: "clothes" may come back as it is, but "glasses" as "glass".
    """
    phrase = without_lead_in(fold(trim(fold(text)).replace("-", " ")))
    return " ".join(_singular(word, taxonomy) for word in phrase.split())


def without_lead_in(phrase: str) -> str:
    """A phrase in lower case, less any "a", "the" or "is a kind of" before it."""
    return _LEAD_IN.sub("", phrase)


def _singular(word: str, taxonomy: Taxonomy) -> str:
    """The commonest noun that `word` is the plural of, or else the word itself."""
    bases = [base for base in taxonomy.bases(word) if len(taxonomy.words[base]) >= SHORTEST_SINGULAR]
    if bases:
        return taxonomy.words[max(bases, key=taxonomy.usage)]
    if taxonomy.words.find(word) is not None:
        return word
    # The wordnet lacks it, as it does "smartphones", so the first spelling rule that applies decides.
    guesses = [each for each in taxonomy.spellings(word)[1:] if len(each) >= SHORTEST_SINGULAR]
    return guesses[0] if guesses else word
