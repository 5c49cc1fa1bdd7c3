"""What a model keeps of its gold standard, and the table of candidates that it makes from that for new texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy import linalg, sparse

from kindof.core.arrays import Bools, Floats, Ints, group_max
from kindof.rankers.model.clues import ABOUT, VIEWS, Clues, Profiles, Reader
from kindof.rankers.model.examples import Examples
from kindof.rankers.model.offers import EVIDENCE, Offer

NEIGHBOURS, SHARPNESS = 25, 4
"""So many of the likest words vote, each with its likeness to this power."""
RIDGE_WORDS, RIDGE_PENALTY = 3000, 0.5
"""Kernel ridge regression takes cubic time, so it gets no more words than this."""
ALL_VIEWS = ("meaning", *VIEWS)
ANCHORS = {
    "parts": ("ending", "beginning", "suffix"),
    "default": ("default", "encoder"),
    "ancestors": ("own_strength", "head_strength"),
}
"""Kinds of offer. The words that were given such a name vote for the other names that they were given."""
VOTES = {
    "ridge": 20,
    **{f"like_{view}": 6 for view in ALL_VIEWS},
    **{f"with_{anchor}": 6 for anchor in ANCHORS},
    "with_ridge": 6,
    "name_meaning": 6,
    "name_spelling": 3,
    "commonness": 8,
}
"""The ways of scoring the gold's names for a text, and how many candidates each puts forward."""
RELATIVE = ("ridge", "like_meaning", "like_wordnet", "with_ridge", "name_meaning", "own_strength", "accepted")
"""Features that are also given as the distance from the best of the text's candidates."""
FEATURES = (
    *EVIDENCE,
    *VOTES,
    *("given", "offered", "accepted", "name_usage", "name_senses", "name_words", "is_itself"),
    *ABOUT,
    *(f"nearest_{view}" for view in ALL_VIEWS),
    *(f"{name}_behind" for name in RELATIVE),
)
BATCH = 256
_EVIDENCE_AT = {name: at for at, name in enumerate(EVIDENCE)}


@dataclass(frozen=True)
class Study:
    """What the snapshots make of some `Examples`. It can be made again from them."""

    words: Profiles
    names: Profiles
    keys: list[str]
    """Those of the examples' names, in order; then those of the other names that were offered for their words."""
    offered: Any
    """A sparse matrix of words by keys, with 1 for each offer."""

    @classmethod
    def of(cls, examples: Examples, reader: Reader, first: Clues | None = None) -> "Study":
        """`first` has the clues to the first of the examples' words, if those are at hand."""
        rest = examples.queries[len(first.offers) if first else 0 :]
        batches = chain([first] if first else [], (reader.clues(rest[rows]) for rows in in_batches(len(rest))))
        keys = [reader.offerer.key(name) for name in examples.names]
        profiles, offers = [], list[list[str]]()
        for clues in batches:
            profiles.append(clues.profiles)
            offers += map(list, clues.offers)
        keys += sorted(set(chain.from_iterable(offers)) - set(keys))
        offered = _by_key([dict.fromkeys(each, 1.0) for each in offers], _positions(keys), len(keys))
        return cls(Profiles.joined(profiles), reader.name_profiles(examples.names), keys, offered)


@dataclass(frozen=True)
class Candidates:
    """A row for each text and name that it may be given. Each text's rows lie together."""

    text: Ints
    keys: list[str]
    name: Ints
    """Its place among the examples' names, or -1."""
    features: Floats

    def column(self, feature: str) -> Floats:
        return self.features[:, FEATURES.index(feature)]

    @classmethod
    def joined(cls, parts: Sequence["Candidates"], starts: Sequence[int]) -> "Candidates":
        """`starts` has, for each part, the number that its first text is to have."""
        return cls(
            np.concatenate([part.text + start for part, start in zip(parts, starts, strict=True)]),
            [key for part in parts for key in part.keys],
            np.concatenate([part.name for part in parts]),
            np.concatenate([part.features for part in parts]),
        )


class Likeness:
    """Compares texts with a fixed set of others. A trait that few of those have counts for more."""

    def __init__(self, known: Profiles) -> None:
        self._meaning, self._rarity = known.meaning, {}
        for view, matrix in known.traits.items():
            having = np.bincount(matrix.indices, minlength=matrix.shape[1])
            self._rarity[view] = (1 + np.log((1 + matrix.shape[0]) / (1 + having))).astype(np.float32)
        self._traits = {view: self._unit(view, matrix).T.tocsr() for view, matrix in known.traits.items()}

    def _unit(self, view: str, matrix: Any) -> Any:
        weighed = matrix.copy()
        weighed.data = matrix.data * self._rarity[view][matrix.indices]
        lengths = np.sqrt(weighed.power(2).sum(axis=1))
        weighed.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(weighed.indptr))
        return weighed

    def __call__(self, asked: Profiles) -> dict[str, Floats]:
        """For each view, the cosine of each text that is asked about with each that is known."""
        found = {view: (self._unit(view, asked.traits[view]) @ known).toarray() for view, known in self._traits.items()}
        return {"meaning": np.maximum(asked.meaning @ self._meaning.T, 0), **found}


