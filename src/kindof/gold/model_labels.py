"""The `model_choice` gold: a language model's answers to the paper's question. No person gave any of them.

The labels and their prompts lie in the folder `model_labelled`, and docs/gold-standards.md says how they were made.
"""

import random
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kindof.candidates.pairs import make_pairs
from kindof.gold.table import clean
from kindof.lexicon.taxonomy import Taxonomy

NAME = "model_choice"
ABOUT = (
    "Model-labelled: a language model got the paper's instruction and each noun's shuffled candidates, in five "
    "independent passes. It stands in for the paper's task, and says nothing of how far people agree."
)
TASK = "model"
"""What the `task` column holds, so that these answers are never taken for people's choices."""
FAIR_SHARE = 0.9
"""How much of a test sample the labels must cover, to stand for all of it."""
FOLDER = Path(__file__).with_name("model_labelled")


def shuffled(
    name: str, number: int, candidates: Sequence[Sequence[str]]
) -> tuple[list[tuple[int, list[str]]], list[int]]:
    """The order in which pass `number` showed the nouns of the set `name`, whose `candidates` are nearest first.

    First comes the forced choice, as each noun's position in `candidates` with its own shuffled. Then come the
    positions for the free answers.
    """
    generator, size = random.Random(f"{name}{number}"), len(candidates)
    nouns = generator.sample(range(size), size)
    choice = [(at, generator.sample(candidates[at], len(candidates[at]))) for at in nouns]
    return choice, generator.sample(range(size), size)


def read_labels(name: str) -> pd.DataFrame:
    """A file of the folder, such as "sample-choice". Where a pass skipped a noun, there is no row."""
    labels = pd.read_csv(FOLDER / f"{name}.csv", keep_default_na=False, dtype={"key": str})
    return labels[labels["answer"] != ""]


def as_choices(labels: pd.DataFrame, nouns: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """The `labels` for those `nouns` that have the same `word` and `sense`, each tied to the candidate that it names.

    `nouns` also has `member`. The result may have no rows.
    """
    pairs = make_pairs(taxonomy, nouns["member"].to_numpy())
    offered = nouns[["word", "sense"]].iloc[pairs["noun"]]
    offered = offered.assign(answer=pairs["label"].to_numpy(), answer_synset=taxonomy.arrays.names[pairs["candidate"]])
    covered = nouns[["word", "sense"]].merge(labels[["word", "sense", "answer"]])
    return covered.merge(offered, how="left").fillna({"answer_synset": ""}).assign(task=TASK)


def sample_choices(taxonomy: Taxonomy, sample: pd.DataFrame, part: str) -> pd.DataFrame | None:
    """The answers for the nouns of a sample's test or development `part`, or None if none of them was labelled."""
    choices = as_choices(read_labels("sample-choice"), sample[sample["sample"] == part], taxonomy)
    return None if choices.empty else clean(choices, name=NAME)
