"""The default ranker on another edition: its scores carried over by sense key, and inherited by nouns that are new."""

from pathlib import Path

import numpy as np
import pandas as pd

from kindof.candidates.pairs import all_pairs, basic_pairs
from kindof.core.arrays import Ints, group_sum, take
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.packing import write_table
from kindof.rankers.default.table import AnswerTable

FLOOR = 1e-4


def carry_over(shipped: AnswerTable, taxonomy: Taxonomy, level: str, path: Path) -> None:
    source, arrays = shipped.taxonomy, taxonomy.arrays
    old_member = _same_members(source, taxonomy)
    old_synset = _same_synsets(old_member, source, taxonomy)
    # A new word for a known synset takes the scores of that synset's first lemma.
    stand_in = np.where(
        old_member >= 0, old_member, take(source.arrays.first_member, old_synset, -1)[arrays.member_synset]
    )
    array = shipped.store.array
    old = pd.DataFrame({
        "member": np.repeat(np.arange(len(source.lemmas)), np.diff(array("candidates.starts"))),
        "candidate": array("candidates"),
        "probability": shipped.probabilities(),
        "word": source.arrays.member_word[source.arrays.first_member[array("candidates")] + array("says")],
    })  # fmt: skip
    rows = all_pairs(taxonomy) if level == "superordinate" else basic_pairs(taxonomy)
    keys = pd.DataFrame({"member": stand_in[rows["member"]].astype(int), "candidate": old_synset[rows["candidate"]]})
    carried = keys.merge(old, how="left")
    rows["probability"] = carried["probability"]
    known = (rows["probability"].fillna(0).groupby(rows["member"]).transform("sum") > 0.5).to_numpy()
    rows["probability"] = (
        rows["probability"].where(known, _inherited(rows, known, taxonomy)).fillna(0).clip(lower=FLOOR)
    )
    rows["probability"] /= group_sum(rows["probability"].to_numpy(), rows["member"].to_numpy())
    rows["say"] = _says(rows, carried["word"], source, taxonomy)

    weights = take(shipped.sense_weights(), old_member, np.nan)
    least = pd.Series(weights).groupby(arrays.member_word).transform("min").fillna(1).to_numpy()
    weights = np.where(np.isnan(weights), least / (1 + arrays.member_rank), weights)
    fitted = take(array("fitted"), source.arrays.words.get_indexer(arrays.words), 0) > 0
    inherited = np.bincount(rows["member"], ~known, len(taxonomy.lemmas)) > 0
    write_table(path, taxonomy, rows, weights, fitted, shipped.store.meta, inherited)


def _same_members(source: Taxonomy, taxonomy: Taxonomy) -> Ints:
    """Each member's id in the source, or -1: by sense key, and failing that by word and gloss."""
    by_key = {source.key(member): member for member in range(len(source.lemmas))}

    def described(each: Taxonomy) -> list[tuple[str, str]]:
        words, glosses = each.words.all, each.glosses.all
        return [
            (words[word], glosses[synset]) for word, synset in zip(each.member_word, each.member_synset, strict=True)
        ]

    by_gloss = {description: member for member, description in enumerate(described(source))}
    return np.array(
        [by_key.get(taxonomy.key(at), by_gloss.get(each, -1)) for at, each in enumerate(described(taxonomy))]
    )


def _same_synsets(old_member: Ints, source: Taxonomy, taxonomy: Taxonomy) -> Ints:
    """Each synset's id in the source, by the earliest of its members that is there; or -1."""
    known = np.flatnonzero(old_member >= 0)[::-1]
    old_synset = np.full(len(taxonomy), -1)
    old_synset[taxonomy.arrays.member_synset[known]] = source.arrays.member_synset[old_member[known]]
    return old_synset


def _inherited(rows: pd.DataFrame, known: np.ndarray, taxonomy: Taxonomy) -> pd.Series:
    """A candidate's mean probability for the known nouns that share the nearest ancestor which has any.

    With no such relatives, or for a candidate that they lack, nearer is better.
    """
    step = rows[["member", "candidate", "distance"]].rename(columns={"candidate": "under"})
    step = step[step["distance"].between(1, 3)]
    relatives = rows.loc[known, ["member", "candidate", "probability"]].merge(
        step[step["under"].isin(step["under"][~known[step.index]])]
    )
    means = relatives.groupby(["under", "candidate"], as_index=False)["probability"].mean()
    wanted = rows.loc[~known, ["member", "candidate"]].reset_index().merge(step).merge(means)
    nearest = wanted[wanted["distance"] == wanted.groupby("member")["distance"].transform("min")]
    by_distance = 0.05 * 0.5 ** (rows["distance"] - 1).abs()
    return nearest.groupby("index")["probability"].mean().reindex(rows.index).fillna(by_distance)


def _says(rows: pd.DataFrame, old_word: pd.Series, source: Taxonomy, taxonomy: Taxonomy) -> pd.Series:
    """The word that was said before, or most often for that candidate, if the candidate still has it."""
    arrays = taxonomy.arrays
    word = pd.Series(take(arrays.words.get_indexer(source.arrays.words), old_word.fillna(-1).to_numpy(int), -1))
    said = pd.DataFrame({"candidate": rows["candidate"], "word": word.astype(int)})
    usual = (
        said[said["word"] >= 0].value_counts().reset_index().drop_duplicates("candidate").set_index("candidate")["word"]
    )
    said["word"] = said["word"].where(said["word"] >= 0, said["candidate"].map(usual)).fillna(-1).astype(int)
    lemmas = pd.DataFrame({"candidate": arrays.member_synset, "word": arrays.member_word, "say": arrays.member_place})
    itself = (said["word"] == rows["word_id"]) & (rows["distance"] > 0)
    return said.merge(lemmas, how="left")["say"].fillna(0).mask(itself, 0)
