"""What the model's labels can tell: how near they come to people's, and why association wins on free answers."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from kindof.counts.resources import Resources
from kindof.evaluation.metrics import Judge
from kindof.features.base import extract
from kindof.features.paper import LR, PMI, SD
from kindof.gold.human import MIN_VOTES
from kindof.gold.model_labels import as_choices, read_labels
from kindof.gold.sources import named_answers
from kindof.gold.table import clean
from kindof.gold.votes import Gold, resolve
from kindof.lexicon.taxonomy import Taxonomy
from kindof.report.verdicts import MIN_NOUNS, Estimate, difference_of_means, mean

PASSES = 3
"""Each cell of the two-by-two uses this many, so that ties are as likely in one as in another."""
KEY_LENGTH = 12
CHOICE, FREE, PEOPLE = "model-labelled choices", "model-labelled free answers", "people's free answers"


def senses_meant(gold: Gold, taxonomy: Taxonomy) -> pd.DataFrame:
    """A gold's nouns as the model was shown them: `word` as the wordnet spells it, `sense` and `member`."""
    arrays, member = taxonomy.arrays, gold.nouns["member"].to_numpy()
    columns = {"word": arrays.lemmas[member], "sense": arrays.names[arrays.member_synset[member]], "member": member}
    return pd.DataFrame(columns, gold.nouns.index)


def against_quoted(taxonomy: Taxonomy) -> list[dict[str, Any]]:
    """For each noun whose favourite the paper quotes: that, the model's, and how far the two are the same (0 to 1)."""
    quoted = resolve(named_answers("quoted"), taxonomy)
    nouns = senses_meant(quoted, taxonomy)
    choices = as_choices(read_labels("quoted-choice"), nouns, taxonomy)
    favourites = quoted.pairs["label"][quoted.winners & quoted.chosen].groupby(quoted.votes["item"]).agg(list)
    rows = []
    for word, people in zip(nouns["word"], favourites, strict=True):
        if model := choices["answer"][choices["word"] == word].mode().tolist():
            same = len(set(model) & set(people)) / len(model)
            rows.append({"word": word, "people": people, "model": model, "same": same})
    return rows


def cao_keys(cao: pd.DataFrame, nouns: pd.DataFrame) -> list[str]:
    """What stands for each noun in the files of labels. It cannot be worked out without that set's whole word list."""
    words = "\n".join(sorted(set(cao["word"])))
    texts = (f"{words}\n{word}\n{sense}" for word, sense in zip(nouns["word"], nouns["sense"], strict=True))
    return [hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH] for text in texts]


class TaskOrNouns:
    """Association's lead over distance, in each cell of a two-by-two: the sample's nouns or `cao`'s, by two tasks.

    The four cells are model-labelled. Within a set of nouns both tasks are scored on the same senses, and only on the
    nouns that have an ancestor among their free answers. People's free answers to `cao` stand beside them.
    """

    def __init__(self, cao: pd.DataFrame, resources: Resources) -> None:
        """`cao` is that set's table of answers."""
        self._resources, taxonomy = resources, resources.taxonomy
        people = resolve(cao, taxonomy, MIN_VOTES["cao"])
        nouns = senses_meant(people, taxonomy)
        nouns["key"] = cao_keys(cao, nouns)
        self.figures = {
            "sample": self._by_task(read_labels("sample-choice"), read_labels("sample-free")),
            "cao": self._by_task(read_labels("cao-choice").merge(nouns), read_labels("cao-free").merge(nouns)),
        }
        """For each set of nouns and each task: a row for each noun, and a column for each (ranker, measure).

        ("counts", "together") is how many of the noun's candidates ever occur with it.
        """
        if self.figures["cao"]:
            self.figures["cao"][PEOPLE] = self._scored(people)

    def _by_task(self, choices: pd.DataFrame, free: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Empty if this wordnet does not have the senses that were labelled."""
        taxonomy, figures = self._resources.taxonomy, {}
        if choices.empty:
            return {}
        for task, labels in (CHOICE, choices), (FREE, free):
            labels = labels[labels["pass"] <= PASSES][["word", "sense", "answer"]]
            gold = resolve(clean(labels), taxonomy)
            if len(gold.nouns) < MIN_NOUNS:
                return {}
            if task == CHOICE:
                gold = resolve(clean(as_choices(labels, senses_meant(gold, taxonomy), taxonomy)), taxonomy)
            figures[task] = self._scored(gold)
        return figures

    def _scored(self, gold: Gold) -> pd.DataFrame:
        judge, features = Judge(gold), extract([LR, PMI, SD], gold.pairs, self._resources)
        figures = pd.concat({name: judge(features[name].to_numpy())[["ra", "em"]] for name in features}, axis=1)
        together = self._resources.contingency(gold.pairs)[2][gold.chosen] > 0
        figures["counts", "together"] = np.bincount(judge.noun, together)
        figures.index = pd.Index(gold.nouns["member"])
        return figures[~figures.index.duplicated()]

    @property
    def has_data(self) -> bool:
        return all(self.figures.values())

    def shared(self, nouns: str) -> pd.Index:
        """Those of a set's nouns that can be scored under both tasks."""
        return self.figures[nouns][CHOICE].index.intersection(self.figures[nouns][FREE].index)

    def leads(self, nouns: str, task: str, ranker: str, measure: str, *, every_noun: bool = False) -> pd.Series:
        """For each noun, the ranker's figure less SD's. With `every_noun`, also where one task cannot score it."""
        figures = self.figures[nouns][task]
        leads = figures[ranker, measure] - figures["SD", measure]
        return leads if every_noun else leads[self.shared(nouns)]

    def lead(self, nouns: str, task: str, ranker: str, measure: str) -> Estimate:
        return mean(self.leads(nouns, task, ranker, measure))

    def effects(self, ranker: str, measure: str) -> dict[str, Estimate]:
        """How much the lead grows with each change. The first two are averaged over the other factor."""
        sample_choice, sample_free = (self.leads("sample", task, ranker, measure) for task in (CHOICE, FREE))
        cao_choice, cao_free, people = (self.leads("cao", task, ranker, measure) for task in (CHOICE, FREE, PEOPLE))
        on_sample, on_cao = sample_free - sample_choice, cao_free - cao_choice
        return {
            "task": difference_of_means(on_cao / 2, -on_sample / 2),
            "nouns": difference_of_means((cao_choice + cao_free) / 2, (sample_choice + sample_free) / 2),
            "task on the sample": mean(on_sample),
            "task on cao": mean(on_cao),
            "nouns in choices": difference_of_means(cao_choice, sample_choice),
            "nouns in free answers": difference_of_means(cao_free, sample_free),
            "interaction": difference_of_means(on_cao, on_sample),
            "people": mean(people - cao_free),
        }
