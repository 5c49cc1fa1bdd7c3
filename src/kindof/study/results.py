"""A study's participants and responses, as they are exported."""

import json
import sqlite3
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, NamedTuple

from kindof.lexicon.spelling import fold, trim
from kindof.study.database import Study
from kindof.study.trials import DONT_KNOW

COLUMNS = (
    "word", "answer", "participant", "sense", "answer_synset", "wordnet", "task", "dont_know", "position",
    "order_shown", "response_ms", "changes", "answered_at", "failed_checks", "finished", "reloads",
)  # fmt: skip


class Exclusions(NamedTuple):
    """Whose responses to leave out."""

    max_failed: int | None = None
    """Those who failed more attention checks than this."""
    finished_only: bool = False
    """Those who did not finish."""


NOBODY = Exclusions()


def responses(study: Study, exclusions: Exclusions = NOBODY) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Every participant's progress, and a row of `COLUMNS` for each response of those who are not excluded."""
    with study.transaction() as db:
        all_trials = db.execute(
            "SELECT name, trials.* FROM trials JOIN participants ON participant = id ORDER BY id, position"
        ).fetchall()
    people, rows = [], []
    for name, group in groupby(all_trials, key=lambda trial: trial["name"]):
        trials = list(group)
        answered = [trial for trial in trials if trial["answer"] is not None]
        person = _progress(name, answered, len(trials), exclusions)
        people.append(person)
        if not person["excluded"]:
            rows += [_row(study, trial, person) for trial in answered if trial["expected"] is None]
    return people, rows


def _progress(name: str, answered: list[sqlite3.Row], total: int, exclusions: Exclusions) -> dict[str, Any]:
    checks = [trial for trial in answered if trial["expected"] is not None]
    failed = sum(_loosely(check["answer"]) != _loosely(check["expected"]) for check in checks)
    finished = len(answered) == total
    failed_too_many = exclusions.max_failed is not None and failed > exclusions.max_failed
    return {
        "name": name,
        "done": len(answered),
        "total": total,
        "failed_checks": failed,
        "finished": finished,
        "excluded": failed_too_many or (exclusions.finished_only and not finished),
    }


def _loosely(answer: str) -> str:
    """A check tests attention and not spelling, so in any language it forgives case, accents and punctuation."""
    return trim(fold(answer)) or answer


def _row(study: Study, trial: sqlite3.Row, person: dict[str, Any]) -> dict[str, Any]:
    noun, settings = study.nouns[trial["noun"]], study.settings
    synsets = dict(noun.candidates) if settings.task == "choice" else {}
    return {
        "word": noun.word,
        "answer": trial["answer"],
        "participant": person["name"],
        "sense": noun.sense,
        "answer_synset": synsets.get(trial["answer"], ""),
        "wordnet": settings.wordnet,
        "task": settings.task,
        "dont_know": int(trial["answer"] == DONT_KNOW),
        "position": trial["position"],
        "order_shown": "|".join(json.loads(trial["shown"])),
        "response_ms": trial["response_ms"],
        "changes": trial["revision"] - 1,
        "answered_at": datetime.fromtimestamp(trial["answered_at"], UTC).isoformat(timespec="seconds"),
        "failed_checks": person["failed_checks"],
        "finished": int(person["finished"]),
        "reloads": trial["views"] - 1 if trial["views"] else None,  # Format 1 did not count views.
    }
