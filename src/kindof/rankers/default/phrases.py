"""Taking a phrase apart: what is no thing at all, and which of its words name the thing."""

import re
from typing import NamedTuple

from kindof.lexicon.spelling import fold

# Only in these spellings, since "nan", "none" and "null" in lower case are nouns, and "Na" is sodium.
PLACEHOLDERS = frozenset(["NA", "N.A.", "NaN", "NAN", "NaT", "<NA>", "NULL", "Null", "NONE", "None", "NIL"])
_NOT_THINGS = {
    "a placeholder": r"n/a|n\.a\.?|true|false|tbd|tba|tbc|undefined|inf|#[a-z/0-9_ ]+[!?]|#n/a|err:\d+",
    "only marks": r"\W+",
    "a number": r"\W*\d[\W\d]*(?:(?:[ek]|am|pm|st|nd|rd|th|usd|eur)[\W\d]*)?",
    "a date": r"\d{4}-\d\d-\d\dt[\d:.+z-]+|(?:\d{1,2}\w{0,2}[ -])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?[ -](?:\d{1,2}\w{0,2},? )?\d{2,4}",
    "an address": r"\S+@\S+\.[a-z]+|(?:[a-z]+://|www\.)\S+|(?:[a-z]:\\|~?/)\S+[/\\]\S+|p\.? ?o\.? box \d.*"
    r"|\d+[a-z]?,? (?:[\w.']+ ){1,3}(?:street|st|road|rd|avenue|ave|lane|ln|blvd|boulevard|dr)\b\.?(?:,.*| \S*\d.*)?"
    r"|\d+[a-z]?,? (?:[\w.']+ ){1,3}(?:drive|way|court|place|square|parkway|terrace|close),.*",
    "a code": r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-f]+|#[0-9a-f]{6}",
}
_UNITS = r"k?g|mg|gr?ams?|lbs?|pounds?|oz|ounces?|fl|[mcd]?l|lit(?:er|re)s?|gal(?:lons?)?|[mck]?m|in(?:ch(?:es)?)?|ft"
_UNITS += r"|[mgt]b|[kw]|v|x|ct|count|pk|packs?|pcs?|pieces?|cups?|tbsp|tsp|tablespoons?|teaspoons?|%|percent"
_QUANTITY = re.compile(rf"(?<![\w-])(?:x ?)?\d[\d.,/⁄]*(?:[ -]?(?:{_UNITS})\.?(?!\w))*(?!\w)|\bsize \w+")
# What follows one of these says more about the thing that came before it.
_BREAK = re.compile(
    r"[,;:(\[|]| [-/+] | (?:of|in|at|by|on|to|for|from|with|without|w/|made|that|which|who|near|under|over) "
)
_HINT = re.compile(r"(.*?\w.*?) ?[(\[]([^()\[\]]*)[)\]]")
_WORD = re.compile(r"\w+(?:['&.-]\w+)*")


def why_no_thing(text: str) -> str | None:
    """What a text is, such as 'a number', if its shape shows that it names nothing."""
    if text.strip() in PLACEHOLDERS:
        return "a placeholder"
    folded = fold(text)
    for what, pattern in _NOT_THINGS.items():
        if re.fullmatch(pattern, folded):
            return what
    if _QUANTITY.fullmatch(folded):
        return "an amount"
    return None


def split_hint(folded: str) -> tuple[str, str]:
    """'mouse (computer)' as 'mouse' and 'computer'. Without brackets at the end, the hint is empty."""
    found = _HINT.fullmatch(folded)
    return (found[1], found[2].strip()) if found else (folded, "")


class Phrase(NamedTuple):
    clauses: list[list[str]]
    """Its words, less any amounts, cut at each mark or preposition. The first clause usually names the thing."""
    hint: str


def parse(folded: str) -> Phrase:
    clauses = (_WORD.findall(clause) for clause in _BREAK.split(_QUANTITY.sub(" ", folded)))
    return Phrase([words for words in clauses if words], split_hint(folded)[1])
