"""What `kindof fit` reports: the cross-validated scores of the model, beside those of the default ranker."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from kindof.core.terminal import printable
from kindof.evaluation.open_measures import calibration_error, open_measures
from kindof.evaluation.semeval import semeval_measures
from kindof.gold.tallies import OpenGold, answer_keys
from kindof.rankers.base import Ranking
from kindof.rankers.model.learning import Lesson
from kindof.rankers.model.ranker import as_rankings

_HEADERS = {"top": "Top", "any": "Any", "mrr": "MRR", "semeval_map": "SemEval MAP", "semeval_mrr": "SemEval MRR"}


def cross_validation(lesson: Lesson, gold: OpenGold, items: list[int], *, semeval: bool) -> dict[str, Any]:
    """Both rankers' figures on the words that were held out in turn. `items` has the gold's item for each example."""
    clues, reader = lesson.clues, lesson.memory.reader
    items = items[: len(clues.texts)]
    fitted = as_rankings(lesson.memory, clues, lesson.candidates, lesson.held_out, [False] * len(items))

    def figures(rankings: Sequence[Ranking]) -> dict[str, float]:
        rows = [
            (item, each.word, each.probability)
            for item, ranking in zip(items, rankings, strict=True)
            for each in ranking.candidates
        ]
        said = pd.DataFrame(rows, columns=["item", "answer", "score"]).astype({"item": int, "answer": "str"})
        by_word = open_measures(said.assign(key=answer_keys(said["answer"], reader.taxonomy)), gold).loc[items]
        found = by_word.mean()
        if semeval:
            by_term = semeval_measures(said, gold.ballots[gold.ballots["item"].isin(items)])
            found = pd.concat([found, by_term[["map", "mrr"]].mean().add_prefix("semeval_")])
        result = {str(name): round(value, 2) for name, value in found.items()}
        if len(first := said.drop_duplicates("item")):
            hit = by_word["top"][first["item"]].to_numpy() / 100
            result["calibration_error"] = round(calibration_error(first["score"].to_numpy(float), hit), 3)
        return result

    return {
        "folds": lesson.folds,
        "words": len(items),
        "seen_by_default": sum(reader.default.has_seen(reader.taxonomy.fold(text)) for text in clues.texts),
        "fitted": figures(fitted),
        "default": figures(clues.rankings),
    }


class Fit(os.PathLike[str]):
    """The result of `kindof.fit`. It prints as a report, is indexed like its JSON, and stands for the model's path."""

    def __init__(self, path: Path, figures: Mapping[str, Any]) -> None:
        self.path, self._figures = path, dict(figures)

    def __fspath__(self) -> str:
        return str(self.path)

    def __getitem__(self, key: str) -> Any:
        return self._figures[key]

    def to_dict(self) -> dict[str, Any]:
        """The figures of `kindof fit --format json`."""
        return dict(self._figures)

    def __str__(self) -> str:
        return self.format()

    __repr__ = __str__

    def format(self, style: str = "text") -> str:
        if style == "json":
            return json.dumps(self._figures, indent=1)
        scores = self["cross_validated"]
        measures = [name for name in _HEADERS if name in scores["fitted"]]
        rankers = {printable(self.path.stem): scores["fitted"], "default, unfitted": scores["default"]}
        rows = [[name, *(figures[each] for each in measures)] for name, figures in rankers.items()]
        heading = f"Fitted on {self['words']:,} words of {self['gold']}, with {self['names']:,} names."
        heading += f" Cross-validated in {scores['folds']} folds"
        heading += ":" if scores["words"] == self["words"] else f", on {scores['words']:,} of the words:"
        table = tabulate(rows, ["Ranker", *(_HEADERS[name] for name in measures)], floatfmt=".1f", disable_numparse=[0])
        return "\n\n".join([printable(heading), table, "\n".join(map(printable, self._notes()))])

    def _notes(self) -> list[str]:
        notes = list(self["reading"])
        if seen := self["cross_validated"]["seen_by_default"]:
            notes.append(f"The default ranker was itself fitted on {seen:,} of these words, which may raise both rows.")
        if not self["rounds"]:
            notes.append(
                "Fitting did not clearly beat the default ranker, so the model keeps its order for new words. "
                "More words may help."
            )
        return [*notes, f"Saved as {self['model']}; use it with --ranker."]
