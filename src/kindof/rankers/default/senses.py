"""From a query to the sense that it most likely has."""

from typing import NamedTuple

from kindof.lexicon.lookup import Match, UnknownNounError, find, find_id
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Candidate, Query, Ranking, Sense
from kindof.rankers.default.table import AnswerTable


class Interpretation(NamedTuple):
    """A query, understood."""

    match: Match
    priors: list[float]
    """The probability of each of the match's senses."""
    member: int
    """The sense taken."""
    rows: list[tuple[int, float]]
    """That sense's rows of the answer table, with their probabilities, best first."""


def interpret(table: AnswerTable, query: Query) -> Interpretation:
    """Raises `UnknownNounError` for a text that is no noun, or has nothing above it."""
    taxonomy = table.taxonomy
    match = _given(taxonomy, query.text, query.sense) if query.sense else find(taxonomy, query.text, heads=True)
    priors = table.priors(match.members)
    if query.context and len(priors) > 1:
        from kindof.rankers.default.context import steer

        priors = steer(taxonomy, match.members, priors, query.context)
    member, rows = table.choose(match.members, priors)
    if not rows:
        raise UnknownNounError(f"nothing lies above {taxonomy.names[taxonomy.member_synset[member]]}")
    return Interpretation(match, priors, member, rows)


def _given(taxonomy: Taxonomy, text: str, sense: str) -> Match:
    """The text in the sense that an id names. If the text is not one of its lemmas, the id alone decides."""
    named = find_id(taxonomy, fold(sense))
    if named is None:
        raise UnknownNounError("unknown sense: not a synset name, an offset or a sense key")
    synset = taxonomy.member_synset[named]
    own = [member for member in senses_of(taxonomy, text) if taxonomy.member_synset[member] == synset]
    return Match(own or [named], exact=True)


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
    senses = tuple(Sense(taxonomy.names[synset], taxonomy.glosses[synset], round(p, 3)) for synset, p in order)
    return Ranking(candidates, taxonomy.names[taxonomy.member_synset[meant.member]], senses, meant.match.head, note)
