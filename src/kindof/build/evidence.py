"""What the default ranker knows about each pair, each way to say it, and each sense. None of it is anyone's vote."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from wordfreq import get_frequency_dict

from kindof.build.layout import Layout
from kindof.build.lm import LanguageModels
from kindof.build.manners import Manners
from kindof.core.arrays import Bools, Floats, Ints, expand, group_max, group_sum, locate, starts_of, take
from kindof.counts.resources import Resources
from kindof.features.base import extract
from kindof.features.paper import SIX
from kindof.gold.genus import Mentions
from kindof.lexicon.spelling import head

# The log probability of a name that the language model gave next to none.
UNSAID = -16.0
# The running words whose nouns SemCor tags, and the uses that a word is given before any is counted.
SEMCOR_WORDS, PRIOR_USES = 350_000, 4
# The share of its first token's probability that a longer name gets.
FIRST_TOKEN_SHARE = 0.15
# A phrase's count in the built-in corpus, over this, is on the scale of wordfreq's rates.
PHRASE_WORDS = 3e7
# A noun that is neither common nor rare: once in a million words.
USUAL_ZIPF = 3
# Of a singular's uses, the part that is in the plural.
PLURAL_SHARE = 0.3
# The paper's features but H, whose counts are from the Brown corpus, which forbids commercial use.
PAPER = [extractor for extractor in SIX if extractor.name != "H"]
# The groups of pair features, for the ablation.
GROUPS = {
    "paper": "paper_",
    "wordnet": "wordnet_",
    "glosses": "gloss_",
    "encoder": "encoder_",
    "causal": "causal_",
    "labels": "label_",
}
BY_FAME = ("causal", "mass"), ("wordnet", "size"), ("wordnet", "familiar"), ("paper", "SD"), ("glosses", "early")
SUPERSENSES = ("animal", "artifact", "food", "plant", "person", "act", "location", "substance")


def mean_by(values: Floats | Bools, *keys: Any) -> Floats:
    """For each row, the mean of its group, without NaN."""
    return pd.Series(values).groupby(list(keys)).transform("mean").to_numpy()


class Evidence:
    def __init__(self, layout: Layout, models: LanguageModels) -> None:
        self.layout, self.models, self.arrays = layout, models, layout.arrays
        self.resources, self.manners = Resources(layout.taxonomy), Manners(layout)
        self._pair, self._lemma, self._counts = (
            layout.wordings[name].to_numpy() for name in ("pair", "lemma", "counts")
        )
        self._sense = layout.pairs["sense"].to_numpy()
        self._parent = self.arrays.ancestor_ids[self.arrays.ancestor_starts[self._sense]]

    @cached_property
    def lemmas(self) -> pd.DataFrame:
        """By member: how good a name it is for its synset."""
        arrays, listed = self.arrays, get_frequency_dict("en")
        word, tagged = arrays.member_word, arrays.member_tagged
        counted = self.resources.frequency(pd.Series(word))
        # wordfreq would estimate a phrase from its words, so phrases are taken from the corpus.
        rate = np.array([listed.get(each, 0) for each in arrays.words])[word]
        zipf = 9 + np.log10(np.where(rate > 0, rate, (counted + 0.1) / PHRASE_WORDS))
        # 'have' is common, but not as a noun: SemCor would have tagged it as one far more often if it were.
        usage = np.bincount(word, tagged)[word]
        as_noun = np.log10((3 * usage + PRIOR_USES) / (rate * SEMCOR_WORDS + PRIOR_USES)).clip(max=0)
        weight = tagged + 1 / (1 + arrays.member_rank)
        share = weight / group_sum(weight, word)
        return pd.DataFrame({
            "zipf": zipf,
            "familiar": zipf + as_noun + np.log10(share),
            "as_noun": as_noun,
            "counted": np.log1p(counted),
            "tagged": np.log1p(tagged),
            "share": share,
            "rank": arrays.member_rank,
            "senses": np.diff(arrays.word_starts)[word],
            "place": arrays.member_place,
            "letters": arrays.lemmas.str.len(),
            "parts": arrays.lemmas.str.count("[ -]"),
            "capital": arrays.lemmas != arrays.words[word],
        }).astype(np.float32)  # fmt: skip

    def _best(self, values: Floats, where: Any, default: float) -> Floats:
        """For each pair, the largest value among some of its lemmas."""
        best = np.full(len(self._sense), float(default))
        np.fmax.at(best, self._pair[where], values[where])
        return best

    @cached_property
    def heads(self) -> Ints:
        """By word: the word that is its head, or -1."""
        return self.arrays.words.get_indexer(pd.Index([head(word) for word in self.arrays.words]))

    @cached_property
    def _mentions(self) -> tuple[Ints, Floats]:
        mentions, size = Mentions(self.layout.taxonomy), len(self.arrays.words)
        found = sorted(
            (synset * size + word, place + length / 10)
            for synset, gloss in enumerate(self.layout.taxonomy.glosses)
            for word, (place, length) in mentions(gloss).items()
        )
        return np.array([key for key, _ in found]), np.array([place for _, place in found])

    def mentioned_at(self, synsets: Ints, words: Ints) -> Floats:
        """How far into each synset's gloss each word comes; NaN if it does not."""
        keys, places = self._mentions
        return take(
            places,
            np.where(words < 0, -1, locate(keys, synsets.astype(np.int64) * len(self.arrays.words) + words)),
            np.nan,
        )

    @cached_property
    def _place_in_gloss(self) -> Floats:
        """By wording: how far into the noun's gloss that lemma comes; NaN if it does not."""
        return self.mentioned_at(self._sense[self._pair], self.arrays.member_word[self._lemma])

    def _mass(self, said: Floats, wordings: Ints | slice) -> Floats:
        """Only the first token of a longer name is scored, so it gets a fraction of that token's probability."""
        whole = self.models.length[self._lemma[wordings]] == 1
        return np.nan_to_num(np.exp(said)) * self._counts[wordings] * np.where(whole, 1, FIRST_TOKEN_SHARE)

    @cached_property
    def wordings(self) -> pd.DataFrame:
        """Row for row with the layout's wordings."""
        member, lemma, models = self.layout.member[self._pair], self._lemma, self.models
        word, sense = self.arrays.member_word[lemma], self._sense[self._pair]
        said, place = models.log_p(member, models.first_token[lemma]), self._place_in_gloss
        table = self.lemmas.iloc[lemma].reset_index(drop=True)
        return table.assign(
            said=np.where(np.isnan(said), mean_by(said, sense, lemma), said),
            said_overall=mean_by(said, lemma),
            tokens=models.length[lemma],
            in_gloss=~np.isnan(place),
            in_glosses=mean_by(~np.isnan(place), lemma),
            is_head=self.heads[self.arrays.member_word[member]] == word,
            counts=self._counts,
        ).astype(np.float32)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Row for row with the layout's pairs."""
        six = extract(PAPER, self.layout.pairs, self.resources)
        six[["FR", "LR"]] = np.log1p(six[["FR", "LR"]])
        groups: dict[str, Any] = {
            "paper": six,
            "wordnet": self._wordnet(),
            "glosses": self._glosses(),
            "encoder": self._encoder(),
            "causal": self._causal(),
        }
        # People take a common noun further up than a rare one, so the same evidence counts differently for the two.
        fame = groups["wordnet"]["noun_zipf"] - USUAL_ZIPF
        for group, name in BY_FAME:
            values = np.asarray(groups[group][name])
            groups[group][f"{name}_by_fame"] = fame * (values - values.mean())
        return pd.DataFrame({
            GROUPS[group] + str(name): np.asarray(values, dtype=np.float32)
            for group, columns in groups.items()
            for name, values in columns.items()
        })  # fmt: skip

    def _wordnet(self) -> dict[str, Any]:
        arrays, member, candidate = self.arrays, self.layout.member, self.layout.candidate
        label, size = self.lemmas.iloc[arrays.first_member[candidate]], np.log1p(arrays.descendants)
        familiar = self._best(self.wordings["familiar"].to_numpy(), self._counts, 0)
        by_noun, own_head = pd.Series(familiar).groupby(member), self.heads[arrays.member_word[member]]
        return {
            **{f"label_{name}": label[name] for name in ("zipf", "share", "rank", "parts", "capital")},
            "familiar": familiar,
            "familiar_over_nearer": familiar - by_noun.cummax().groupby(member).shift().fillna(0),
            "familiar_over_next": familiar - by_noun.shift(-1).fillna(0),
            "tagged": np.log1p(np.bincount(arrays.member_synset, arrays.member_tagged))[candidate],
            "lemmas": np.diff(arrays.first_member)[candidate],
            "size": size[candidate],
            "size_step": size[candidate]
            - pd.Series(size[candidate]).groupby(member).shift().fillna(pd.Series(size[self._sense])),
            "children": np.log1p(arrays.children)[candidate],
            "depth": arrays.depth[candidate],
            "same_supersense": arrays.supersense[candidate] == arrays.supersense[self._sense],
            "is_head": self._best(self.wordings["is_head"].to_numpy(), self._counts, 0),
            "shares_head": (self.heads[arrays.label_word[candidate]] == own_head) & (own_head >= 0),
            "noun_zipf": self.lemmas["zipf"].to_numpy()[member],
            "noun_proper": arrays.proper[self._sense],
            "noun_size": size[self._sense],
        }

    def _glosses(self) -> dict[str, Any]:
        member, candidate = self.layout.member, self.layout.candidate
        early = self._best(1 / (2 + self._place_in_gloss), self._counts, 0)
        is_genus = (early > 0) & (early == group_max(early, member))
        return {
            "early": early,
            "genus": is_genus,
            "head": ~np.isnan(self.mentioned_at(self._sense, self.heads[self.arrays.label_word[candidate]])),
            "genus_overall": mean_by(is_genus, candidate),
            "named_overall": mean_by(early > 0, candidate),
            "named_by_siblings": mean_by(early > 0, self._parent, candidate),
        }

    def _encoder(self) -> dict[str, Any]:
        found = {name: self.models.cosine(name) for name in ("word_label", "word_candidate", "sense_label")}
        return {**found, "word_label_overall": mean_by(found["word_label"], self.layout.candidate)}

    def _causal(self) -> dict[str, Any]:
        member, candidate, models = self.layout.member, self.layout.candidate, self.models
        said, whole = self.wordings["said"].to_numpy(), models.length[self._lemma] == 1
        known = np.bincount(self._pair, ~np.isnan(said)) > 0

        def unless_unasked(values: Floats) -> Floats:
            """A lemma that was not asked about takes its synonyms' mean, or else its siblings'."""
            values = np.where(known, values, np.nan)
            for keys in (self._sense, candidate), (self._parent, candidate), (candidate,):
                values = np.where(np.isnan(values), mean_by(values, *keys), values)
            return np.nan_to_num(values, nan=float(np.nanmin(values)))

        log_mass = unless_unasked(np.log(np.bincount(self._pair, self._mass(said, slice(None))) + np.exp(UNSAID)))
        total = group_sum(np.exp(log_mass), member)
        share = np.exp(log_mass) / total
        head_said = models.log_p(member[self._pair], models.head_token[self._lemma])
        asked = models.asked[member] >= 0
        # 'living thing' begins as 'living' does: a token that is a whole candidate says little about a longer name.
        shadowed = ~whole & (mean_by(whole, member[self._pair], models.first_token[self._lemma]) > 0)
        found = {
            "mass": log_mass,
            "plain_mass": np.exp(log_mass),
            "mass_by_total": total * log_mass,
            "shadowed": self._best(shadowed.astype(float), slice(None), 0),
            "unshadowed": self._best(said, ~whole & ~shadowed & self._counts, UNSAID),
            "whole": unless_unasked(self._best(said, whole & self._counts, UNSAID)),
            "part": unless_unasked(self._best(said, ~whole & self._counts, UNSAID)),
            "head": unless_unasked(np.where(asked, self._best(head_said, slice(None), UNSAID), np.nan)),
            "over_prior": log_mass - mean_by(log_mass, candidate),
            "share": share,
            "share_synonyms": mean_by(share, self._sense, candidate),
            "share_siblings": mean_by(share, self._parent, candidate),
            "share_overall": mean_by(share, candidate),
            "noun_total": np.log(total),
        }
        for name in ("expected_label", "expected_candidate"):
            found[name] = unless_unasked(np.where(asked, models.cosine(name), np.nan))
        return found

    @cached_property
    def readings(self) -> pd.DataFrame:
        """Row for row with the layout's readings."""
        layout, arrays, models = self.layout, self.arrays, self.models
        word, member, typed = (layout.readings[name].to_numpy() for name in ("word", "member", "typed"))
        sense, as_plural = arrays.member_synset[member], arrays.member_word[member] != word
        weight = (arrays.member_tagged[member] + 0.5) * np.where(as_plural, PLURAL_SHARE, 1)
        own = self.lemmas.iloc[member].reset_index(drop=True)
        supersense = arrays.supersense_names[sense]
        below = layout.pairs.drop_duplicates(["sense", "candidate"])
        named_below = ~np.isnan(self._place_in_gloss)
        return pd.DataFrame({
            **own[["tagged", "place", "capital"]],
            "rank": np.log1p(own["rank"]),
            "first": own["rank"] == 0,
            "share": np.log(weight / group_sum(weight, word)),
            "as_plural": as_plural,
            "synset_tagged": np.log1p(np.bincount(arrays.member_synset, arrays.member_tagged))[sense],
            "best_name": own["zipf"] - group_max(self.lemmas["zipf"].to_numpy(), arrays.member_synset)[member],
            "proper": arrays.proper[sense],
            "size": np.log1p(np.bincount(below["candidate"], minlength=len(arrays.proper)))[sense],
            "named_below": np.log1p(np.bincount(self._lemma, named_below, len(arrays.member_word)))[member],
            "gloss_length": np.log1p([len(gloss) for gloss in layout.taxonomy.glosses])[sense],
            **{f"is_{name}": supersense == name for name in SUPERSENSES},
            "word_sense": models.cosine("word_sense"),
            "expected_sense": np.where(models.asked[typed] >= 0, models.cosine("expected_sense"), 0),
        }).astype(np.float32)  # fmt: skip

    def said_of_typed(self, readings: Ints) -> tuple[Ints, Ints, Floats]:
        """For the pairs of some readings: the reading, the pair, and the model's mass on it, given the bare word."""
        layout, models = self.layout, self.models
        owner, pair = layout.rows_of(layout.readings["member"].to_numpy()[readings])
        at, wording = expand(starts_of(self._pair, 0), pair)
        lemma = self._lemma[wording]
        said = models.log_p(layout.readings["typed"].to_numpy()[readings][owner][at], models.first_token[lemma])
        return owner, pair, np.bincount(at, self._mass(said, wording), len(pair)).astype(float)
