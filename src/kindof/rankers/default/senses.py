"""From a query to the sense that it most likely has."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from kindof.core.errors import KindofError
from kindof.lexicon.editions import builtin_taxonomy, shown_gloss
from kindof.lexicon.lookup import MAX_LENGTH, Match, UnknownNounError, find, find_id
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import GUESSED, KNOWN, Candidate, Query, Ranking, Sense
from kindof.rankers.default.phrases import why_no_thing
from kindof.rankers.default.table import AnswerTable

if TYPE_CHECKING:
    from kindof.rankers.default.context import Steering

DESCRIBING_NAMES = 4
# Too short to be an offset by its look. In a column of ids, `label` gives it its leading zeros back.
_SHORT_NUMBER = re.compile(r"\d{1,6}(\.0)?")


class Interpretation(NamedTuple):
    """A query, understood."""

    match: Match
    priors: list[float]
    """The probability of each of the match's senses."""
    member: int
    """The sense taken."""
    rows: list[tuple[int, float]]
    """That sense's rows of the answer table, with their probabilities, best first."""


def interpret(table: AnswerTable, query: Query, *, heads: bool = True) -> Interpretation:
    """With `heads`, an unknown compound is taken as its head.

    Raises `UnknownNounError` for a text that is no noun, or has nothing above it.
    """
    taxonomy = table.taxonomy
    if query.context and not taxonomy.is_english:
        raise KindofError(f"a context can be read only in English, and {taxonomy.edition} is not; leave it out")
    member = given_member(taxonomy, query.text, query.sense) if query.sense else member_by_id(taxonomy, query.text)
    if member is None:
        if not _is_word_of_another_language(taxonomy, query.text):
            require_thing(query.text, any_script=True)
        match = find(taxonomy, query.text, heads=heads)
    else:
        match = Match([member], exact=True)
    priors = table.priors(match.members)
    if query.context and len(priors) > 1:
        from kindof.rankers.default.context import Doubt

        priors = _steering(table)(Doubt(match.head or query.text, match.members, priors, query.context))
    member, rows = table.choose(match.members, priors)
    if not rows:
        raise UnknownNounError(f"nothing lies above {taxonomy.names[taxonomy.member_synset[member]]}")
    return Interpretation(match, priors, member, rows)


def _is_word_of_another_language(taxonomy: Taxonomy, text: str) -> bool:
    """Whether a text is, letter for letter, a lemma that English rules must not take for a placeholder: German Null."""
    if taxonomy.is_english or not text.isalpha():
        return False
    return any(taxonomy.lemmas[member] == text for member in senses_of(taxonomy, text))


@lru_cache(maxsize=8)
def _steering(table: AnswerTable) -> "Steering":
    from kindof.rankers.default.context import Steering, shipped_space

    taxonomy = table.taxonomy

    def describe(member: int) -> str:
        rows = table.choose([member], [1.0])[1]
        return description(
            taxonomy, taxonomy.member_synset[member], [taxonomy.lemmas[table.say(row)] for row, _ in rows]
        )

    return Steering(shipped_space(), describe, builtin=taxonomy.store.digest == builtin_taxonomy().store.digest)


def description(taxonomy: Taxonomy, synset: int, names: list[str], word: str = "") -> str:
    """What a context is compared with: a meaning's best names, its own and its parents' lemmas, gloss and examples.

    A meaning that WordNet lacks gives its own `word`, and the synset of its first name.
    """
    synsets = [synset, *taxonomy.parents[synset]]
    lemmas = [taxonomy.lemmas[member] for each in synsets for member in taxonomy.members(each)]
    return ", ".join([word, *names[:DESCRIBING_NAMES], *lemmas, taxonomy.glosses[synset], taxonomy.examples[synset]])


def member_by_id(taxonomy: Taxonomy, text: str) -> int | None:
    """The member that a synset name, a sense key or an offset names; None if the text is no id."""
    if len(text) > MAX_LENGTH:
        raise UnknownNounError(f"longer than {MAX_LENGTH} characters")
    folded = taxonomy.fold(text)
    return None if _SHORT_NUMBER.fullmatch(folded) else find_id(taxonomy, folded)


def require_thing(text: str, *, any_script: bool = False) -> None:
    """Raises `UnknownNounError` if the shape of a text shows that it names nothing."""
    if not text.strip():
        raise UnknownNounError("empty")
    if what := why_no_thing(text):
        raise UnknownNounError(f"{what}, and not a thing")
    if not any_script and not re.search("[a-z]", fold(text)):
        raise UnknownNounError("not English; for another language see --wordnet")


def given_member(taxonomy: Taxonomy, text: str, sense: str) -> int:
    """The text in the sense that an id names. If the text is not one of its lemmas, the id alone decides."""
    named = find_id(taxonomy, sense)
    if named is None:
        raise UnknownNounError("unknown sense: not a synset name, an offset or a sense key")
    synset = taxonomy.member_synset[named]
    return next((member for member in senses_of(taxonomy, text) if taxonomy.member_synset[member] == synset), named)


def senses_of(taxonomy: Taxonomy, text: str) -> list[int]:
    """The members that a text may be, those of its own word first; none if it is not a noun."""
    try:
        return find(taxonomy, text).members
    except UnknownNounError:
        return []


def as_ranking(
    taxonomy: Taxonomy, meant: Interpretation, candidates: tuple[Candidate, ...], note: str | None = None
) -> Ranking:
    """The candidates, with the sense that they are for and the others that were in play."""
    synsets = [taxonomy.member_synset[member] for member in meant.match.members]
    order = sorted(zip(synsets, meant.priors, strict=True), key=lambda each: -each[1])
    senses = tuple(Sense(taxonomy.names[synset], shown_gloss(taxonomy, synset), round(p, 3)) for synset, p in order)
    sense, head = taxonomy.names[taxonomy.member_synset[meant.member]], meant.match.head
    return Ranking(candidates, sense, senses, head, note, source=GUESSED if head else KNOWN)
