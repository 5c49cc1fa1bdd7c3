"""The nouns of the Brown corpus, with compounds and inflections resolved."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

LONGEST = 5


def count_nouns(sentences: Iterable[Sequence[tuple[str, str]]], taxonomy: Taxonomy) -> Counter[str]:
    """Counts by WordNet word, from sentences of (token, Brown tag)."""
    return Counter(noun for sentence in sentences for noun in _nouns(sentence, taxonomy))


def _nouns(sentence: Sequence[tuple[str, str]], taxonomy: Taxonomy) -> Iterator[str]:
    """Left to right, the longest lemma that holds a token tagged as a noun."""
    tokens = [fold(token).removesuffix("'s").removesuffix("'") for token, _ in sentence]
    tags = [tag.upper().removeprefix("FW-") for _, tag in sentence]
    start = 0
    while start < len(tokens):
        for end in range(min(start + LONGEST, len(tokens)), start, -1):
            noun_tags = [tag for tag in tags[start:end] if tag.startswith(("NN", "NP", "NR"))]
            plural = any(tag[2:3] == "S" for tag in noun_tags)
            if noun_tags and (word := _lemma(" ".join(tokens[start:end]), plural, taxonomy)) is not None:
                yield taxonomy.words[word]
                break
        start = end


def _lemma(phrase: str, plural: bool, taxonomy: Taxonomy) -> int | None:
    for spelling in dict.fromkeys([phrase, phrase.replace("-", " ")]):
        own = taxonomy.words.find(spelling)
        bases = (
            [base for base in taxonomy.bases(spelling) if own is None or taxonomy.competes(base, own)] if plural else []
        )
        if bases or own is not None:
            return max(bases, key=taxonomy.usage, default=own)
    return None
