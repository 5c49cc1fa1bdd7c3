"""The `definitions` gold: the ancestor that a synset's own gloss names first."""

import re
from collections.abc import Iterable

import pandas as pd

from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy

ABOUT = (
    "Not people's answers: each is the ancestor that WordNet's gloss names as the genus, extracted by rule. "
    "The lexicographers who wrote the glosses also drew the links, so this gold flatters SD."
)
LONGEST = 4
# In "any of a group of compounds" the genus comes later.
_EMPTY = frozenset(["kind", "type", "sort", "variety", "form", "group", "class", "member", "species", "piece", "one"])


class Mentions:
    """Finds the nouns that a text mentions, in the singular or the plural."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._spellings: dict[str, list[str]] = {}

    def __call__(self, text: str) -> dict[int, tuple[int, int]]:
        """Each word id's first mention, as (position, -length), so that the earliest and longest sorts first."""
        tokens = re.findall(r"[\w'-]+|[;,]", fold(re.sub(r"\([^)]*\)", " ", text)))
        known, found = self._taxonomy.words.positions, {}  # type: ignore[var-annotated]
        for end, token in enumerate(tokens):
            if token not in self._spellings:
                self._spellings[token] = self._taxonomy.spellings(token)
            for start in range(end, max(end - LONGEST, -1), -1):
                for last in self._spellings[token]:
                    if (word := known.get(" ".join([*tokens[start:end], last]))) is not None:
                        empty = start == end and last in _EMPTY and tokens[end + 1 : end + 2] == ["of"]
                        found.setdefault(word, (start + 100 * empty, start - end - 1))
        return found


def genus(taxonomy: Taxonomy, member: int, mentions: Mentions) -> int | None:
    """The member, among the candidates' lemmas, that the gloss mentions first."""
    synset, word = taxonomy.member_synset[member], taxonomy.member_word[member]
    mentioned = mentions(taxonomy.glosses[synset])
    labels, named = {word}, []
    for ancestor in taxonomy.ancestors[synset]:
        lemmas = taxonomy.members(ancestor)
        if taxonomy.member_word[lemmas[0]] not in labels:
            labels.add(taxonomy.member_word[lemmas[0]])
            named += [at for at in lemmas if taxonomy.member_word[at] in mentioned and taxonomy.member_word[at] != word]
    return min(named, key=lambda at: mentioned[taxonomy.member_word[at]], default=None)


def definitions(taxonomy: Taxonomy, members: Iterable[int]) -> pd.DataFrame:
    """A gold table. A noun whose gloss names no ancestor has an empty answer, and so is listed as not scored."""
    mentions = Mentions(taxonomy)
    rows = []
    for member in members:
        found = genus(taxonomy, member, mentions)
        answer = "" if found is None else taxonomy.lemmas[found]
        rows.append((taxonomy.lemmas[member], answer, taxonomy.names[taxonomy.member_synset[member]]))
    return pd.DataFrame(rows, columns=["word", "answer", "sense"])
