"""The rule that chose the lexicon's words. It reads word frequencies and dictionaries, and no set of human answers."""

import gzip
import re
from pathlib import Path

import pandas as pd
from wordfreq import get_frequency_dict, word_frequency

from kindof.counts.resources import Resources
from kindof.lexicon.lookup import find_words
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

SIZES = {
    "nouns": 24_000,
    "rarer-nouns": 3000,
    "compounds": 3000,
    "plurals": 1500,
    "outside": 6000,
    "rarer-outside": 24_000,
    "rarest-outside": 24_000,
}
"""Every headword of the dictionary is taken."""
# wordfreq rates a phrase by its words alone, so each further word is taken to make it this many times as rare.
PHRASE_RARITY = 1000
_INFLECTIONS = (("(s|es|ed|ing|er|est)$", ""), ("s$", ""), ("(ed|ing|er|est)$", "e"), ("ies$", "y"))


def word_lists(taxonomy: Taxonomy, wordnet: Path, dictionary: Path) -> dict[str, list[str]]:
    """Each list, commonest first. `wordnet` is Princeton's folder, and `dictionary` FreeDict's English-Finnish one."""
    nouns, outside = _nouns(taxonomy), _outside(taxonomy, wordnet)
    lists = {
        "nouns": nouns,
        "rarer-nouns": nouns[SIZES["nouns"] :],
        "compounds": _compounds(taxonomy),
        "plurals": _plurals(taxonomy),
        "outside": outside,
        "rarer-outside": outside[SIZES["outside"] :],
        "rarest-outside": outside[SIZES["outside"] + SIZES["rarer-outside"] :],
        "dictionary": _headwords(taxonomy, dictionary),
    }
    return {name: words[: SIZES.get(name)] for name, words in lists.items()}


def _by_frequency() -> list[str]:
    listed = get_frequency_dict("en")
    return sorted(listed, key=lambda word: -listed[word])


def _spelling(taxonomy: Taxonomy, word: int) -> str:
    """In lower case, unless the word is only ever a name."""
    lemmas = [taxonomy.lemmas[member] for member in taxonomy.senses[word]]
    return next(filter(str.islower, lemmas), lemmas[0])


def _nouns(taxonomy: Taxonomy) -> list[str]:
    """WordNet's one-word nouns, by wordfreq."""
    listed = get_frequency_dict("en")
    words = [word for word in taxonomy.words if word in listed and re.fullmatch("[a-z]{2,}", word)]
    return [_spelling(taxonomy, taxonomy.words.positions[word]) for word in sorted(words, key=lambda w: -listed[w])]


def _compounds(taxonomy: Taxonomy) -> list[str]:
    """WordNet's compounds, by the built-in counts."""
    counts = Resources(taxonomy).frequency(pd.Series(range(len(taxonomy.words))))
    words = [at for at, word in enumerate(taxonomy.words) if re.fullmatch("[a-z']+([ -][a-z']+)+", word)]
    return [_spelling(taxonomy, at) for at in sorted(words, key=lambda at: -counts[at])]


def _plurals(taxonomy: Taxonomy) -> list[str]:
    """Plurals that may mean something of their own: the commonest, then those as common as their singulars."""
    listed, half = get_frequency_dict("en"), SIZES["plurals"] // 2
    words = [word for word in _by_frequency() if re.fullmatch("[a-z]{4,}", word) and taxonomy.words.find(word) is None]
    plurals = [word for word in words if taxonomy.bases(word)]

    def singular_rate(plural: str) -> float:
        return max(listed.get(taxonomy.words[base], 0) for base in taxonomy.bases(plural))

    return plurals[:half] + [plural for plural in plurals[half:] if listed[plural] >= singular_rate(plural)]


def _outside(taxonomy: Taxonomy, wordnet: Path) -> list[str]:
    """wordfreq's words that are no form of any word in WordNet, commonest first: mostly names and newer nouns."""
    files = [wordnet / name for part in ("verb", "adj", "adv") for name in (f"index.{part}", f"{part}.exc")]
    others = {line.partition(" ")[0] for file in files for line in file.read_text().splitlines()} - {""}

    def is_new(word: str) -> bool:
        stems = [word, *(re.sub(ending, base, word) for ending, base in _INFLECTIONS)]
        return bool(re.fullmatch("[a-z]{3,}", word)) and others.isdisjoint(stems) and not find_words(taxonomy, word)

    return list(filter(is_new, _by_frequency()))


def _headwords(taxonomy: Taxonomy, dictionary: Path) -> list[str]:
    """The dictionary's nouns and names that WordNet lacks."""
    found: dict[str, str] = {}
    text = gzip.decompress(dictionary.read_bytes()).decode()
    for word in re.findall(r"^([^/<\n]+?) (?:/.*/ )?<(?:n|pn)>$", text, re.MULTILINE):
        if re.fullmatch("[A-Za-z][A-Za-z' -]{2,}", word) and not find_words(taxonomy, fold(word)):
            found.setdefault(fold(word), word)

    def rate(word: str) -> float:
        return float(word_frequency(word, "en") / PHRASE_RARITY ** len(re.findall("[ -]", word)))

    return sorted(found.values(), key=lambda word: -rate(word))
