"""Joining a table of answers to the candidates, by the scoring protocol of docs/protocol.md."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from kindof.candidates.pairs import make_pairs
from kindof.core.arrays import Bools, Floats, Ints, expand, group_max
from kindof.core.errors import KindofError
from kindof.gold.folding import without_lead_in
from kindof.lexicon.lookup import UnknownNounError, answer_words, find, find_id
from kindof.lexicon.spelling import fold, trim
from kindof.lexicon.taxonomy import Taxonomy

_HINT = re.compile(r"(?<=\S)[ _]?\([^()]*\)\s*$")


def bare_word(word: str) -> str:
    """A gold's word without any hint at its sense: "bat (animal)" is "bat"."""
    return _HINT.sub("", word)


def word_hash(word: str) -> int:
    plain = " ".join(bare_word(word).lower().replace("_", " ").split())
    return int(hashlib.sha256(plain.encode()).hexdigest(), 16)


def is_test_word(word: str) -> bool:
    """A third of all words, on which the shipped ranker is never fitted or tuned."""
    return word_hash(word) % 3 == 0


@dataclass(frozen=True)
class Gold:
    nouns: pd.DataFrame
    """A row for each noun that can be scored, indexed by its number: `word` as the gold has it, and `member`."""
    pairs: pd.DataFrame
    """The pairs of every sense of those nouns' words. Here `noun` numbers the senses."""
    votes: pd.DataFrame
    """Row for row with `pairs`: the `item` of `nouns`, its `votes`, and whether the row's sense is the `chosen` one."""
    ballots: pd.DataFrame
    """The answers, in order, with their `item` and the `row` of `pairs` that they count for, or -1."""
    skipped: pd.DataFrame
    """The answers that count for nothing: `line`, `word`, `answer`, `votes` and `reason`."""

    @cached_property
    def chosen(self) -> Bools:
        return self.votes["chosen"].to_numpy()

    @cached_property
    def winners(self) -> Bools:
        votes = self.votes["votes"].to_numpy()
        return (votes == group_max(votes, self.pairs["noun"].to_numpy())) & (votes > 0)

    @cached_property
    def words(self) -> Ints:
        """Row for row with `pairs`: the id of its noun's own word, for keeping a word within one fold."""
        return self.pairs["word_id"].groupby(self.votes["item"]).transform("first").to_numpy()

    def rows(self, values: pd.Series) -> Floats:
        """A value for each noun, repeated over its rows of `pairs`."""
        return values.reindex(self.votes["item"]).to_numpy()


def resolve(answers: pd.DataFrame, taxonomy: Taxonomy, min_votes: float = 0) -> Gold:
    """`answers` is a table from `kindof.gold.table.clean`. A noun needs a winner with at least `min_votes`."""
    ballots = answers.reset_index(drop=True)
    nouns, senses, item = _nouns(ballots, taxonomy)
    ballots = ballots.assign(item=item, ballot=np.arange(len(ballots)))
    pairs = make_pairs(taxonomy, senses["member"].to_numpy())
    sense_of_row = pairs["noun"].to_numpy()
    row_item = senses["item"].to_numpy()[sense_of_row]

    hits = _hits(ballots, pairs, row_item, taxonomy)
    votes = np.bincount(hits["row"], hits["votes"], minlength=len(pairs)).astype(float)
    senses["votes"] = np.bincount(sense_of_row, votes, minlength=len(senses))
    senses["top"] = pd.Series(votes).groupby(sense_of_row).max().reindex(senses.index, fill_value=0)
    senses["size"] = np.bincount(sense_of_row, minlength=len(senses))
    senses["winners"] = np.bincount(sense_of_row, votes == senses["top"].to_numpy()[sense_of_row], len(senses))
    chosen = senses.sort_values(["given", "votes"], ascending=False, kind="stable").drop_duplicates("item")
    chosen = chosen.reset_index(names="sense").set_index("item").sort_index()
    nouns.loc[chosen.index, "reason"] = np.select(
        [chosen["top"] == 0, chosen["top"] < min_votes, chosen["winners"] == chosen["size"]],
        ["answer is not an ancestor", f"no candidate has {min_votes:g} votes", "every candidate is a winner"],
        "",
    )

    is_chosen = np.isin(sense_of_row, chosen["sense"])
    keep = (nouns["reason"] == "").to_numpy()[row_item]
    counted = hits[(is_chosen & keep)[hits["row"]]]
    row = np.full(len(ballots), -1)
    row[counted["ballot"]] = (np.cumsum(keep) - 1)[counted["row"]]
    reason = nouns["reason"].to_numpy()[item]
    reason = np.where((reason == "") & ballots["ballot"].isin(hits["ballot"]), "ancestor of another sense", reason)
    reason = np.where(reason == "", "answer is not an ancestor", reason)
    reason = np.where(ballots["answer"] == "", "no answer", reason)
    scored = nouns[nouns["reason"] == ""]
    return Gold(
        nouns=scored[["word"]].join(chosen["member"]),
        pairs=pairs[keep].reset_index(drop=True),
        votes=pd.DataFrame({"item": row_item, "votes": votes, "chosen": is_chosen})[keep].reset_index(drop=True),
        ballots=ballots.assign(row=row)[np.isin(item, scored.index)],
        skipped=ballots.assign(reason=reason)[row < 0][["line", "word", "answer", "votes", "reason"]],
    )


