"""One participant's way through a study."""

import hashlib
import json
import random
import secrets
import sqlite3
import time
from typing import NamedTuple

from kindof.study.database import Study

ABANDONED_AFTER = 30 * 60
MAX_ANSWER = 200


class RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


class Participant(NamedTuple):
    id: int
    name: str
    from_link: bool
    done: int
    total: int


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def participant(study: Study, token: str) -> Participant | None:
    with study.transaction() as db:
        row = db.execute(
            "SELECT id, name, from_link, count(answer), count(*) FROM participants JOIN trials ON participant = id"
            " WHERE token_hash = ? GROUP BY id",
            [_hashed(token)],
        ).fetchone()
    return row and Participant(*row)


def enrol(study: Study, token: str, name: str) -> None:
    """Record consent and deal the trials. Only the token opens them: an id is no secret. Safe to repeat."""
    with study.transaction(write=True) as db:
        if db.execute("SELECT 1 FROM participants WHERE token_hash = ?", [_hashed(token)]).fetchone():
            return
        if db.execute("SELECT 1 FROM participants WHERE name = ?", [name]).fetchone():
            raise RefusedError(
                409, "This participant id was started in another browser. Go back to it, or ask the researcher."
            )
        if db.execute("SELECT count(*) FROM participants").fetchone()[0] >= study.settings.max_participants:
            raise RefusedError(403, "This study is full.")
        row = [name or f"anonymous-{secrets.token_hex(5)}", _hashed(token), bool(name), time.time(), time.time()]
        new = db.execute("INSERT INTO participants VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
        db.executemany(
            "INSERT INTO trials (participant, position, noun, shown, expected) VALUES (?, ?, ?, ?, ?)",
            [(new, position, *trial) for position, trial in enumerate(_deal(study, db), 1)],
        )


def _deal(study: Study, db: sqlite3.Connection) -> list[tuple[int, str, str | None]]:
    """The nouns with fewest votes given or on their way, and the attention checks, all shuffled."""
    settings, nouns = study.settings, random.sample(list(study.nouns), len(study.nouns))
    if settings.per_participant:
        query = (
            "SELECT noun, count(*) FROM trials JOIN participants ON participant = id"
            " WHERE expected IS NULL AND (answer IS NOT NULL OR active_at > ?) GROUP BY noun"
        )
        load = dict(map(tuple, db.execute(query, [time.time() - ABANDONED_AFTER])))
        nouns = sorted(nouns, key=lambda noun: load.get(noun, 0))[: settings.per_participant]
    trials = []
    for at, noun in enumerate(nouns + random.choices(list(study.nouns), k=settings.checks)):
        labels = [label for label, _ in study.nouns[noun].candidates]
        shown = random.sample(labels, len(labels)) if settings.task == "choice" else []
        trials.append((noun, json.dumps(shown), random.choice(labels) if at >= len(nouns) else None))
    return random.sample(trials, len(trials))


def trial(study: Study, who: Participant, position: int) -> sqlite3.Row:
    with study.transaction() as db:
        return _trial(db, who, position)


def _trial(db: sqlite3.Connection, who: Participant, position: int) -> sqlite3.Row:
    row = db.execute("SELECT * FROM trials WHERE participant = ? AND position = ?", [who.id, position]).fetchone()
    if row is None:
        raise RefusedError(404, "There is no such question.")
    return row


def answer(study: Study, who: Participant, position: int, revision: int, text: str, response_ms: int | None) -> None:
    """Save an answer to the next trial, or a change to the last. '' is "I don't know". Safe to repeat."""
    with study.transaction(write=True) as db:
        row = _trial(db, who, position)
        if len(text) > MAX_ANSWER or (
            text and study.settings.task == "choice" and text not in json.loads(row["shown"])
        ):
            raise RefusedError(400, "That answer was not offered, and was not saved.")
        if row["answer"] == text:
            return
        [done] = db.execute("SELECT count(answer) FROM trials WHERE participant = ?", [who.id]).fetchone()
        if position not in (done, done + 1) or revision != row["revision"]:
            raise RefusedError(409, "That page was out of date, so this answer was not saved.")
        db.execute(
            "UPDATE trials SET answer = ?, response_ms = ?, answered_at = ?, revision = revision + 1"
            " WHERE participant = ? AND position = ?",
            [text, response_ms, time.time(), who.id, position],
        )
        db.execute("UPDATE participants SET active_at = ? WHERE id = ?", [time.time(), who.id])
