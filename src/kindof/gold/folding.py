"""The form in which the open protocol compares two answers."""

import re

from kindof.lexicon.spelling import fold, trim
from kindof.lexicon.taxonomy import Taxonomy

_ARTICLE = r"(?:an?|the) "
_LEAD_IN = re.compile(rf"^(?:(?:it's|it is|is) )?(?:{_ARTICLE})?(?:(?:kind|type|sort)s? of (?:{_ARTICLE})?)?")
SHORTEST_SINGULAR = 3
"""Below this length a word only looks like a singular: "gas" is not the plural of "Ga"."""
LONGEST_ENDING = 12


def fold_answer(text: str, taxonomy: Taxonomy) -> str:
    """An answer without its case, number, hyphens, article or lead-in: "A kind of Hand-Tools." is "hand tool".

    Two answers match if they fold to the same text, so synonyms do not. `taxonomy` says what is a plural of what.
    The result is for comparing, and not for showing: "news" comes back as "new".
    Only English has its lead-ins removed.
    """
    if not taxonomy.is_english:
        grammar = taxonomy.grammar
        words = grammar.without_article(grammar.trim(taxonomy.fold(text))).replace("-", " ").split()
        return " ".join(_uninflected(word, taxonomy) for word in words)
    phrase = without_lead_in(fold(trim(fold(text)).replace("-", " ")))
    return " ".join(_singular(word, taxonomy) for word in phrase.split())


def without_lead_in(phrase: str) -> str:
    """A phrase in lower case, less any "a", "the" or "is a kind of" before it."""
    return _LEAD_IN.sub("", phrase)


def _uninflected(word: str, taxonomy: Taxonomy) -> str:
    """The word that this is a form of, in a language other than English; or else the word itself."""
    return next(iter(taxonomy.grammar.listed_bases(word)), word)


def _singular(word: str, taxonomy: Taxonomy) -> str:
    """The noun that `word` is the plural of, or else the word itself."""
    bases = [base for base in taxonomy.bases(word) if len(taxonomy.words[base]) >= SHORTEST_SINGULAR]
    if bases:
        word = taxonomy.words[max(bases, key=taxonomy.usage)]
    elif taxonomy.words.find(word) is None:
        # Of "smartwatche" and "smartwatch", the one that ends in the longer noun.
        guesses = [each for each in taxonomy.spellings(word)[1:] if len(each) >= SHORTEST_SINGULAR]
        word = max(guesses, key=lambda guess: _known_ending(guess, taxonomy), default=word)
    # Data sets that were lemmatised by rule have "remain" for "remains", though only the plural is a noun.
    return word.removesuffix("s") if len(word) > SHORTEST_SINGULAR and not word.endswith("ss") else word


def _known_ending(word: str, taxonomy: Taxonomy) -> int:
    """The length of the longest noun that `word` ends in."""
    endings = (word[start:] for start in range(max(len(word) - LONGEST_ENDING, 0), len(word)))
    return next((len(ending) for ending in endings if taxonomy.words.find(ending) is not None), 0)