def _nouns(ballots: pd.DataFrame, taxonomy: Taxonomy) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    """The distinct nouns, each one's senses, and each ballot's noun. Two spellings of a noun are one noun."""
    spelling, spellings = pd.MultiIndex.from_frame(ballots[["word", "sense"]]).factorize()
    items: dict[object, int] = {}
    nouns: list[tuple[str, str]] = []
    senses, item_of_spelling = [], []
    for word, sense in spellings:
        hint = _HINT.search(word)
        try:
            members, given = _senses(taxonomy, bare_word(word), sense)
            key: object = (tuple(members), given, fold(hint[0]) if hint else "")
            reason = ""
        except UnknownNounError as error:
            members, given, key, reason = [], None, (word, sense), str(error)
        if key not in items:
            items[key] = len(nouns)
            senses += [(len(nouns), member, member == given) for member in members]
            nouns.append((word, reason))
        item_of_spelling.append(items[key])
    return (
        pd.DataFrame(nouns, columns=["word", "reason"], dtype=object),
        pd.DataFrame(senses, columns=["item", "member", "given"]).astype({"item": int, "member": int, "given": bool}),
        np.array(item_of_spelling, dtype=int)[spelling],
    )


def _senses(taxonomy: Taxonomy, word: str, sense: str) -> tuple[list[int], int | None]:
    """All of a word's senses, and the one given."""
    try:
        members = find(taxonomy, word).members
    except UnknownNounError as error:
        if not sense:
            raise UnknownNounError(f"unknown word: {error}") from None
        members = []
    if not sense:
        return members, None
    try:
        given = find_id(taxonomy, sense)
    except UnknownNounError as error:
        raise UnknownNounError(f"unknown sense: {error}") from None
    if given is None:
        raise UnknownNounError("unknown sense: not a synset name, an offset or a sense key")
    for member in members or [given]:
        if taxonomy.member_synset[member] == taxonomy.member_synset[given]:
            return members or [given], member
    raise UnknownNounError(f"the sense is not one of this word's in {taxonomy.edition}")


def _hits(ballots: pd.DataFrame, pairs: pd.DataFrame, row_item: np.ndarray, taxonomy: Taxonomy) -> pd.DataFrame:
    """For each ballot and each sense, the nearest candidate that has the answer among its lemmas."""
    offered = offered_forms(pairs, taxonomy)
    offered["item"] = row_item[offered["row"]]
    answer, answers = ballots["answer_synset"].where(ballots["answer_synset"] != "", ballots["answer"]).factorize()
    forms = [(at, form) for at, text in enumerate(answers) for form in answer_forms(taxonomy, text)]
    given = ballots[["ballot", "item", "votes"]].assign(answer=answer)
    given = given.merge(pd.DataFrame(forms, columns=["answer", "form"], dtype=int))
    hits = given.merge(offered[offered["form"].isin(given["form"])]).sort_values(["ballot", "row"])
    return hits.assign(sense=pairs["noun"].to_numpy()[hits["row"]]).drop_duplicates(["ballot", "sense"])


def offered_forms(pairs: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Each `form` in which the candidate in each `row` of the pairs can be named.

    A form is the id of one of its lemmas' words; or, for the synset itself, the negative number ~synset.
    """
    candidate = pairs["candidate"].to_numpy()
    row, member = expand(taxonomy.arrays.first_member, candidate)
    rows = np.concatenate([row, np.arange(len(pairs))])
    return pd.DataFrame({"row": rows, "form": np.append(taxonomy.arrays.member_word[member], ~candidate)})


def answer_forms(taxonomy: Taxonomy, answer: str) -> set[int]:
    """The forms, as in `offered_forms`, that an answer may be."""
    if words := answer_words(taxonomy, answer):
        return words
    if taxonomy.is_english and (words := answer_words(taxonomy, without_lead_in(trim(fold(answer))))):
        return words
    try:
        member = find_id(taxonomy, answer)
    except UnknownNounError:
        return set()
    return set() if member is None else {~taxonomy.member_synset[member]}


def subset(gold: Gold, keep: pd.Series) -> Gold:
    """The same gold with only some nouns; `keep` is indexed like `gold.nouns`."""
    rows = gold.rows(keep).astype(bool)
    ballots = gold.ballots[keep.reindex(gold.ballots["item"]).to_numpy(dtype=bool)]
    return replace(
        gold,
        nouns=gold.nouns[keep],
        pairs=gold.pairs[rows].reset_index(drop=True),
        votes=gold.votes[rows].reset_index(drop=True),
        ballots=ballots.assign(row=np.where(ballots["row"] < 0, -1, (np.cumsum(rows) - 1)[ballots["row"]])),
    )


def require_nouns(gold: Gold, name: str) -> Gold:
    if gold.nouns.empty:
        line, word, answer, _, reason = gold.skipped.iloc[0]
        raise KindofError(f"{name}: no noun can be scored. Line {line} has {word!r} and {answer!r}: {reason}")
    return gold
