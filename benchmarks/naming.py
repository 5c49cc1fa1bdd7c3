"""The default ranker under the open protocol, on test words: the first tables of the model card. Needs the human sets.

With the argument `quick`, the ablation is left out.
"""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from _building import builder
from _shared import DATA, IMAGES, mean, table

import kindof
from kindof.build.examples import training_answers
from kindof.build.labels import read_lexicon
from kindof.build.naming.entries import Entries
from kindof.build.naming.evidence import SOURCES
from kindof.build.naming.people import People
from kindof.build.naming.ranker import Inherited, Named, Settings
from kindof.core import pictures
from kindof.evaluation.open_measures import calibration_error, open_measures
from kindof.gold.human import MAIN_SETS
from kindof.gold.sources import open_gold
from kindof.gold.tallies import answer_keys, tally
from kindof.gold.votes import bare_word
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.spelling import fold
from kindof.rankers.default.encoder import shipped_encoder
from kindof.rankers.default.names import shipped_names
from kindof.rankers.default.ranker import TRAINING_SETS
from kindof.rankers.default.table import open_table

taxonomy, names = builtin_taxonomy(), shipped_names()
answers = {name: open_gold(name, taxonomy).test_words().answers for name in MAIN_SETS}
golds = {name: tally(each, taxonomy) for name, each in answers.items()}


def measured(name: str, said: Sequence[Sequence[str]]) -> pd.DataFrame:
    """Top, Any and MRR for each word of a set, from each one's answers, best first."""
    rows = pd.Series(said, golds[name].words.index).explode().dropna().astype("str")
    return open_measures(pd.DataFrame({"item": rows.index, "key": answer_keys(rows, taxonomy).to_numpy()}), golds[name])


def kind_of_input(answer: kindof.Answer) -> str:
    entry = names.find(fold(answer.input))
    if entry is None or answer.source != "known":
        return "Guessed, or no answer"
    return "In the lexicon" if names.labelled[entry] else "In WordNet only"


def shipped(**options: Any) -> pd.DataFrame:
    """A row for each test word, through `kindof.rank`."""
    parts = {}
    for name, gold in golds.items():
        found = kindof.rank(gold.words["bare"].tolist(), **options)
        figures = measured(name, [[candidate.word for candidate in answer.candidates] for answer in found])
        probabilities = [answer.probability for answer in found]
        parts[name] = figures.assign(word=gold.words["bare"], p=probabilities, input=list(map(kind_of_input, found)))
    return pd.concat(parts)


def scores(test: pd.DataFrame) -> None:
    rows = []
    for name in MAIN_SETS:
        own = test.loc[name]
        for title, part in [(name, own), *own.groupby("input")]:
            rows.append([title, len(part), *(mean(part[measure]) for measure in ("top", "any", "mrr"))])
    table("Test words", ["", "Words", "Top", "Any", "MRR"], rows)
    result = kindof.evaluate("semeval-1a-test")["semeval"]["rankers"]["default"]
    print("\nSemEval 1A, unfitted:", {measure: result[measure] for measure in ("mrr", "mrr_interval", "map")})


def calibration(test: pd.DataFrame) -> None:
    answered = test.dropna(subset="p")
    is_guess = answered["input"].str.startswith("Guessed")
    spoken = answered.loc[["cao", "mcrae"]]
    parts = {"cao and mcrae": spoken, "wcl, known": answered[~is_guess].loc["wcl"], "Guesses": answered[is_guess]}
    rows = []
    for title, part in parts.items():
        error = calibration_error(part["p"].to_numpy(float), part["top"].to_numpy() / 100)
        rows.append([title, len(part), f"{100 * part['p'].mean():.1f}", f"{part['top'].mean():.1f}", f"{error:.3f}"])
    table("Calibration", ["", "Answers", "Mean probability, %", "Top", "Error"], rows)
    figure, [axes] = pictures.panels(1, 1, (4.6, 3.9))
    bins = spoken.groupby((spoken["p"] * 10).astype(int).clip(upper=9))
    axes.plot([0, 1], [0, 1], color=pictures.GREY, linewidth=1)
    axes.scatter(bins["p"].mean(), bins["top"].mean() / 100, 10 + 2 * bins.size(), color=pictures.BLUE, zorder=3)
    axes.set(
        title="cao and mcrae", xlabel="Probability given to the answer", ylabel="Share that were people's favourite"
    )
    pictures.save(figure, IMAGES / "reliability.png")


def by_set(top: pd.Series) -> list[str]:
    return [mean(top.loc[name]) for name in MAIN_SETS]


def first_answers(test: pd.DataFrame, said: Mapping[str, str]) -> pd.Series:
    """Top, for a system that gives these words these answers, and others none."""
    lists = {name: [[said[word]] if word in said else [] for word in test.loc[name]["word"]] for name in MAIN_SETS}
    return pd.concat({name: measured(name, each)["top"] for name, each in lists.items()})


def single_sources(test: pd.DataFrame) -> dict[str, pd.Series]:
    words, encoder = test["word"].tolist(), shipped_encoder()
    labels = {entry.key: entry.meanings[0][0] for entry in read_lexicon(DATA / "labels") if entry.meanings}
    encoded = {
        words[position]: encoder.names[column + 1]
        for batch in encoder.batches(words)
        for position, column in zip(batch.positions, batch.log_p[:, 1:].argmax(axis=1).tolist(), strict=True)
    }
    return {
        "Only ancestors (`--ancestors`)": shipped(ancestors=True)["top"],
        "Only the label's first name": first_answers(test, {w: labels[fold(w)] for w in words if fold(w) in labels}),
        "Only the encoder": first_answers(test, encoded),
    }


def refitted(test: pd.DataFrame, without: Sequence[str]) -> pd.Series:
    """Top, with the known words' answers from a fit that lacks some features. Guesses stay as they are."""
    evidence, settings = builder().names, Settings(without=without)
    entries = Entries(builder().meanings, open_table(taxonomy, "superordinate").sense_weights())
    inherited, ancestry = np.zeros(len(evidence.rows)), builder().ancestry
    if "ancestor_" in without:
        ancestry = ancestry._replace(share=np.zeros(len(evidence.rows)))
    named = Named(evidence, inherited, settings)
    training = People(
        named, inherited, ancestry, entries, {name: training_answers(name, taxonomy) for name in TRAINING_SETS}
    )
    bare = {name: each.assign(word=each["word"].map(bare_word)) for name, each in answers.items()}
    testing = People(named, inherited, ancestry, entries, bare)
    rows = np.union1d(training.table["row"], testing.table["row"])
    inherited[rows] = Inherited(evidence, settings).of(rows)
    best = testing.first_answers(training.calibration, training.predict(testing.table))
    said = dict(zip(test["word"], kindof.rank(test["word"])["answer"].fillna(""), strict=True))
    return first_answers(test, said | dict(zip(best["word"], best["answer"], strict=True)))


def ablation(test: pd.DataFrame) -> None:
    tops = {"Everything": test["top"], **single_sources(test)}
    for source in SOURCES:
        tops[f"Without the {source.rstrip('_')} features"] = refitted(test, [source])
    table("Ablation: Top", ["", *MAIN_SETS], [[title, *by_set(top)] for title, top in tops.items()])


if __name__ == "__main__":
    test_words = shipped()
    scores(test_words)
    calibration(test_words)
    if sys.argv[1:] != ["quick"]:
        ablation(test_words)
