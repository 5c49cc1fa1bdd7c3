"""What not to answer with, however likely the models make it. No training set has enough such nouns to teach this."""

import re
from functools import cached_property

import numpy as np

from kindof.build.layout import Layout
from kindof.core.arrays import Bools, Floats
from kindof.rankers.default.manners import DEMEANING

NEVER = -20.0
DISCOURAGED = -2.0
_OFFENSIVE = re.compile(
    r"\b(offensive|derogatory|disparaging|pejorative|obscene|vulgar|insulting|contemptuous|racist|abusive)"
    r" (\w+ )?(terms?|names?|words?|slang|epithet|expression|reference)\b"
    r"|\bslur\b"
    r"|(\b(as|considered|often|sometimes|now|usually) (\w+ )?|\()(offensive|derogatory|disparaging|pejorative)"
)


class Manners:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._arrays, self._taxonomy = layout, layout.arrays, layout.taxonomy
        self._supersense = self._arrays.supersense_names

    @cached_property
    def _marked(self) -> Bools:
        """By synset: a person or a group whose gloss calls its names offensive."""
        offensive = np.array([bool(_OFFENSIVE.search(gloss)) for gloss in self._taxonomy.glosses])
        return np.isin(self._supersense, ["person", "group"]) & offensive

    @cached_property
    def people(self) -> Bools:
        """By synset. WordNet files imaginary beings with people, but a dragon may be called a monster."""
        organism = self._taxonomy.names.all.index("organism.n.01")
        return (self._supersense == "person") & (self._arrays.above[:, [organism]].toarray()[:, 0] > 0)

    @cached_property
    def rude(self) -> Bools:
        """By member."""
        arrays = self._arrays
        demeaning = self.people[arrays.member_synset] & arrays.words.isin(DEMEANING)[arrays.member_word]
        return self._marked[arrays.member_synset] | demeaning

    @cached_property
    def barred(self) -> Bools:
        """By synset: one whose label is rude."""
        return self.rude[self._arrays.first_member[:-1]]

    @cached_property
    def rude_pairs(self) -> Bools:
        """By pair: whether the candidate is barred, or is a kind of person that is reached through a barred one."""
        arrays, sense, candidate = self._arrays, self._layout.pairs["sense"].to_numpy(), self._layout.candidate
        through = (arrays.above[:, self.barred] @ arrays.above[self.barred])[sense, candidate] > 0
        return self.barred[candidate] | (through & (self._supersense[candidate] == "person"))

    @cached_property
    def penalty(self) -> Floats:
        """By pair: against what is rude, and against the emptiest categories."""
        is_empty = self._arrays.descendants[self._layout.candidate] > len(self._taxonomy) / 3
        return NEVER * self.rude_pairs + DISCOURAGED * is_empty

    @cached_property
    def sense_penalty(self) -> Floats:
        """By member: a word that has an inoffensive sense is taken in that."""
        return DISCOURAGED * self._marked[self._arrays.member_synset]

    @cached_property
    def say_penalty(self) -> Floats:
        """By wording: never a rude name, nor the word that was asked about."""
        pair, lemma = (self._layout.wordings[name].to_numpy() for name in ("pair", "lemma"))
        itself = self._arrays.member_word[lemma] == self._arrays.member_word[self._layout.member[pair]]
        return NEVER * self.rude[lemma] + 5 * NEVER * itself
