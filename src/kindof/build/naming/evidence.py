"""The names that each meaning might be given, and what speaks for each. None of it is anyone's vote."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from kindof.build.evidence import Evidence
from kindof.build.naming.meanings import Meanings
from kindof.build.naming.vocabulary import cells, largest, shares, zipf_of
from kindof.categories.attributes import at_or_above
from kindof.core.arrays import Bools, Floats, Ints, expand, take
from kindof.lexicon.spelling import fold, head
from kindof.rankers.default.manners import DEMEANING

# How many names each source may offer for one meaning.
OFFERS = {"encoder_gloss": 7, "encoder_word": 5, "synonyms": 4, "near": 5, "far": 4, "above": 3, "ancestors": 9}
# A meaning's near and far relatives lie under its nearest ancestor that has this many labelled meanings.
RELATIVES = {"near": 2, "far": 20}
# The prefixes of the features from each source, for the ablation.
SOURCES = ("definition_", "encoder_", "relatives_", "ancestor_")


class NameEvidence:
    """`rows` has a row for each `meaning` and each `name` that was `offered` for it or that a labeller gave it."""

    def __init__(self, meanings: Meanings, ancestors: Evidence) -> None:
        self.meanings, self._ancestors, self._arrays = meanings, ancestors, meanings.taxonomy.arrays
        self._own = shares(meanings.places)
        self._labelled = np.diff(self._own.indptr) > 0
        self.own_name = meanings.vocabulary.ids(meanings.texts)
        """By meaning: its own word as a name, or -1."""
        text, texts = pd.factorize(pd.Index([fold(each) for each in meanings.texts]))
        self._word_p = meanings.vocabulary.read(meanings.encoder, texts.tolist())[1][text]
        self._words_meanings = np.bincount(text)[text]
        self.rows = self._offered()
        self.meaning, self.name = self.rows["meaning"].to_numpy(), self.rows["name"].to_numpy()
        self.synset = meanings.synset[self.meaning]

    @cached_property
    def _in_synset(self) -> sparse.csr_array:
        """A one at (synset, meaning)."""
        members = np.arange(len(self._arrays.member_synset))
        shape = len(self.meanings.taxonomy), len(self.meanings)
        return sparse.csr_array((np.ones(len(members)), (self._arrays.member_synset, members)), shape)

    @cached_property
    def _synset_labels(self) -> tuple[sparse.csr_array, Floats]:
        """By synset: the sum of its members' labels, and their number."""
        return self._in_synset @ self._own, self._in_synset @ self._labelled.astype(float)

    @cached_property
    def _subtree_labels(self) -> tuple[sparse.csr_array, Floats]:
        """The same for each synset with all that lies below it."""
        below = at_or_above(self.meanings.taxonomy).T.tocsr()
        return below @ self._synset_labels[0], below @ self._synset_labels[1]

    @cached_property
    def _anchors(self) -> dict[str, Ints]:
        """By synset: the nearest ancestor with enough labelled relatives below it, or with a label itself; or -1."""
        arrays, own, below = self._arrays, self._synset_labels[1], self._subtree_labels[1]
        synset, ancestor = expand(arrays.ancestor_starts, np.arange(len(own)))[0], arrays.ancestor_ids
        suits = {source: below[ancestor] - own[synset] >= least for source, least in RELATIVES.items()}
        suits["above"] = own[ancestor] > 0
        anchors = {}
        for source, rows in suits.items():
            nearest = pd.Series(ancestor[rows]).groupby(synset[rows]).first()
            anchors[source] = nearest.reindex(range(len(own)), fill_value=-1).to_numpy()
        return anchors

    @cached_property
    def ancestor_rows(self) -> sparse.csr_array:
        """At (meaning, name): one more than its row in the wording of ancestors, where it names an ancestor."""
        layout = self._ancestors.layout
        rows = np.flatnonzero(layout.wordings["counts"])
        member = layout.member[layout.wordings["pair"].to_numpy()[rows]]
        name = self._arrays.member_word[layout.wordings["lemma"].to_numpy()[rows]]
        return sparse.csr_array((rows + 1, (member, name)), self._own.shape)

    def _offered(self) -> pd.DataFrame:
        wordings, of_meaning = self._ancestors.wordings, self._in_synset.T.tocsr()
        distance = self._ancestors.layout.pairs["distance"].to_numpy()[self._ancestors.layout.wordings["pair"]]
        promise = 30 + wordings["familiar"] + 3 * wordings["in_gloss"] + wordings["said"].fillna(-10) / 3 - distance / 2
        ancestors = self.ancestor_rows.copy()
        ancestors.data = promise.to_numpy().clip(min=1)[ancestors.data - 1]
        sources = {
            "encoder_gloss": of_meaning @ self.meanings.gloss_p,
            "encoder_word": self._word_p,
            "synonyms": of_meaning @ self._synset_labels[0] - self._own,
            "ancestors": ancestors,
        }
        for source, anchor in self._anchors.items():
            labels = (self._synset_labels if source == "above" else self._subtree_labels)[0]
            has = np.flatnonzero(anchor >= 0)
            to_anchor = sparse.csr_array((np.ones(len(has)), (has, anchor[has])), (len(anchor), len(anchor)))
            sources[source] = of_meaning @ to_anchor @ largest(labels, OFFERS[source])
        offered = sum(largest(matrix, OFFERS[source]) > 1e-6 for source, matrix in sources.items())
        meaning, name = (offered + (self._own + self.meanings.definition_places > 0)).sorted_indices().nonzero()
        rows = pd.DataFrame({"meaning": meaning, "name": name, "offered": cells(offered, meaning, name) > 0})
        return rows[(name != self.own_name[meaning]) & ~self._is_rude(meaning, name)].reset_index(drop=True)

    def _is_rude(self, meaning: Ints, name: Ints) -> Bools:
        """A demeaning name, for anything but what WordNet knows not to be people; or a rude ancestor's."""
        manners, layout = self._ancestors.manners, self._ancestors.layout
        synset = self.meanings.synset[meaning]
        demeaning = self.meanings.vocabulary.keys.isin(DEMEANING)[name] & (take(manners.people, synset, 1) > 0)
        # The labellers were told to be polite, so only their own names may call an imaginary being a monster.
        demeaning &= (synset >= 0) | (cells(self._own, meaning, name) == 0)
        rude = manners.rude[layout.wordings["lemma"]] | manners.rude_pairs[layout.wordings["pair"]]
        return demeaning | (take(rude, cells(self.ancestor_rows, meaning, name).astype(int) - 1, 0) > 0)

    def ancestor_synsets(self, meaning: Ints, name: Ints) -> Ints:
        """The nearest ancestor of each meaning that has each name, or -1."""
        layout, row = self._ancestors.layout, cells(self.ancestor_rows, meaning, name).astype(int) - 1
        return take(layout.candidate[layout.wordings["pair"]], row, -1).astype(int)

    @cached_property
    def own_share(self) -> Floats:
        """By row: the name's share of the meaning's own label."""
        return cells(self._own, self.meaning, self.name)

    @cached_property
    def definition_share(self) -> Floats:
        """By row: the name's share of the meaning's definition."""
        return cells(shares(self.meanings.definition_places), self.meaning, self.name)

    @cached_property
    def ancestor(self) -> Ints:
        """By row: its row in the wording of ancestors, or -1."""
        return cells(self.ancestor_rows, self.meaning, self.name).astype(int) - 1

    @cached_property
    def features(self) -> pd.DataFrame:
        """By row. Nothing here reads the meaning's own label, except through what the encoder remembers."""
        columns = self._of_name() | self._of_encoder() | self._of_relatives() | self._of_ancestor()
        return pd.DataFrame({name: np.asarray(values, dtype=np.float32) for name, values in columns.items()})

    def _of_name(self) -> dict[str, Floats | Bools]:
        meanings, name = self.meanings, self.name
        keys, places = meanings.vocabulary.keys, meanings.places
        uses = np.bincount(places.indices, minlength=len(keys))[name] - (self.own_share > 0)
        own_first = cells(places, self.meaning, name) == 1
        firsts = np.bincount(places.indices[places.data == 1], minlength=len(keys))[name] - own_first
        own_head = meanings.vocabulary.ids(head(fold(text)) for text in meanings.texts)[self.meaning]
        word = np.where((name < len(self._arrays.words)) & (self.synset >= 0), name, -1)
        return {
            "name_uses": np.log1p(uses),
            "name_first": (firsts + 0.5) / (uses + 2),
            "name_words": keys.str.count(" ").to_numpy()[name],
            "name_zipf": zipf_of(keys)[name],
            "name_is_head": name == own_head,
            "name_has_head": (meanings.name_heads[name] == own_head) & (own_head >= 0),
            "name_in_gloss": np.nan_to_num(1 / (2 + self._ancestors.mentioned_at(self.synset, word))),
        }

    def _of_encoder(self) -> dict[str, Floats]:
        by_word = np.log(cells(self._word_p, self.meaning, self.name) + 1e-3)
        by_gloss = np.log(cells(self.meanings.gloss_p, self.synset, self.name) + 1e-3)
        # A word speaks for each of its meanings less, the more of them it has.
        share = take(self._ancestors.lemmas["share"].to_numpy(), np.where(self.synset >= 0, self.meaning, -1), 1)
        return {
            "encoder_word": by_word * share,
            "encoder_rare_sense_word": by_word * (1 - share),
            "encoder_gloss": np.where(self.synset >= 0, by_gloss, by_word),
            "encoder_meanings": np.log(self._words_meanings)[self.meaning],
        }

    def _of_relatives(self) -> dict[str, Floats]:
        (sums, sizes), synset = self._synset_labels, self.synset
        in_synset, synset_size = cells(sums, synset, self.name), take(sizes, synset, 0)
        synonyms = (synset_size - self._labelled[self.meaning]).clip(min=0)
        means = {"synonyms": (in_synset - self.own_share).clip(min=0) / synonyms.clip(min=1)}
        found = {"relatives_synonym_count": synonyms}
        for source, anchors in self._anchors.items():
            anchor = take(anchors, synset, -1).astype(int)
            if source == "above":
                means[source] = cells(sums, anchor, self.name) / take(sizes, anchor, 1)
            else:
                others = take(self._subtree_labels[1], anchor, 0) - synset_size
                total = cells(self._subtree_labels[0], anchor, self.name) - in_synset
                means[source] = total.clip(min=0) / others.clip(min=1)
                found[f"relatives_{source}_count"] = np.log1p(others.clip(min=0))
        return found | {f"relatives_{source}": np.log(mean + 0.01) for source, mean in means.items()}

    def _of_ancestor(self) -> dict[str, Floats | Bools]:
        evidence, row = self._ancestors, self.ancestor
        pair = evidence.layout.wordings["pair"].to_numpy()
        distance = take(evidence.layout.pairs["distance"].to_numpy()[pair], row, np.inf)
        size = np.log1p(self._arrays.descendants[evidence.layout.candidate[pair]])
        columns = {name: take(evidence.wordings[name].to_numpy(), row, 0) for name in ("share", "place", "in_glosses")}
        return {
            "ancestor_is": row >= 0,
            "ancestor_nearness": 1 / distance,
            "ancestor_size": take(size, row, 0),
            "ancestor_said": np.exp(take(evidence.wordings["said"].fillna(-8).to_numpy(), row, -np.inf) / 3),
            **{f"ancestor_{name}": values for name, values in columns.items()},
        }
