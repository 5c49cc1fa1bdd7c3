"""Who takes part, and in which browser.

A *browser* is known by the hash of its cookie. Each participant belongs to one, and can answer nowhere else, since an
id is no secret. Several may share a browser, and of those at most one is *seated*: using it now.
"""

import hashlib
import re
import secrets
import sqlite3
import time
from typing import NamedTuple

from kindof.core.errors import KindofError
from kindof.study import trials
from kindof.study.database import Study
from kindof.study.texts import RefusedError

_ANONYMOUS = re.compile(r"anonymous-[0-9a-f]{10}")
RESUME_DAYS = 7
DAY = 86_400


class Participant(NamedTuple):
    id: int
    name: str
    from_link: bool
    browser: str
    seated: bool
    sealed: int
    """Answers up to this position can no longer be seen or changed."""
    done: int
    total: int

    @property
    def finished(self) -> bool:
        return self.done == self.total

    @property
    def can_go_back(self) -> bool:
        return self.done > self.sealed


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def anonymous_name(seed: str) -> str:
    return f"anonymous-{hashed(seed)[:10]}"


def is_anonymous(name: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(name))


def named(study: Study, name: str) -> Participant | None:
    with study.transaction() as db:
        return next(iter(_select(db, "name", name)), None)


def in_browser(study: Study, browser: str) -> list[Participant]:
    with study.transaction() as db:
        return _select(db, "browser", browser)


def _select(db: sqlite3.Connection, column: str, value: str) -> list[Participant]:
    rows = db.execute(
        "SELECT id, name, from_link, browser, seated, sealed, count(answer), count(*)"
        f" FROM participants JOIN trials ON participant = id WHERE {column} = ? GROUP BY id",
        [value],
    )
    return [Participant(*row) for row in rows]


def uses_ids(study: Study) -> bool:
    """Whether the study was made for ids, or anyone has brought one."""
    with study.transaction() as db:
        return study.settings.ids_required or bool(db.execute("SELECT 1 FROM participants WHERE from_link").fetchone())


def is_full(study: Study) -> bool:
    with study.transaction() as db:
        return _is_full(study, db)


def _is_full(study: Study, db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT count(*) FROM participants").fetchone()[0] >= study.settings.max_participants)


def enrol(study: Study, browser: str, name: str) -> Participant:
    """Record consent, deal the trials and seat the newcomer. A name that is taken gives its owner, unchanged."""
    with study.transaction(write=True) as db:
        if not _select(db, "name", name):
            if _is_full(study, db):
                raise RefusedError(403, "full")
            _unseat(db, browser)
            now = time.time()
            added = db.execute(
                "INSERT INTO participants (name, browser, from_link, consented_at, active_at) VALUES (?, ?, ?, ?, ?)",
                [name, browser, not is_anonymous(name), now, now],
            )
            assert added.lastrowid is not None
            trials.deal(study, db, added.lastrowid)
        return _select(db, "name", name)[0]


def hand_over(study: Study, browser: str) -> None:
    with study.transaction(write=True) as db:
        _unseat(db, browser)


def _unseat(db: sqlite3.Connection, browser: str) -> None:
    db.execute("UPDATE participants SET seated = 0 WHERE browser = ?", [browser])


def carry_on(study: Study, who: Participant, browser: str, resume_key: str) -> None:
    """Seat someone who has come back: to their own browser or, with the key that this uses up, to another.

    Only their word says that it is the same person, so the answers so far are sealed.
    """
    with study.transaction(write=True) as db:
        if who.browser != browser:
            _check_key(db, who, resume_key)
        _unseat(db, browser)
        db.execute(
            "UPDATE participants SET browser = ?, seated = 1, sealed = ?, active_at = ? WHERE id = ?",
            [browser, who.done, time.time(), who.id],
        )
        db.execute(
            "UPDATE participants SET resume_key = NULL, resume_until = NULL WHERE id = ? AND resume_key = ?",
            [who.id, hashed(resume_key)],
        )


def check_resume_key(study: Study, who: Participant, key: str) -> None:
    """Refuse a browser that is not the participant's own, unless it has their key."""
    with study.transaction() as db:
        _check_key(db, who, key)


def _check_key(db: sqlite3.Connection, who: Participant, key: str) -> None:
    if not key:
        raise RefusedError(409, "other_browser")
    query = "SELECT 1 FROM participants WHERE id = ? AND resume_key = ? AND resume_until > ?"
    if not db.execute(query, [who.id, hashed(key), time.time()]).fetchone():
        raise RefusedError(403, "old_link")


def new_resume_key(study: Study, name: str) -> tuple[Participant, str]:
    """A key that moves a participant to another browser, once. It replaces any that they had."""
    key = secrets.token_hex(16)
    with study.transaction(write=True) as db:
        who = _as_exported(study, db, name)
        db.execute(
            "UPDATE participants SET resume_key = ?, resume_until = ? WHERE id = ?",
            [hashed(key), time.time() + RESUME_DAYS * DAY, who.id],
        )
    return who, key


def erase(study: Study, name: str) -> Participant:
    """Remove a participant, overwriting their rows in the file."""
    with study.transaction(write=True) as db:
        who = _as_exported(study, db, name)
        db.execute("DELETE FROM participants WHERE id = ?", [who.id])
    return who


def _as_exported(study: Study, db: sqlite3.Connection, name: str) -> Participant:
    """The participant whom a researcher names. An export puts an apostrophe before an id that looks like a formula."""
    found = _select(db, "name", name) or _select(db, "name", name.removeprefix("'"))
    if not found:
        raise KindofError(f"{study.path} has no participant {name!r}")
    return found[0]
