"""Joining the lexicon's meanings to the wordnet's senses."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from kindof.build.glosses import blind_gloss
from kindof.build.labels import OUTSIDE_LISTS, TITLE_LISTS, Entry
from kindof.build.naming.vocabulary import Vocabulary, shares, zipf_of
from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Bools, Floats, Ints, group_sum, take
from kindof.lexicon.lookup import word_senses
from kindof.lexicon.spelling import fold, head
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.encoder import Encoder
from kindof.rankers.default.manners import UNKIND_GUESSES
from kindof.rankers.default.phrases import split_hint

# The prior odds that a meaning is one that the wordnet lacks, for a first meaning and for a later one.
NEW_ODDS = (0.08, 0.05)
STRANGERS = 10
# Nobody will type a longer made-up title letter for letter, so it is only learnt from.
LONGEST_KNOWN_TITLE = 3
CONCRETE = ("animal", "artifact", "body", "food", "person", "plant")
# As log10 of a word's uses in a billion words. Hardly any word that people were asked about is rarer than the second.
TECHNICAL_ZIPF, EVERYDAY_ZIPF = 2.5, 3.7


def _is_better_guessed(entry: Entry) -> bool:
    """A misspelling is read as the word that was meant. A rare surname has other bearers than a notorious one."""
    names = entry.meanings[0]
    is_accusation = names[0] in UNKIND_GUESSES and not names[0].endswith(("slur", "insult"))
    is_rare = entry.list in OUTSIDE_LISTS[1:]
    return (entry.list in OUTSIDE_LISTS and "misspelling" in names) or (is_rare and is_accusation)


class Meanings:
    """A *meaning* is a member of the wordnet, under the member's id, or a labelled meaning that fits no member.

    `labels` has a row for each meaning that a labeller gave: its `entry`, its `place` among the entry's, its `names`,
    and its `meaning`.
    """

    def __init__(self, taxonomy: Taxonomy, entries: Sequence[Entry], encoder: Encoder) -> None:
        self.taxonomy, self.encoder = taxonomy, encoder
        self.entries = [entry for entry in entries if entry.meanings and self._is_looked_up(entry)]
        self.vocabulary = Vocabulary(taxonomy, entries)
        glosses = [blind_gloss(taxonomy, synset) for synset in range(len(taxonomy))]
        self.gloss_vectors, self.gloss_p = self.vocabulary.read(encoder, glosses)
        self.labels = pd.DataFrame(
            [(at, place, names) for at, entry in enumerate(self.entries) for place, names in enumerate(entry.meanings)],
            columns=["entry", "place", "names"],
        )
        self._places = self.vocabulary.places(self.labels["names"].tolist())
        self._label_vectors = encoder.vectors([", ".join(names) for names in self.labels["names"]])
        member = self._link()
        self.labels["meaning"] = np.where(member >= 0, member, len(taxonomy.lemmas) + np.cumsum(member < 0) - 1)
        self.synset = np.append(taxonomy.arrays.member_synset, np.full((member < 0).sum(), -1))
        """By meaning; -1 outside the wordnet."""
        self.texts = [*taxonomy.lemmas.all, *(self.entries[at].text for at in self.labels["entry"][member < 0])]
        """By meaning: the word that has it."""

    def __len__(self) -> int:
        return len(self.texts)

    def _is_looked_up(self, entry: Entry) -> bool:
        """A film called 'Cars' must not take the place of the plural of car, nor 'bat (animal)' that of a sense."""
        is_a_plural = entry.list == "names" and entry.text != entry.key and self.taxonomy.bases(entry.key)
        is_long = entry.list in TITLE_LISTS and len(entry.key.split()) > LONGEST_KNOWN_TITLE
        return not (is_a_plural or is_long or split_hint(entry.key)[1] or _is_better_guessed(entry))

    def senses(self, key: str) -> list[int]:
        """The members that a folded spelling may mean, as itself or as a plural."""
        taxonomy = self.taxonomy
        own = taxonomy.words.find(key)
        words = [*([] if own is None else [own]), *taxonomy.bases(key)]
        return word_senses(taxonomy, words or taxonomy.spelt_like(key))

    @cached_property
    def own_labels(self) -> pd.DataFrame:
        """The one row of `labels` for each labelled meaning: that of its own spelling before that of a plural."""
        keys = np.array([entry.key for entry in self.entries])[self.labels["entry"]]
        is_plural = keys != np.array([text.casefold() for text in self.texts])[self.labels["meaning"]]
        return self.labels.iloc[np.argsort(is_plural, kind="stable")].drop_duplicates("meaning")

    @cached_property
    def places(self) -> sparse.csr_array:
        """At (meaning, name): the name's place in the meaning's own label, from 1."""
        return self._by_meaning(self._places)

    @cached_property
    def definition_places(self) -> sparse.csr_array:
        """The same for definitions. An entry has only one, which goes to the meaning whose label is most like it."""
        definitions = [self.entries[at].definition for at in self.labels["entry"]]
        in_doubt = np.flatnonzero(self.labels.duplicated("entry", keep=False))
        vectors = self.encoder.vectors([", ".join(definitions[at]) for at in in_doubt])
        likeness = np.zeros(len(self.labels))
        likeness[in_doubt] = np.einsum("ij,ij->i", vectors, self._label_vectors[in_doubt])
        closest = set(pd.Series(likeness).groupby(self.labels["entry"]).idxmax())
        kept = [names if at in closest else () for at, names in enumerate(definitions)]
        return self._by_meaning(self.vocabulary.places(kept))

    def _by_meaning(self, by_label: sparse.csr_array) -> sparse.csr_array:
        own = self.own_labels
        choose = sparse.csr_array((np.ones(len(own), int), (own["meaning"], own.index)), (len(self), len(self.labels)))
        return choose @ by_label

    @cached_property
    def name_heads(self) -> Ints:
        """By name: the name that is its head word, or -1."""
        return self.vocabulary.ids(head(key) for key in self.vocabulary.keys)

    @cached_property
    def is_concrete(self) -> Bools:
        """By meaning: whether the wordnet has it as a concrete thing or a person."""
        return take(np.isin(self.taxonomy.arrays.supersense_names, CONCRETE), self.synset, 0) > 0

    @cached_property
    def technical(self) -> Floats:
        """By meaning, from 0 to 1: how far it is a rare word for nothing concrete, which few know but by definition."""
        zipf = zipf_of(map(fold, self.texts))
        return np.interp(zipf, [TECHNICAL_ZIPF, EVERYDAY_ZIPF], [1, 0]) * ~self.is_concrete

    def as_heads(self, by_name: sparse.csr_array) -> sparse.csr_array:
        """A matrix with a column for each name, with each name's values moved to its head word."""
        size, has_head = len(self.vocabulary), np.flatnonzero(self.name_heads >= 0)
        return by_name @ sparse.csr_array((np.ones(len(has_head)), (has_head, self.name_heads[has_head])), (size, size))

    def _link(self) -> Ints:
        """For each label, the member that it is about, or -1. No two of an entry's labels get the same one."""
        arrays = self.taxonomy.arrays
        senses = [self.senses(entry.key) for entry in self.entries]
        options = self.labels.assign(member=self.labels["entry"].map(senses.__getitem__)).explode("member").dropna()
        label, member = options.index.to_numpy(), options["member"].to_numpy(int)
        usage = arrays.member_tagged[member] + 1 / (1 + arrays.member_rank[member])
        weight = np.where(options["place"] == 0, np.sqrt(usage), 1)
        prior = weight / group_sum(weight, label)
        ratios = self._likelihood_ratios(label, arrays.member_synset[member])
        odds = prior * ratios / np.array(NEW_ODDS)[options["place"].clip(upper=1)]
        # A word's senses are more alike than synsets drawn at random, so the fit counts less in choosing among them.
        options = options.assign(member=member, odds=prior * np.sqrt(ratios))[odds > 1]
        linked, taken = np.full(len(self.labels), -1), set()
        for row in options.sort_values(["place", "odds"], ascending=[True, False], kind="stable").to_records():
            if linked[row["index"]] < 0 and (row["entry"], row["member"]) not in taken:
                linked[row["index"]] = row["member"]
                taken.add((row["entry"], row["member"]))
        return linked

    def _likelihood_ratios(self, label: Ints, synset: Ints) -> Floats:
        """How much likelier each label is if it is about that synset than if it is about another.

        It is learnt from the words with one sense and one meaning, against synsets drawn at random.
        """
        entries = self.labels["entry"].to_numpy()[label]
        held_out = np.array([entry.held_out for entry in self.entries])[entries]
        sure = held_out & (np.bincount(entries)[entries] == 1)
        others = np.random.default_rng(0).choice(synset, sure.sum() * STRANGERS)
        fits = self._fits(np.append(label, np.tile(label[sure], STRANGERS)), np.append(synset, others))
        real, drawn = fits[: len(label)], fits[len(label) :]
        is_real = np.repeat([True, False], [sure.sum(), len(drawn)])
        model = LogisticRegression(class_weight="balanced", max_iter=500).fit(np.vstack([real[sure], drawn]), is_real)
        return np.exp(model.decision_function(real))

    def _fits(self, label: Ints, synset: Ints) -> Floats:
        """A row of measures of how well each label fits each synset."""
        taxonomy, size = self.taxonomy, len(self.vocabulary)
        arrays, named = taxonomy.arrays, shares(self._places)[label]
        lemmas = sparse.csr_array(
            (np.ones(len(arrays.member_word)), (arrays.member_synset, arrays.member_word)), (len(taxonomy), size)
        )
        above = (at_or_above(taxonomy)[synset] @ lemmas).sign()
        label_vectors, parents = self._label_vectors[label], arrays.parents[synset]
        above_vectors = normalize((parents + parents @ arrays.parents) @ self.gloss_vectors)
        return np.column_stack([
            np.sqrt(named.multiply(above).sum(axis=1)),
            np.sqrt(self.as_heads(named).multiply(above).sum(axis=1)),
            np.log(named.multiply(self.gloss_p[synset]).sum(axis=1) + 1e-4) / 5,
            5 * np.einsum("ij,ij->i", label_vectors, self.gloss_vectors[synset]),
            5 * np.einsum("ij,ij->i", label_vectors, above_vectors),
        ])  # fmt: skip
