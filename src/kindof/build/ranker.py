"""The default ranker: P(sense | word) × P(candidate | sense), and the word to say the candidate with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from kindof.build.choice import Choice, Recipe
from kindof.build.evidence import GROUPS, PLURAL_SHARE, Evidence
from kindof.build.examples import MODEL_LABELLED
from kindof.build.layout import Layout
from kindof.build.naming.ancestors import LabelEvidence
from kindof.core.arrays import Floats, Ints, expand, group_max, group_sum, softmax, starts_of
from kindof.gold.votes import Gold, word_hash
from kindof.lexicon.lookup import answer_words

FOLDS = 5
# The most that a plural which is a word too may outweigh its singular.
MOST_ODDS = 100


@dataclass(frozen=True)
class Settings:
    """Chosen by cross-validation on the training words."""

    groups: Sequence[str] = tuple(GROUPS)
    sharpness: float = 3.0
    """The target is vote shares raised to this power."""
    model_weight: float = 0.3
    usage_weight: float = 0.5
    """Added weight on SemCor's counts. Only answers that are ancestors can teach, so the fit alone overrates a rare
    sense with a well-named ancestor: a toy as a kind of dog. It is the most that cost nothing in cross-validation."""
    candidate: Recipe = Recipe(identity_ridge=2)
    sense: Recipe = Recipe(ridge=1, rounds=300, leaves=4, latent=True)
    say: Recipe = Recipe(rounds=150, leaves=4)


class Ranker:
    def __init__(
        self, evidence: Evidence, labels: LabelEvidence, golds: Mapping[str, Gold], settings: Settings = Settings()
    ) -> None:
        self.evidence, self.layout, self.settings = evidence, evidence.layout, settings
        self._golds, self._manners = golds, evidence.manners
        prefixes = tuple(GROUPS[group] for group in settings.groups)
        pairs = pd.concat([evidence.pairs, labels.pairs], axis=1)
        self._pairs = pairs[[name for name in pairs if str(name).startswith(prefixes)]]
        self._readings = pd.concat([evidence.readings, labels.readings], axis=1)
        self.table = pd.concat([self._rows(name, gold) for name, gold in golds.items()], ignore_index=True)
        self.table["item"] = self.table.groupby(["set", "item"], sort=False).ngroup()
        self.table["noun"] = self.table.groupby(["set", "noun"], sort=False).ngroup()
        self._candidates = self._fit_candidates(self.table)

    def _rows(self, name: str, gold: Gold) -> pd.DataFrame:
        words = gold.words
        folds = {word: word_hash(self.layout.taxonomy.words[word]) // 3 % FOLDS for word in np.unique(words).tolist()}
        return gold.votes.assign(
            set=name,
            noun=gold.pairs["noun"],
            member=gold.pairs["member"],
            word=words,
            pair=self.layout.rows_of(gold.pairs.drop_duplicates("noun")["member"].to_numpy())[1],
            winner=gold.winners,
            weight=self.settings.model_weight if name == MODEL_LABELLED else 1.0,
            fold=pd.Series(words).map(folds),
        )

    def _features(self, pairs: Ints) -> pd.DataFrame:
        return self._pairs.iloc[pairs].reset_index(drop=True)

    def _fit_candidates(self, table: pd.DataFrame) -> Choice:
        rows = table[table["chosen"]]
        pair, noun = rows["pair"].to_numpy(), rows["noun"].to_numpy()
        target = (rows["votes"].to_numpy() / group_max(rows["votes"].to_numpy(), noun)) ** self.settings.sharpness
        return Choice(
            self.settings.candidate, self._features(pair), noun, target, rows["weight"].to_numpy(), self._identity(pair)
        )

    def _identity(self, pairs: Ints) -> Ints | None:
        return self.layout.candidate[pairs] if "wordnet" in self.settings.groups else None

    def _scores(self, model: Choice, pairs: Ints, noun: Ints) -> Floats:
        return model.scores(self._features(pairs), noun, self._identity(pairs)) + self._manners.penalty[pairs]

    @cached_property
    def held_out(self) -> Floats:
        """The candidate model's score for each row of `table`, from a fit without that row's word."""
        scores = np.zeros(len(self.table))
        for fold in range(FOLDS):
            inside = (self.table["fold"] == fold).to_numpy()
            rows = self.table[inside]
            scores[inside] = self._scores(
                self._fit_candidates(self.table[~inside]), rows["pair"].to_numpy(), rows["noun"].to_numpy()
            )
        return scores

    @cached_property
    def temperature(self) -> float:
        """The factor on scores that makes a probability the chance of being people's favourite."""
        use = (self.table["chosen"] & (self.table["set"] != MODEL_LABELLED)).to_numpy()
        scores, noun, winner = (
            self.held_out[use],
            self.table["noun"].to_numpy()[use],
            self.table["winner"].to_numpy()[use],
        )
        top = scores == group_max(scores, noun)

        def surprise(factor: float) -> float:
            p = softmax(factor * scores, noun)[top].clip(1e-6, 1 - 1e-6)
            return -float(np.log(np.where(winner[top], p, 1 - p)).mean())

        return round(float(minimize_scalar(surprise, bounds=(0.2, 4)).x), 3)

    @cached_property
    def _held_out_p(self) -> Floats:
        """`held_out` as P(candidate | sense)."""
        return softmax(self.temperature * self.held_out, self.table["noun"].to_numpy())

    def raw_scores(self, members: Ints) -> Floats:
        """For the pairs of these members, in order."""
        noun, pairs = self.layout.rows_of(members)
        return self._scores(self._candidates, pairs, noun)

    @cached_property
    def given_sense(self) -> Floats:
        """By pair: P(candidate | sense)."""
        scores = self.raw_scores(np.arange(len(self.layout.taxonomy.lemmas)))
        return softmax(self.temperature * scores, self.layout.member)

    @cached_property
    def given_sense_held_out(self) -> Floats:
        """The same, but that each training word's is from a fit without it."""
        given = self.given_sense.copy()
        given[self.table["pair"]] = self._held_out_p
        return given

    def sense_features(self, readings: Ints, given: Floats) -> pd.DataFrame:
        """`given` is P(candidate | sense) for the readings' pairs."""
        owner, pair, mass = self.evidence.said_of_typed(readings)
        specific = np.exp(-self.evidence.pairs["wordnet_size"].to_numpy()[pair] / 2)

        def total(values: Floats, floor: float) -> Floats:
            return np.log(np.bincount(owner, values, len(readings)) + floor)

        return (
            self._readings.iloc[readings]
            .reset_index(drop=True)
            .assign(
                said=total(mass, 1e-4),
                said_specific=total(mass * specific, 1e-6),
                said_and_likely=total(mass * given, 1e-5),
                clear=total(given**2, 1e-2),
                familiar=np.bincount(
                    owner, given * self.evidence.pairs["wordnet_familiar"].to_numpy()[pair], len(readings)
                ),
                similar=np.bincount(
                    owner, given * self.evidence.pairs["encoder_word_label"].to_numpy()[pair], len(readings)
                ),
            )
        )

    @cached_property
    def sense_examples(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Each sense of each word that people answered, with its chance of giving their favourite; and its features."""
        table = self.table.assign(given=self._held_out_p)
        table = table[table["set"] != MODEL_LABELLED]
        table = table.merge(self.layout.readings[["word", "member"]].reset_index(names="reading"))
        share = table["votes"] / table.groupby("item")["votes"].transform("max")
        by_sense = table.assign(success=table["given"] * share**self.settings.sharpness).groupby("noun", sort=False)
        senses = by_sense[["item", "reading"]].first().assign(success=by_sense["success"].sum())
        features = self.sense_features(senses["reading"].to_numpy(), table["given"].to_numpy())
        return senses, features.set_index(senses.index)

    def fit_senses(self, senses: pd.DataFrame, features: pd.DataFrame) -> Choice:
        senses = senses[senses.duplicated("item", keep=False)]
        item, target = senses["item"].to_numpy(), senses["success"].to_numpy() + 0.003
        return Choice(self.settings.sense, features.loc[senses.index], item, target, np.ones(len(item)))

    def senses(self, given: Floats) -> Floats:
        """P(sense | word) for every reading, from P(candidate | sense) for every pair."""
        readings = self.layout.readings
        features = self.sense_features(
            np.arange(len(readings)), given[self.layout.rows_of(readings["member"].to_numpy())[1]]
        )
        word, member = readings["word"].to_numpy(), readings["member"].to_numpy()
        scores = self.fit_senses(*self.sense_examples).scores(features, word) + self._manners.sense_penalty[member]
        usage = np.where(features["as_plural"], PLURAL_SHARE, 1) * self.layout.arrays.member_tagged[member]
        scores += self.settings.usage_weight * np.log(usage + 2)
        return softmax(scores, word)

    def say_examples(self) -> pd.DataFrame:
        """For each candidate that got votes and has several lemmas: how many of them used each lemma."""
        taxonomy, found = self.layout.taxonomy, []
        for name, gold in self._golds.items():
            rows = self.table[self.table["set"] == name]
            ballots = gold.ballots[gold.ballots["row"] >= 0].groupby(["row", "answer"])["votes"].sum().reset_index()
            pair = rows["pair"].to_numpy()[ballots["row"]]
            ballot, wording = expand(starts_of(self.layout.wordings["pair"].to_numpy(), 0), pair)
            words = [answer_words(taxonomy, answer) for answer in ballots["answer"]]
            used = [
                word in words[at]
                for at, word in zip(
                    ballot,
                    self.layout.arrays.member_word[self.layout.wordings["lemma"].to_numpy()[wording]],
                    strict=True,
                )
            ]
            row = rows.iloc[ballots["row"].to_numpy()[ballot]]
            votes = (
                ballots["votes"].to_numpy()[ballot]
                * used
                / rows.groupby("noun")["votes"].transform("max")[row.index].to_numpy()
            )
            found.append(pd.DataFrame({"group": row.index, "wording": wording, "votes": votes * row["weight"]}))
        examples = pd.concat(found).groupby(["group", "wording"], as_index=False)[["votes"]].sum()
        return examples[examples.duplicated("group", keep=False)]

    def fit_wordings(self, examples: pd.DataFrame) -> Choice:
        wording, group, votes = (examples[name].to_numpy() for name in ("wording", "group", "votes"))
        lemma = self.layout.wordings["lemma"].to_numpy()[wording]
        return Choice(
            self.settings.say, self.evidence.wordings.iloc[wording], group, votes, group_sum(votes, group), lemma
        )

    @cached_property
    def wording_p(self) -> Floats:
        """By wording: P(lemma | candidate)."""
        pair, lemma = (self.layout.wordings[name].to_numpy() for name in ("pair", "lemma"))
        scores = self.fit_wordings(self.say_examples()).scores(self.evidence.wordings, pair, lemma)
        return softmax(scores + self._manners.say_penalty, pair)

    def says(self) -> Ints:
        """For every pair, the place in its synset of the lemma to say it with."""
        likeliest = pd.Series(self.wording_p).groupby(self.layout.wordings["pair"].to_numpy()).idxmax()
        return self.evidence.wordings["place"].to_numpy(int)[likeliest]


def sense_weights(layout: Layout, readings: Floats) -> Floats:
    """A weight of at most 1 for each member, such that the senses of any word keep the proportions of `readings`.

    A word's senses together weigh what its SemCor count does, which settles 'leaves'. A plural that is a word too,
    such as 'shoes', weighs what gives it the right odds against its singular.
    """
    arrays = layout.arrays
    word, member = layout.readings["word"].to_numpy(), layout.readings["member"].to_numpy()
    own = arrays.member_word[member] == word
    share = np.zeros(len(arrays.member_word))
    share[member[own]] = readings[own] / group_sum(readings[own], word[own])
    usage = np.bincount(arrays.member_word, arrays.member_tagged) + 1
    mass = usage / (usage.max() * MOST_ODDS)
    as_plural = np.bincount(word, readings * ~own)
    rivals = np.bincount(word, (share * mass[arrays.member_word])[member] * ~own)
    odds = ((1 - as_plural) / as_plural.clip(min=1e-9)).clip(1e-6, MOST_ODDS)
    return share * np.where(rivals > 0, odds * rivals, mass)[arrays.member_word]
