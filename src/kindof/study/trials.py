"""A participant's questions: dealing them, showing them and saving the answers."""

import json
import random
import sqlite3
import time

from kindof.study.database import Study
from kindof.study.texts import RefusedError

ABANDONED_AFTER = 30 * 60
MAX_ANSWER = 200
DONT_KNOW = ""


def deal(study: Study, db: sqlite3.Connection, participant: int) -> None:
    """Give a new participant their nouns and attention checks, all shuffled."""
    checked_nouns = random.choices(list(study.nouns), k=study.settings.checks)
    questions: list[tuple[int, str | None]] = [(noun, None) for noun in _next_nouns(study, db)]
    questions += [(noun, random.choice(_shuffled_labels(study, noun))) for noun in checked_nouns]
    random.shuffle(questions)
    for position, (noun, expected) in enumerate(questions, 1):
        shown = _shuffled_labels(study, noun) if study.settings.task == "choice" else []
        db.execute(
            "INSERT INTO trials (participant, position, noun, shown, expected) VALUES (?, ?, ?, ?, ?)",
            [participant, position, noun, json.dumps(shown), expected],
        )


def _next_nouns(study: Study, db: sqlite3.Connection) -> list[int]:
    """All the nouns or, if each participant gets only some, those with fewest votes given or on their way."""
    nouns = random.sample(list(study.nouns), len(study.nouns))
    if not study.settings.per_participant:
        return nouns
    counted = db.execute(
        "SELECT noun, count(*) FROM trials JOIN participants ON participant = id"
        " WHERE expected IS NULL AND (answer IS NOT NULL OR active_at > ?) GROUP BY noun",
        [time.time() - ABANDONED_AFTER],
    )
    votes = dict(map(tuple, counted))
    return sorted(nouns, key=lambda noun: votes.get(noun, 0))[: study.settings.per_participant]


def _shuffled_labels(study: Study, noun: int) -> list[str]:
    labels = [label for label, _ in study.nouns[noun].candidates]
    return random.sample(labels, len(labels))


def view(study: Study, participant: int, position: int) -> sqlite3.Row:
    """A trial that is about to be shown. Until it is answered, each view is counted."""
    with study.transaction(write=True) as db:
        db.execute(
            "UPDATE trials SET views = views + 1, first_viewed_at = coalesce(first_viewed_at, ?)"
            " WHERE participant = ? AND position = ? AND answer IS NULL",
            [time.time(), participant, position],
        )
        return _trial(db, participant, position)


def _trial(db: sqlite3.Connection, participant: int, position: int) -> sqlite3.Row:
    row = db.execute("SELECT * FROM trials WHERE participant = ? AND position = ?", [participant, position]).fetchone()
    if row is None:
        raise RefusedError(404, "no_page")
    return row


def answer(study: Study, participant: int, position: int, revision: int, text: str, elapsed: int | None) -> None:
    """Save an answer to the next trial, or a change to the last. Safe to repeat.

    `revision` is how many answers the trial had when its page was made, and `elapsed` is for how many milliseconds the
    browser says that the page was shown.
    """
    with study.transaction(write=True) as db:
        trial = _trial(db, participant, position)
        if not _is_offered(trial, text):
            raise RefusedError(400, "not_offered")
        if trial["answer"] == text:
            return
        done, sealed = db.execute(
            "SELECT count(answer), sealed FROM trials JOIN participants ON participant = id WHERE id = ?", [participant]
        ).fetchone()
        if position not in (done, done + 1) or position <= sealed or revision != trial["revision"]:
            raise RefusedError(409, "out_of_date")
        now = time.time()
        db.execute(
            "UPDATE trials SET answer = ?, response_ms = ?, answered_at = ?, revision = revision + 1"
            " WHERE participant = ? AND position = ?",
            [text, _response_ms(trial, elapsed, now), now, participant, position],
        )
        db.execute("UPDATE participants SET active_at = ? WHERE id = ?", [now, participant])


def _is_offered(trial: sqlite3.Row, text: str) -> bool:
    if text == DONT_KNOW:
        return trial["expected"] is None
    shown = json.loads(trial["shown"])
    return text in shown if shown else len(text) <= MAX_ANSWER


def _response_ms(trial: sqlite3.Row, elapsed: int | None, now: float) -> int | None:
    """The time from the first view to the first answer.

    The browser's clock leaves out the network, so it is preferred. But it needs JavaScript, and sees only one view.
    """
    if trial["answer"] is not None:
        return trial["response_ms"]
    if trial["views"] == 0 or (trial["views"] == 1 and elapsed is not None):
        return elapsed
    return max(round((now - trial["first_viewed_at"]) * 1000), 0)