class Memory:
    """The examples, ready to be asked about other texts."""

    def __init__(self, examples: Examples, study: Study, reader: Reader) -> None:
        self.examples, self.study, self.reader, self.offerer = examples, study, reader, reader.offerer
        self.positions = _positions(study.keys)
        self.like_words, self.like_names = Likeness(study.words), Likeness(study.names)

    @cached_property
    def kernel(self) -> Floats:
        """Among the first words, which are those that ridge regression gets."""
        size = min(len(self.examples.words), RIDGE_WORDS)
        likenesses = (self.like_words(self.study.words[rows]) for rows in in_batches(size))
        return np.concatenate([_kernel(likeness, np.arange(size)) for likeness in likenesses])


class Recall:
    """Makes candidates from a memory, or from only those of its words that are `kept`."""

    def __init__(self, memory: Memory, kept: Bools | None = None) -> None:
        self._memory, examples = memory, memory.examples
        self._kept = np.ones(len(examples.words), bool) if kept is None else kept
        keep = sparse.diags_array(self._kept.astype(np.float32))
        self._shares, offered = (keep @ examples.shares).tocsr(), (keep @ memory.study.offered).tocsr()
        self._given = self._shares.sign().sum(axis=0)
        self._offered = offered.sum(axis=0)
        self._accepted = np.zeros_like(self._offered)
        self._accepted[: len(examples.names)] = (offered[:, : len(examples.names)] * self._shares).sum(axis=0)

        self._ridge_words = np.flatnonzero(self._kept[:RIDGE_WORDS])
        kernel = memory.kernel[np.ix_(self._ridge_words, self._ridge_words)]
        self._ridge = linalg.cho_factor(kernel + RIDGE_PENALTY * np.eye(len(kernel), dtype=np.float32))

    def candidates(self, clues: Clues, examples: Sequence[int | None] = ()) -> Candidates:
        """Candidates for a `BATCH` or two of texts. One that is among the `examples` gets its answers there too."""
        memory, names = self._memory, len(self._given)
        likeness = {view: each * self._kept for view, each in memory.like_words(clues.profiles).items()}
        votes = self._votes(clues, likeness)
        forward = _put_forward(votes)
        for at, example in enumerate(examples):
            if example is not None:
                forward[at, self._shares[[example]].indices] = True
        text, keys, evidence = self._rows(clues.offers, forward)
        known = np.array([memory.positions.get(key, -1) for key in keys], int)
        name = np.where(known < names, known, -1)

        def of_key(values: Floats) -> Floats:
            return np.where(known >= 0, values[known], 0)

        columns = dict(zip(EVIDENCE, evidence.T, strict=True))
        columns |= {way: np.where(name >= 0, scores[text, name], 0) for way, scores in votes.items()}
        columns["given"] = np.where(name >= 0, np.log2(1 + self._given[name]).round(), 0)
        columns["offered"] = np.log2(1 + of_key(self._offered)).round()
        usual = self._accepted.sum() / max(self._offered.sum(), 1)
        columns["accepted"] = (of_key(self._accepted) + usual) / (of_key(self._offered) + 1)
        about_names = np.array([memory.offerer.about_name(key) for key in keys]).reshape(-1, 3)
        columns["name_usage"], columns["name_senses"], columns["name_words"] = about_names.T
        own_keys = [memory.offerer.key(each) for each in clues.texts]
        columns["is_itself"] = np.array([key == own_keys[at] for at, key in zip(text.tolist(), keys, strict=True)])
        columns |= dict(zip(ABOUT, clues.about[text].T, strict=True))
        columns |= {f"nearest_{view}": each.max(axis=1).round(1)[text] for view, each in likeness.items()}
        for feature in RELATIVE:
            columns[f"{feature}_behind"] = group_max(columns[feature], text) - columns[feature]
        return Candidates(text, keys, name, np.stack([columns[each] for each in FEATURES], axis=1, dtype=np.float32))

    def _votes(self, clues: Clues, likeness: dict[str, Floats]) -> dict[str, Floats]:
        """For each of `VOTES`, a matrix of texts by the examples' names."""
        memory, shares = self._memory, self._shares
        weights = linalg.cho_solve(self._ridge, _kernel(likeness, self._ridge_words).T).T
        votes = {"ridge": weights @ shares[self._ridge_words]}
        votes |= {f"like_{view}": (_nearest(each) @ shares).toarray() for view, each in likeness.items()}
        for anchor, kinds in ANCHORS.items():
            rows = [_evidence_of(offers, kinds) for offers in clues.offers]
            votes[f"with_{anchor}"] = self._given_with(_by_key(rows, memory.positions, len(memory.study.keys)))
        votes["with_ridge"] = self._given_with(_nearest(np.maximum(votes["ridge"], 0), sharpness=2))
        alike = memory.like_names(clues.profiles)
        votes |= {f"name_{view}": alike[view] * (self._given > 0) for view in ("meaning", "spelling")}
        commonness = shares.sum(axis=0) / self._kept.sum()
        votes["commonness"] = np.broadcast_to(np.sqrt(commonness).round(2), votes["ridge"].shape)
        return votes

    def _given_with(self, anchors: Any) -> Floats:
        """For each text and name: how often the name was given to the words that were given the text's `anchors`."""
        anchors = anchors[:, : len(self._given)] @ sparse.diags_array(1 / (self._given + 1))
        return (anchors @ self._shares.T @ self._shares).toarray()

    def _rows(self, offers: Sequence[dict[str, Offer]], forward: Bools) -> tuple[Ints, list[str], Floats]:
        """Each text's offers, then the other names put forward for it: the text's number, the key, the evidence."""
        all_keys, keys, sizes = self._memory.study.keys, list[str](), []
        rows, columns, values = list[int](), list[int](), list[float]()
        for own, chosen in zip(offers, forward, strict=True):
            for row, offer in enumerate(own.values(), len(keys)):
                rows += [row] * len(offer.evidence)
                columns += map(_EVIDENCE_AT.__getitem__, offer.evidence)
                values += offer.evidence.values()
            listed = dict.fromkeys([*own, *(all_keys[at] for at in np.flatnonzero(chosen).tolist())])
            keys += listed
            sizes.append(len(listed))
        evidence = np.zeros((len(keys), len(EVIDENCE)), np.float32)
        evidence[rows, columns] = values
        return np.repeat(np.arange(len(offers)), sizes), keys, evidence


