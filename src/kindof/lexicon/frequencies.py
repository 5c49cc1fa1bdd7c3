"""How often words are used, from wordfreq. It is read only when a wordnet is compiled."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import wordfreq

from kindof.lexicon.language import fold_of

BILLION = 1e9
PHRASE_DISCOUNT = 0.03
"""wordfreq lists single words. A phrase is taken to have this share of the uses of its rarest word."""
_WORDFREQ_CODES = {"hr": "sh", "sr": "sh", "bs": "sh", "no": "nb", "tl": "fil"}


def word_frequencies(words: Iterable[str], language: str, plurals: Callable[[str], Iterable[str]]) -> dict[str, float]:
    """Each folded word's uses in a billion words, with those of its `plurals`. Empty if wordfreq lacks the language."""
    code, fold = _WORDFREQ_CODES.get(language, language), fold_of(language)
    if code not in wordfreq.available_languages():  # Asked for such a language, wordfreq would give a neighbour's.
        return {}
    listed: dict[str, float] = defaultdict(float)
    for spelling, share in wordfreq.get_frequency_dict(code).items():
        listed[fold(spelling)] += share * BILLION

    def uses(word: str) -> float:
        parts = word.casefold().replace("-", " ").replace("'", " ").split() or [word]
        if word in listed or len(parts) == 1:
            return listed.get(word) or listed.get(parts[0], 0)
        return PHRASE_DISCOUNT * min(listed.get(part, 0) for part in parts)

    return {word: uses(word) + sum(map(uses, plurals(word))) for word in words}
