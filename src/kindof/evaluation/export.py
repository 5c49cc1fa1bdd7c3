"""One tidy table of an evaluation, with a row for each word and candidate. docs/gold-standards.md lists its columns."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike, replacing
from kindof.evaluation.open_measures import DEPTH
from kindof.evaluation.open_summary import scores_of
from kindof.evaluation.scores import Scores
from kindof.gold.tallies import OpenGold, answer_keys
from kindof.gold.votes import Gold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.tables.writer import write_rows

COLUMNS = (
    "gold", "item", "word", "sense", "sense_offset", "supersense", "candidate", "candidate_synset", "candidate_offset",
    "ancestor", "distance", "votes", "winner", "open_votes", "favourite", "rating", "fold",
)  # fmt: skip
DIGITS = 7
_ENDINGS = (".csv", ".tsv", ".xlsx", ".parquet")


def tidy_table(
    name: str, gold: Gold, open_gold: OpenGold, features: pd.DataFrame, scores: Scores, taxonomy: Taxonomy
) -> pd.DataFrame:
    """A word's candidates are its ancestors, then people's other answers, then any other that a ranker put first.

    A word that the ancestor protocol scores has that protocol's sense and scores; any other, the open protocol's.
    """
    counted = _counted(gold, open_gold)
    scored = _scored_pairs(gold, counted, features, scores, taxonomy)
    asked = scores.asked_pairs[~scores.asked_pairs["item"].isin(scored["item"])]
    ancestors = pd.concat([scored, _described(asked, taxonomy).assign(item=asked["item"])])
    table = pd.concat([ancestors, _other_names(open_gold, scores, ancestors)])
    table = table.sort_values("item", kind="stable", ignore_index=True)

    unscored = table["votes"].isna().to_numpy()
    spare_votes = counted[counted["row"] < 0].groupby(["item", "key"])["votes"].sum()
    keys = pd.MultiIndex.from_frame(table.loc[unscored, ["item", "key"]])
    table.loc[unscored, "votes"] = spare_votes.reindex(keys, fill_value=0).to_numpy()
    open_only = ~table["item"].isin(scored["item"])
    for ranker in scores.notes["asked"]:
        table.loc[open_only, _column(ranker)] = scores_of(table[open_only], scores.said_by(ranker)).round(DIGITS)

    tallies = open_gold.tallies.rename(columns={"votes": "open_votes"}).drop(columns="answer")
    rated = tallies["rating"].notna().any()
    table = table.merge(tallies, how="left", on=["item", "key"])
    table["open_votes"] = table["open_votes"].fillna(0)
    table["favourite"] = table["favourite"].eq(True)
    for ranker in scores.notes["asked"]:
        table[f"{ranker}_place"] = _places(table, scores.said_by(ranker))
        if ranker in scores.fitted:
            table[f"{ranker}_fitted"] = pd.array(scores.fitted_on(ranker)[table["item"]], dtype="boolean")
    of_word = ["sense", "sense_offset", "supersense", "fold"]
    table[of_word] = table.groupby("item")[of_word].transform("first")
    table = table.assign(gold=name, word=open_gold.words["word"].to_numpy()[table["item"]], item=table["item"] + 1)
    table = table.astype({"distance": "Int64", "fold": "Int64", "winner": "boolean", "favourite": "boolean"}).drop(
        columns="key"
    )
    return table.drop(columns=["votes", "winner", "open_votes", "favourite"] if rated else "rating")


def check_export(path: PathLike, inputs: Iterable[object]) -> None:
    """Refuse, before any work is done, a name in no format that is written, or that of a file which is being read."""
    if Path(path).suffix.lower() not in _ENDINGS:
        raise KindofError(f"{path}: the name of an export must end in {', '.join(_ENDINGS)}")
    files = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    if Path(path).exists() and any(each.exists() and each.samefile(path) for each in files):
        raise KindofError(f"{path} is being scored; give the export another name")


def write_export(table: pd.DataFrame, path: PathLike) -> None:
    """In CSV, a boolean is TRUE or FALSE and a missing value is empty, as R reads them."""
    table = table[[*(each for each in COLUMNS if each in table), *(each for each in table if each not in COLUMNS)]]
    if Path(path).suffix.lower() == ".parquet":
        with replacing(path) as scratch:
            table.to_parquet(scratch, index=False)
        return
    as_text = Path(path).suffix.lower() != ".xlsx"
    columns = []
    for _, column in table.items():
        spelt_out = as_text and pd.api.types.is_bool_dtype(column)
        cells = column.map({True: "TRUE", False: "FALSE"}) if spelt_out else column
        columns.append(cells.astype(object).where(column.notna(), None).tolist())
    write_rows(chain([list(table.columns)], zip(*columns, strict=True)), path)


def _counted(gold: Gold, open_gold: OpenGold) -> pd.DataFrame:
    """The open protocol's ballots, with the `noun` and the `row` of pairs that each counts for, or -1."""
    counted = gold.ballots[["ballot", "item", "row"]].rename(columns={"item": "noun"})
    ballots = open_gold.ballots[["ballot", "item", "key", "votes"]].merge(counted, how="left")
    return ballots.fillna({"noun": -1, "row": -1}).astype({"noun": int, "row": int})


