"""P(name | meaning), in two fits: first what a labeller would say, and then what people say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.build.choice import Choice, Recipe
from kindof.build.naming.evidence import NameEvidence
from kindof.build.naming.vocabulary import cells, shares
from kindof.core.arrays import Bools, Floats, Ints, expand, group_max, group_sum, softmax, starts_of, take

CHUNK = 500_000
# The share of a label that a name outside it is taken to have.
UNNAMED_SHARE = 0.03


@dataclass(frozen=True)
class Settings:
    """Chosen by cross-validation on held-out labels and on the training words."""

    inheriting: Recipe = Recipe(ridge=1, rounds=200, leaves=24, rate=0.06, tree_share=0.7)
    naming: Recipe = Recipe(ridge=2, identity_ridge=1, rounds=100, leaves=4, tree_share=0.2)
    sharpness: float = 3.0
    """The target is vote shares raised to this power."""
    loyalty: float = 1.0
    """Added weight on the label's own order, since people's answers come from one group, who had a manner of their own.
    It is the most that costs nothing in cross-validation on that group."""
    without: Sequence[str] = ()
    """For the ablation: the prefixes of features to leave out."""


def _scores(model: Choice, features: pd.DataFrame, group: Ints, identity: Ints | None = None) -> Floats:
    """`Choice.scores` for very many rows, a part at a time."""
    cuts = np.unique(np.searchsorted(group, group[::CHUNK]))
    parts = [slice(start, end) for start, end in zip(cuts, [*cuts[1:], len(group)], strict=True)]
    return np.concatenate([
        model.scores(features.iloc[part], group[part], None if identity is None else identity[part]) for part in parts
    ])  # fmt: skip


def _first_names(places: sparse.csr_array) -> Ints:
    """For each row: the name in the first place, or -1."""
    listed, first = places.tocoo(), np.full(places.shape[0], -1)
    first[listed.row[listed.data == 1]] = listed.col[listed.data == 1]
    return first


class Inherited:
    """What a labeller would say of a meaning, judged without its own label. It serves the meanings that have none."""

    def __init__(self, evidence: NameEvidence, settings: Settings = Settings()) -> None:
        meanings = evidence.meanings
        own = meanings.own_labels
        unseen = own["meaning"][np.array([entry.held_out for entry in meanings.entries])[own["entry"]]]
        self.evidence, self._offered = evidence, evidence.rows["offered"].to_numpy()
        self.held_out = np.isin(evidence.meaning, unseen) & self._offered
        """The rows of the labelled meanings that the encoder never saw."""
        self._columns = [name for name in evidence.features if not str(name).startswith(tuple(settings.without))]
        target = evidence.own_share**2
        rows = self.held_out & (group_sum(target * self._offered, evidence.meaning) > 0)
        meaning = evidence.meaning[rows]
        weight = np.sqrt(group_max(target[rows], meaning) / target.max())
        self._model = Choice(
            settings.inheriting, evidence.features.loc[rows, self._columns], meaning, target[rows], weight
        )

    def of(self, rows: Ints) -> Floats:
        """For all the rows of some meanings, in order. A name that only the label gives has none."""
        offered, meaning = self._offered[rows], self.evidence.meaning[rows]
        features = self.evidence.features.iloc[rows[offered]][self._columns]
        found = np.zeros(len(rows))
        found[offered] = softmax(_scores(self._model, features, meaning[offered]), meaning[offered])
        return found

    @cached_property
    def p(self) -> Floats:
        """By row."""
        return self.of(np.arange(len(self._offered)))


class Named:
    """What people say of a labelled meaning. They differ from the labellers: their names are shorter and commoner."""

    def __init__(self, evidence: NameEvidence, inherited: Floats, settings: Settings = Settings()) -> None:
        self.evidence, self.settings, self._inherited = evidence, settings, inherited
        self.labelled = np.diff(evidence.meanings.places.indptr)[evidence.meaning] > 0
        """By row: whether its meaning has a label."""
        self._starts = starts_of(evidence.meaning, len(evidence.meanings))

    def rows_of(self, meanings: Ints) -> tuple[Ints, Ints]:
        """For each row of these meanings: which of them it belongs to, and its number."""
        return expand(self._starts, meanings)

    @cached_property
    def _alongside(self) -> sparse.csr_array:
        """At (name, other): how often the other is in the labels that hold the name."""
        own = shares(self.evidence.meanings.places)
        together = own.T @ own.sign()
        return sparse.diags_array(1 / (own.sum(axis=0) + 1)) @ together

    def _of_definition(self, rows: Ints) -> dict[str, Floats | Bools]:
        """A definition's names count for more, and a short, common name for less, the more technical the word is."""
        evidence, meanings = self.evidence, self.evidence.meanings
        meaning, name = evidence.meaning[rows], evidence.name[rows]
        defined, labelled = evidence.definition_share[rows], evidence.own_share[rows]
        first, technical = _first_names(meanings.definition_places)[meaning], meanings.technical[meaning]
        return {
            "definition_share": np.sqrt(defined),
            "definition_first": name == first,
            "definition_head": name == take(meanings.name_heads, first, -1),
            "definition_and_label": np.sqrt(defined * labelled),
            "definition_technical_share": technical * np.sqrt(defined),
            "definition_technical_first": technical * (name == first),
            "technical_label": technical * labelled,
            "technical_zipf": technical * evidence.features["name_zipf"].to_numpy()[rows],
            "technical_words": technical * evidence.features["name_words"].to_numpy()[rows],
        }

    def features(self, rows: Ints) -> pd.DataFrame:
        evidence = self.evidence
        meanings, meaning, name = evidence.meanings, evidence.meaning[rows], evidence.name[rows]
        place, known = cells(meanings.places, meaning, name), evidence.features.iloc[rows]
        first = _first_names(meanings.places)[meaning]
        kept = ["name_uses", "name_first", "name_words", "name_zipf", "name_is_head", "name_in_gloss"]
        kept += ["encoder_word", "encoder_gloss", "relatives_far", "ancestor_is", "ancestor_nearness", "ancestor_said"]
        features = known[kept].assign(
            label_first=place == 1,
            label_second=place == 2,
            label_third=place == 3,
            label_head=meanings.name_heads[first] == name,
            label_alongside=np.sqrt(cells(self._alongside, first, name)),
            inherited=np.log(self._inherited[rows] + 0.005),
            letters=np.log(meanings.vocabulary.keys.str.len().to_numpy()[name]),
            **self._of_definition(rows),
        )
        dropped = [column for column in features if str(column).startswith(tuple(self.settings.without))]
        return features.drop(columns=dropped).astype(np.float32).reset_index(drop=True)

    def fit(self, rows: Ints, word: Ints, votes: Floats, weight: Floats) -> Choice:
        """`rows` are those of each training word's first meaning, and `votes` are as a share of its favourite's."""
        target = votes**self.settings.sharpness
        use = group_sum(target, word) > 0
        weight = weight * group_max(votes, word)
        name = self.evidence.name[rows[use]]
        return Choice(self.settings.naming, self.features(rows[use]), word[use], target[use], weight[use], name)

    def of(self, model: Choice, rows: Ints, group: Ints) -> Floats:
        scores = _scores(model, self.features(rows), group, self.evidence.name[rows])
        # For a technical word, either labeller's order is as good as the other's.
        lean = self.evidence.meanings.technical[self.evidence.meaning[rows]] / 2
        share = (1 - lean) * self.evidence.own_share[rows] + lean * self.evidence.definition_share[rows]
        return softmax(scores + self.settings.loyalty * np.log(share + UNNAMED_SHARE), group)
