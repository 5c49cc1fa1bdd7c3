"""The synset and the spelling that go with a name."""

from functools import cached_property

import numpy as np
import pandas as pd

from kindof.build.naming.evidence import NameEvidence
from kindof.build.naming.vocabulary import shares
from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Ints
from kindof.lexicon.lookup import find_words
from kindof.lexicon.spelling import head_phrase

# A name's usual sense is the one with most below it that is called by the name. Its own first meaning adds this many.
FIRST_VOTES = 2.0
# Broad names that people do use, with the synsets that each covers. A name falls under the first that fits it.
BROAD = {
    "person": ["person.n.01"],
    "animal": ["animal.n.01"],
    "medicine": ["medicine.n.02"],
    "drink": ["beverage.n.01"],
    "food": ["food.n.01", "food.n.02"],
    "plant": ["plant.n.02"],
    "place": ["location.n.01", "body_of_water.n.01", "geological_formation.n.01", "land.n.04", "building.n.01"],
    "organization": ["organization.n.01"],
    "software": ["software.n.01"],
    "clothing": ["clothing.n.01"],
    "vehicle": ["vehicle.n.01"],
    "device": ["device.n.01"],
    "product": ["commodity.n.01", "toiletry.n.01", "cleansing_agent.n.01"],
    "substance": ["substance.n.01", "substance.n.07"],
    "condition": ["pathological_state.n.01", "disorder.n.01"],
    "activity": ["activity.n.01"],
    "name": ["name.n.01"],
}


class NameSynsets:
    def __init__(self, evidence: NameEvidence) -> None:
        self._evidence, self._meanings = evidence, evidence.meanings
        self._taxonomy = self._meanings.taxonomy

    @cached_property
    def _usual_members(self) -> Ints:
        """By word: the member that it usually is when it names a category."""
        arrays = self._taxonomy.arrays
        members = np.arange(len(arrays.member_word))
        called = at_or_above(self._taxonomy)[arrays.member_synset].T @ shares(self._meanings.places)[members]
        called = called.tocsr()
        called.sort_indices()
        own = self._meanings.own_labels
        is_first = np.isin(members, own["meaning"][own["place"] == 0])
        votes = called[arrays.member_synset, arrays.member_word] + FIRST_VOTES * is_first + 1 / (2 + arrays.member_rank)
        return pd.Series(votes).groupby(arrays.member_word).idxmax().to_numpy()

    @cached_property
    def usual(self) -> Ints:
        """By name: its usual synset. One that WordNet lacks takes its head's, or else that of its own category."""
        keys, synsets = self._meanings.vocabulary.keys, self._taxonomy.arrays.member_synset[self._usual_members]
        categories = {entry.key: entry.meanings[0] for entry in self._meanings.entries}
        root = int(self._taxonomy.arrays.descendants.argmax())

        def by_head(name: str) -> int | None:
            words = head_phrase(name.lower())
            for start in range(len(words)):
                if found := find_words(self._taxonomy, " ".join(words[start:])):
                    return int(synsets[found[0]])
            return None

        def synset(key: str) -> int:
            tried = [key, *categories.get(key, ()), *categories.get(head_phrase(key)[-1], ())]
            return next((found for name in tried if (found := by_head(name)) is not None), root)

        return np.append(synsets, [synset(key) for key in keys[len(synsets) :]]).astype(int)

    @cached_property
    def broad(self) -> Ints:
        """By name: the broad name that it falls under, such as 'person' for 'singer'; or -1."""
        above, names = at_or_above(self._taxonomy), pd.Index(self._taxonomy.names.all)
        covered = [above @ names.isin(synsets) > 0 for synsets in BROAD.values()]
        return np.select(covered, list(self._meanings.vocabulary.ids(BROAD)), -1)[self.usual]

    @cached_property
    def spellings(self) -> list[str]:
        """By name: as the labellers wrote it, or else as WordNet does."""
        vocabulary = self._meanings.vocabulary
        lemmas = dict(zip(self._taxonomy.words, self._taxonomy.arrays.lemmas[self._usual_members], strict=True))
        return [vocabulary.labelled_spellings.get(key) or lemmas[key] for key in vocabulary.keys]

    def of(self, meaning: Ints, name: Ints) -> Ints:
        """The synset of a name that is given to a meaning: the ancestor that has the name, or else its usual one."""
        ancestor = self._evidence.ancestor_synsets(meaning, name)
        return np.where(ancestor >= 0, ancestor, self.usual[name])