def _column(ranker: str) -> str:
    return f"{ranker}_score" if ranker in (*COLUMNS, "key") else ranker


def _scored_pairs(
    gold: Gold, counted: pd.DataFrame, features: pd.DataFrame, scores: Scores, taxonomy: Taxonomy
) -> pd.DataFrame:
    """The pairs that the ancestor protocol scores. A noun that the gold spells in two ways goes under the first."""
    values = features.join(scores.table.drop(columns=features.columns, errors="ignore").astype(float).round(DIGITS))
    votes = {
        "item": gold.votes["item"].map(counted.groupby("noun")["item"].first()),
        "votes": gold.votes["votes"],
        "winner": gold.winners,
        "fold": scores.folds["fold"],
    }
    table = _described(gold.pairs[gold.chosen], taxonomy).join(pd.DataFrame(votes)).join(values.rename(columns=_column))
    return table.dropna(subset="item").astype({"item": int})


def _described(pairs: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    sense, candidate = pairs["sense"].to_numpy(), pairs["candidate"].to_numpy()
    names, offsets = np.array(taxonomy.names.all, dtype=object), np.array(taxonomy.offsets.all, dtype=object)
    columns = {
        "sense": names[sense],
        "sense_offset": offsets[sense],
        "supersense": taxonomy.arrays.supersense_names[sense],
        "candidate": pairs["label"],
        "key": answer_keys(pairs["label"], taxonomy),
        "candidate_synset": names[candidate],
        "candidate_offset": offsets[candidate],
        "ancestor": True,
        "distance": pairs["distance"],
    }
    return pd.DataFrame(columns, pairs.index)


def _other_names(open_gold: OpenGold, scores: Scores, ancestors: pd.DataFrame) -> pd.DataFrame:
    """People's answers, and the rankers' first, that are not the label of one of these ancestors."""
    first = scores.said[scores.said["ranker"].isin(scores.notes["asked"])].drop_duplicates(["ranker", "item"])
    names = pd.concat([each[["item", "key", "answer"]] for each in (open_gold.tallies, first)])
    names = names.drop_duplicates(["item", "key"]).set_index(["item", "key"])
    names = names[~names.index.isin(pd.MultiIndex.from_frame(ancestors[["item", "key"]]))]
    return names.rename(columns={"answer": "candidate"}).assign(ancestor=False).reset_index()


def _places(table: pd.DataFrame, said: pd.DataFrame) -> pd.Series:
    """Where each row's name stands among a ranker's answers for the word, from 1."""
    said = said[["item", "key"]].drop_duplicates()
    said = said.assign(place=said.groupby("item").cumcount() + 1)
    return table[["item", "key"]].merge(said[said["place"] <= DEPTH], how="left")["place"].astype("Int64")