def in_batches(count: int) -> list[slice]:
    return [slice(start, min(start + BATCH, count)) for start in range(0, count, BATCH)]


def _kernel(likeness: dict[str, Floats], words: Ints) -> Floats:
    """One likeness from those of all the views. The constant lets the commonest names through for any text."""
    chosen = {view: each[:, words] for view, each in likeness.items()}
    meaning = chosen.pop("meaning")
    return 0.1 + 0.6 * meaning**3 + sum(0.1 * each + 0.15 * each**2 for each in chosen.values())


def _greatest(scores: Floats, count: int) -> Ints:
    """The columns of each row's greatest scores, in no order."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count]


def _nearest(likeness: Floats, sharpness: int = SHARPNESS) -> Any:
    """A sparse matrix that gives each row's `NEIGHBOURS` their say. It sums to 1, or less where none is near."""
    columns = _greatest(likeness, NEIGHBOURS)
    weights = np.take_along_axis(likeness, columns, axis=1) ** sharpness
    weights /= weights.sum(axis=1, keepdims=True) + 0.2**sharpness
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return sparse.csr_array((weights.ravel(), columns.ravel(), starts), shape=likeness.shape)


def _put_forward(votes: dict[str, Floats]) -> Bools:
    """For each text and each of the examples' names, whether any way of scoring makes it a candidate."""
    forward = np.zeros(votes["ridge"].shape, bool)
    rows = np.arange(len(forward))[:, None]
    for way, count in VOTES.items():
        columns = _greatest(votes[way], count)
        forward[rows, columns] |= votes[way][rows, columns] > 0
    return forward


def _evidence_of(offers: dict[str, Offer], kinds: Sequence[str]) -> dict[str, float]:
    found: dict[str, float] = {}
    for kind in kinds:
        found |= {key: found.get(key, 0) + each.evidence[kind] for key, each in offers.items() if kind in each.evidence}
    return found


def _positions(keys: Sequence[str]) -> dict[str, int]:
    """Where each key first stands."""
    return {key: at for at, key in reversed(list(enumerate(keys)))}


def _by_key(rows: Sequence[dict[str, float]], positions: dict[str, int], width: int) -> Any:
    """A sparse matrix with a column for each key that has a position."""
    cells = [
        (at, positions[key], value) for at, row in enumerate(rows) for key, value in row.items() if key in positions
    ]
    row, column, value = np.array(cells).reshape(-1, 3).T
    return sparse.csr_array((value.astype(np.float32), (row.astype(int), column.astype(int))), shape=(len(rows), width))
