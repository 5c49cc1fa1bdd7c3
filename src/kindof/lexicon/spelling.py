"""How English nouns are written: case, accents, punctuation and plurals. `language` chooses among such rules."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping

# (plural ending, singular ending): the detachment rules of WordNet's morphy, and -ves.
ENDINGS = (
    ("s", ""),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("oes", "o"),
    ("ies", "y"),
    ("men", "man"),
    ("ves", "f"),
)
QUOTES = {"’": "'", "‘": "'", "_": " ", "‐": "-", "–": "-", "—": "-"}
_PLAIN_QUOTES = str.maketrans(QUOTES)
_PLURAL_ENDINGS = tuple(plural for plural, _ in ENDINGS)
_SPECIAL_SINGULARS = tuple(single for _, single in ENDINGS if single)
JOINS = re.compile("([ -])")
_LINKS = frozenset(["of", "in", "at", "by", "on", "to", "for", "de", "du"])


def fold(text: str) -> str:
    """Lower case, no accents, single spaces: the form in which words are indexed."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_PLAIN_QUOTES)
        text = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return " ".join(text.casefold().replace("_", " ").split())


def trim(word: str) -> str:
    """Without the punctuation around it, or a possessive ending."""
    return re.sub(r"^\W+|'s\W*$|(?<=\w)\W+$", "", word)


def squeeze(word: str) -> str:
    """Without the marks on which spellings of one compound differ: hot dog, hot-dog, hotdog."""
    return re.sub(r"[-.' ]", "", word)


def head(word: str) -> str:
    """The word that a compound is built on: 'latte' in 'oat latte', 'cup' in 'cup of tea'."""
    return head_phrase(word)[-1]


def head_phrase(word: str) -> list[str]:
    """A compound's words, up to any preposition."""
    parts = word.replace("-", " ").split() or [word]
    return parts[: next((i for i, part in enumerate(parts) if i and part in _LINKS), len(parts))]


def singulars(word: str, irregular: Callable[[str], list[str]]) -> Iterator[str]:
    """Every spelling of which `word` could be the plural. One word of a compound changes, and only once."""
    yield from irregular(word)
    parts = JOINS.split(word)
    for at in range(len(parts) - 1, -1, -2):
        part = parts[at]
        for base in irregular(part) + regular_singulars(part):
            if len(base) > 1:
                yield "".join([*parts[:at], base, *parts[at + 1 :]])


def regular_singulars(part: str) -> list[str]:
    if not part.endswith(_PLURAL_ENDINGS) or part.endswith("ss"):
        return []
    return [part.removesuffix(plural) + single for plural, single in ENDINGS if part.endswith(plural)]


def plurals(word: str, irregular: Callable[[str], list[str]]) -> Iterator[str]:
    """Spellings that `singulars` takes back to `word`."""
    yield from irregular(word)
    parts = JOINS.split(word)
    for at in range(0, len(parts), 2):
        for form in _plurals_of_part(parts[at], irregular(parts[at])):
            yield "".join([*parts[:at], form, *parts[at + 1 :]])


def written_plurals(word: str, irregular: Mapping[str, list[str]]) -> list[str]:
    """The `plurals` that people write: of a compound's last word or its head, as in 'cups of tea'.

    `irregular` gives the irregular plurals of each singular.
    """
    listed = irregular.get(word, [])
    if len(word) <= 2:
        return listed
    if " " not in word and "-" not in word:
        return _plurals_of_part(word, listed)
    parts, forms = JOINS.split(word), list(listed)
    for at in {len(parts) - 1, 2 * (len(head_phrase(word)) - 1)}:
        before, after = "".join(parts[:at]), "".join(parts[at + 1 :])
        forms += [before + form + after for form in _plurals_of_part(parts[at], irregular.get(parts[at], []))]
    return forms


def _plurals_of_part(part: str, irregular: list[str]) -> list[str]:
    """The plurals of one word of a compound, given its irregular ones."""
    if len(part) <= 1:
        return []
    if not part.endswith(_SPECIAL_SINGULARS):
        return [*irregular, part + "s"]
    regular = [part.removesuffix(single) + plural for plural, single in ENDINGS if part.endswith(single)]
    return irregular + [form for form in regular if not form.endswith("ss")]
