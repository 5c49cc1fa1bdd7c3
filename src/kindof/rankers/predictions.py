"""Another system, known only by a table of its answers."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from kindof.core.arrays import Floats
from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.gold.cells import SEPARATORS, holds_numbers, one_answer_a_row, signed_numbers, texts, without_subjects
from kindof.gold.columns import missing
from kindof.gold.table import MAX_ROWS
from kindof.gold.tallies import word_keys
from kindof.gold.votes import answer_forms, bare_word, offered_forms
from kindof.lexicon.lookup import UnknownNounError, find_id
from kindof.lexicon.spelling import fold
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Candidate, Query, Ranker, Ranking
from kindof.rankers.default.senses import senses_of
from kindof.tables.reader import find_column, read_frame

ANY_SENSE = -1


class Predictions(Ranker):
    """`table` has `word` and `answer`, and optionally `score` and `sense`. Without scores, the order of rows ranks.

    Its candidates carry those scores in the place of probabilities.
    """

    def __init__(self, name: str, table: pd.DataFrame, taxonomy: Taxonomy, where: str | None = None) -> None:
        self.name, self.taxonomy = name, taxonomy
        self._answers = _best_first(table, taxonomy, where or name)

    def rank(self, queries: Sequence[Query]) -> list[Ranking]:
        by_word: dict[str, dict[int, list[Candidate]]] = {}
        columns = (self._answers[name].tolist() for name in ("word", "synset", "answer", "score"))
        for word, synset, answer, score in zip(*columns, strict=True):
            by_word.setdefault(word, {}).setdefault(synset, []).append(Candidate(answer, None, score, answer))
        rankings = []
        for query, word in zip(queries, self._keys([query.text for query in queries]), strict=True):
            by_sense = by_word.get(word, {})
            candidates = by_sense.get(_synset(query.sense or "", self.taxonomy)) or by_sense.get(ANY_SENSE)
            if candidates is None and not query.sense:
                candidates = next(iter(by_sense.values()), None)
            rankings.append(Ranking(tuple(candidates)) if candidates else Ranking(error="not among its predictions"))
        return rankings

    def score(self, pairs: pd.DataFrame, features: pd.DataFrame) -> Floats:
        """An answer goes to the candidate that it labels, or else to the nearest that has it as a lemma.

        The candidates that get none tie for the last place.
        """
        taxonomy, answers = self.taxonomy, self._answers.reset_index(names="prediction")
        own_words = [
            (word, taxonomy.member_word[senses[0]])
            for word in answers["word"].unique()
            if (senses := senses_of(taxonomy, word))
        ]
        forms = [(answer, form) for answer in answers["answer"].unique() for form in answer_forms(taxonomy, answer)]
        said = answers.merge(pd.DataFrame(own_words, columns=["word", "item_word"]).astype({"item_word": int}))
        said = said.merge(pd.DataFrame(forms, columns=["answer", "form"]).astype({"form": int}))
        offered = offered_forms(pairs, taxonomy)
        about = pairs[["item_word", "noun", "sense", "label_id"]].reset_index(drop=True)
        hits = said.merge(offered.join(about, on="row"), on=["item_word", "form"])
        hits = hits[(hits["synset"] == ANY_SENSE) | (hits["synset"] == hits["sense"])]
        hits = hits.assign(other_lemma=hits["form"] != hits["label_id"]).sort_values(["other_lemma", "row"])
        best = hits.drop_duplicates(["prediction", "noun"]).groupby("row")["score"].max()
        lowest = self._answers["score"].min()
        return best.reindex(range(len(pairs)), fill_value=lowest - abs(lowest) - 1).to_numpy(dtype=float)

    def knows_any(self, words: Sequence[str]) -> bool:
        return bool(self._answers["word"].isin(self._keys(words)).any())

    def settings(self) -> dict[str, Any]:
        by_word = self._answers.sort_values("word", kind="stable")
        hashes = pd.util.hash_pandas_object(by_word, index=False).to_numpy()
        return {"predictions": hashlib.sha256(hashes.astype("<u8").tobytes()).hexdigest()}

    @staticmethod
    def _keys(words: Sequence[str]) -> list[str]:
        return word_keys(pd.Series(words, dtype="str")).tolist()


def read_predictions(
    path: PathLike, taxonomy: Taxonomy, name: str | None = None, encoding: str = "utf-8"
) -> Predictions:
    """The system in a file, which is named by the file's stem unless it is given a `name`."""
    table = read_frame(path, ["word", "answer"], encoding=encoding, limit=MAX_ROWS, typed=True)
    return Predictions(name or Path(path).stem, table, taxonomy, str(path))


def _best_first(table: pd.DataFrame, taxonomy: Taxonomy, where: str) -> pd.DataFrame:
    """The table as `word` (its key), `synset`, `answer` and `score`. Rows whose scores tie keep their order."""
    at = {role: find_column(list(table.columns), role, where) for role in ("word", "answer", "sense", "score")}
    for role in "word", "answer":
        if at[role] is None:
            raise missing(table, role, where)
    answers = pd.DataFrame({role: texts(table.iloc[:, column]) for role, column in at.items() if column is not None})
    if "score" not in answers:
        _refuse_other_scores(table, answers["word"], at.values(), where)
    answers = answers[(answers["word"] != "") & (answers["answer"] != "")]
    if answers.empty:
        raise KindofError(f"{where} has no answers")
    if "score" in answers:
        answers["score"] = signed_numbers(answers["score"], "the score", f"{where}, line", unbounded=True)
    else:
        answers = one_answer_a_row(answers.reset_index(drop=True), SEPARATORS)
    answers = answers.reset_index(drop=True)
    answers["word"] = word_keys(answers["word"].map({word: bare_word(word) for word in answers["word"].unique()}))
    senses = answers["sense"] if "sense" in answers else pd.Series("", answers.index)
    answers["synset"] = senses.map({sense: _synset(sense, taxonomy) for sense in senses.unique()})
    if "score" not in answers:
        answers["score"] = 1 / (answers.groupby(["word", "synset"]).cumcount() + 1)
    answers = without_subjects(answers).sort_values("score", ascending=False, kind="stable", ignore_index=True)
    return answers[["word", "synset", "answer", "score"]]


def _refuse_other_scores(table: pd.DataFrame, words: pd.Series, used: Any, where: str) -> None:
    """A column of numbers under another name is harmless only if it ranks each word's answers as their order does."""
    for at, header in enumerate(table.columns):
        if at not in used and holds_numbers(table.iloc[:, at]):
            numbers = pd.to_numeric(texts(table.iloc[:, at]).str.replace(",", "."), errors="coerce")
            steps = numbers.groupby(words.to_numpy()).diff().dropna()
            if not ((steps <= 0).all() and fold(str(header)) != "rank") and not (steps == 1).all():
                raise KindofError(
                    f"{where}: the column {header!r} may rank the answers, but the rows are in another order. "
                    "Call it 'score' if higher is better; or else sort the rows, best first, and remove it"
                )


def _synset(sense: str, taxonomy: Taxonomy) -> int:
    try:
        member = find_id(taxonomy, sense) if sense else None
    except UnknownNounError:
        member = None
    return ANY_SENSE if member is None else taxonomy.member_synset[member]
