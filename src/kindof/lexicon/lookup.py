"""From what a person typed to the senses that they may have meant."""

import re
from typing import NamedTuple

from kindof.core.errors import KindofError
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.spelling import fold, squeeze
from kindof.lexicon.taxonomy import Taxonomy

MAX_LENGTH = 200
_NAME = re.compile(r"(.+)\.([nvars])\.(\d{1,3})")
_KEY = re.compile(r"(.+)%(\d:\d\d:\d\d):?:?")
_IMAGENET = re.compile(r"n(\d{8})")
_OFFSET = re.compile(r"(?:([a-z][\w-]*)-(?=\d{8}-n))?(\d{4,8})(?:-?n|\.0)?")
_ASIDE = r"(?<=\w) ?[(,]"


class Match(NamedTuple):
    members: list[int]
    """The senses in play, those of the best-matching word first."""
    exact: bool = False
    """Whether the text was an id, and so names one sense."""
    head: str | None = None
    """For an unknown compound, the known part that stands in for it."""


class UnknownNounError(KindofError):
    pass


def find(taxonomy: Taxonomy, text: str, *, heads: bool = False) -> Match:
    """Look up a word or an id. With `heads`, an unknown compound is found through its head."""
    if len(text) > MAX_LENGTH:
        raise UnknownNounError(f"longer than {MAX_LENGTH} characters")
    word = taxonomy.fold(text)
    if taxonomy.words.find(word) is None and (member := find_id(taxonomy, word)) is not None:
        return Match([member], exact=True)
    if words := find_words(taxonomy, word):
        return Match(word_senses(taxonomy, words))
    if heads:
        for head in taxonomy.grammar.heads(without_aside(taxonomy, word)):
            senses = word_senses(taxonomy, find_words(taxonomy, head))
            if not taxonomy.is_english:  # Where heads come first, that of a name is often only a forename.
                senses = [member for member in senses if not taxonomy.proper[taxonomy.member_synset[member]]]
            if senses:
                return Match(senses, head=head)
    raise UnknownNounError(f"not a noun in {taxonomy.edition}" if word else "empty")


def without_aside(taxonomy: Taxonomy, word: str) -> str:
    """A folded text up to any comma or opening bracket."""
    return taxonomy.grammar.trim(re.split(_ASIDE, word)[0])


def word_senses(taxonomy: Taxonomy, words: list[int]) -> list[int]:
    by_synset: dict[int, int] = {}
    for word in words:
        for member in taxonomy.senses[word]:
            by_synset.setdefault(taxonomy.member_synset[member], member)
    return list(by_synset.values())


def find_words(taxonomy: Taxonomy, word: str) -> list[int]:
    """The words that a folded spelling may stand for, by the smallest change that finds any."""
    grammar = taxonomy.grammar
    bare = grammar.trim(word)
    for spelling in dict.fromkeys([word, word.strip("\"'()[]*,;:!?"), bare, grammar.without_article(bare)]):
        bases = taxonomy.bases(spelling)
        if (own := taxonomy.words.find(spelling)) is not None:
            return [own, *(base for base in bases if taxonomy.competes(base, own))]
        if bases:
            return sorted(bases, key=taxonomy.usage, reverse=True)
    for spelling in [*taxonomy.spellings(bare), *grammar.accented(bare)]:
        if alike := taxonomy.spelt_like(spelling):
            return sorted(alike, key=taxonomy.usage, reverse=True)
    return []


def answer_words(taxonomy: Taxonomy, text: str) -> set[int]:
    """Every word that a respondent's answer is a form of, whatever its case or number."""
    word, grammar = taxonomy.fold(text[:MAX_LENGTH]), taxonomy.grammar
    bare = grammar.without_article(grammar.trim(word))
    forms = [word, *taxonomy.spellings(bare), *grammar.possible_forms(bare)]
    found = {at for form in forms if (at := taxonomy.words.find(form)) is not None}
    return found | set(find_words(taxonomy, word)) | set(taxonomy.spelt_like(squeeze(bare)))


def find_id(taxonomy: Taxonomy, text: str) -> int | None:
    """The member that a synset name, sense key, offset or ImageNet id names; None if `text` is no id."""
    body, _, edition = taxonomy.fold(text).partition("@")
    body = body.strip("\"'()[],;").removeprefix("synset('")
    if not (
        found := _NAME.fullmatch(body) or _KEY.fullmatch(body) or _IMAGENET.fullmatch(body) or _OFFSET.fullmatch(body)
    ):
        return None
    if found.re is _OFFSET and found[1] and not taxonomy.edition.startswith(f"{found[1]}:"):
        edition = found[1]
    if edition and edition != fold(taxonomy.edition):
        raise UnknownNounError(f"an id from {edition}, but the wordnet in use is {taxonomy.edition}; see --wordnet")
    if found.re is _NAME:
        senses = _members_of(taxonomy, found[1]) if found[2] == "n" else []
        member = senses[int(found[3]) - 1] if 0 < int(found[3]) <= len(senses) else None
    elif found.re is _KEY:
        member = _by_key(taxonomy, found[1], f"{found[2]}::")
    elif found.re is _IMAGENET:
        member = _by_imagenet_id(taxonomy, found[1])
    else:
        member = _by_offset(taxonomy, found[2].zfill(8))
    if member is None:
        raise UnknownNounError(f"no noun in {taxonomy.edition} has this id; it may be from another edition")
    return member


def _members_of(taxonomy: Taxonomy, word: str) -> list[int]:
    at = taxonomy.words.find(word)
    return [] if at is None else taxonomy.senses[at]


def _by_key(taxonomy: Taxonomy, word: str, tail: str) -> int | None:
    return next((member for member in _members_of(taxonomy, word) if taxonomy.key_tails[member] == tail), None)


def _by_offset(taxonomy: Taxonomy, offset: str) -> int | None:
    synset = taxonomy.offsets.find(offset)
    return None if synset is None else taxonomy.first_member[synset]


def _by_imagenet_id(taxonomy: Taxonomy, offset: str) -> int | None:
    """These are WordNet 3.0's offsets in any edition, so they are carried over by sense key or interlingual id."""
    source = builtin_taxonomy()
    synset = source.offsets.find(offset)
    if synset is not None and not taxonomy.is_english:
        same = taxonomy.synsets_by_ili.get(source.ili(synset))
        return taxonomy.first_member[same[0]] if same else None
    for member in [] if synset is None else source.members(synset):
        if (found := _by_key(taxonomy, source.words[source.member_word[member]], source.key_tails[member])) is not None:
            return found
    return None


def stored_name(taxonomy: Taxonomy, name: str) -> str:
    """A synset's name as written to a file: with its edition, unless that is the built-in one."""
    return name if taxonomy.edition == builtin_taxonomy().edition else f"{name}@{taxonomy.edition}"


def suggest(taxonomy: Taxonomy, text: str, limit: int = 3) -> list[str]:
    """The nearest spellings, commoner words first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    word = taxonomy.grammar.trim(taxonomy.fold(text[:MAX_LENGTH]))
    edits = min(2, len(word) // 3 + 1)
    near = (
        process.extract(word, taxonomy.words.all, scorer=OSA.distance, score_cutoff=edits, limit=None) if word else []
    )
    near.sort(key=lambda hit: (hit[1] - word.startswith(hit[0]), -taxonomy.usage(hit[2]), hit[0]))
    return [spelling for spelling, _, _ in near[:limit]]
