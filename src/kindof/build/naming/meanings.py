"""Joining the lexicon's meanings to the wordnet's senses."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from kindof.build.glosses import blind_gloss
from kindof.build.labels import Entry
from kindof.build.naming.vocabulary import Vocabulary, shares
from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Floats, Ints, group_sum
from kindof.lexicon.lookup import word_senses
from kindof.lexicon.spelling import head
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.encoder import Encoder
from kindof.rankers.default.manners import UNKIND_GUESSES
from kindof.rankers.default.phrases import split_hint

# The prior odds that a meaning is one that the wordnet lacks, for a first meaning and for a later one.
NEW_ODDS = (0.08, 0.05)
STRANGERS = 10


def _is_better_guessed(entry: Entry) -> bool:
    """A misspelling is read as the word that was meant. A rare surname has other bearers than a notorious one."""
    names = entry.meanings[0]
    is_accusation = names[0] in UNKIND_GUESSES and not names[0].endswith(("slur", "insult"))
    return entry.list == "rarer-outside" and ("misspelling" in names or is_accusation)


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
        return not is_a_plural and not split_hint(entry.key)[1] and not _is_better_guessed(entry)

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
        own = self.own_labels
        choose = sparse.csr_array((np.ones(len(own), int), (own["meaning"], own.index)), (len(self), len(self.labels)))
        return choose @ self._places

    @cached_property
    def name_heads(self) -> Ints:
        """By name: the name that is its head word, or -1."""
        return self.vocabulary.ids(head(key) for key in self.vocabulary.keys)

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
        has_head = np.flatnonzero(self.name_heads >= 0)
        to_heads = sparse.csr_array((np.ones(len(has_head)), (has_head, self.name_heads[has_head])), (size, size))
        label_vectors = self.encoder.vectors([", ".join(names) for names in self.labels["names"]])
        parents = arrays.parents[synset]
        above_vectors = normalize((parents + parents @ arrays.parents) @ self.gloss_vectors)
        return np.column_stack([
            np.sqrt(named.multiply(above).sum(axis=1)),
            np.sqrt((named @ to_heads).multiply(above).sum(axis=1)),
            np.log(named.multiply(self.gloss_p[synset]).sum(axis=1) + 1e-4) / 5,
            5 * np.einsum("ij,ij->i", label_vectors[label], self.gloss_vectors[synset]),
            5 * np.einsum("ij,ij->i", label_vectors[label], above_vectors),
        ])  # fmt: skip
