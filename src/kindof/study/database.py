"""A study's SQLite file. A change is on disk before the call that makes it returns."""

import json
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from kindof.core.errors import KindofError

APPLICATION_ID = 0x4B4F4653
FORMAT = 1
CONSENT = (
    "You are invited to say what kind of thing some English nouns are. Taking part is voluntary, and you may stop at "
    "any time.\n\nThe study stores your answers, their timing, and any participant id in your link. It does not store "
    "your IP address. A cookie lets you come back and carry on. The researcher can erase your answers on request."
)


class Noun(NamedTuple):
    word: str
    sense: str
    person: bool
    candidates: list[tuple[str, str]]


@dataclass(frozen=True)
class Settings:
    wordnet: str
    title: str = "What kind of thing is this?"
    consent: str = CONSENT
    task: str = "choice"
    per_participant: int | None = None
    checks: int = 0
    completion_code: str | None = None
    id_parameter: str = "participant"
    max_participants: int = 5000
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(24))


class StorageError(KindofError):
    pass


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise KindofError(f"{path} already exists, and a study is never overwritten")


def create(path: Path, nouns: Sequence[Noun], settings: Settings) -> None:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}")
        db.executemany("INSERT INTO settings VALUES (?, ?)", [(k, json.dumps(v)) for k, v in asdict(settings).items()])
        db.executemany(
            "INSERT INTO nouns VALUES (NULL, ?, ?, ?, ?)", [(*each[:3], json.dumps(each[3])) for each in nouns]
        )
        db.commit()
        content = db.serialize()
    refuse_existing(path)
    path.touch(mode=0o600, exist_ok=False)
    try:
        path.write_bytes(content)
    except OSError:
        path.unlink()
        raise


class Study:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise KindofError(f"{path}: no such study; make one with 'kindof study create'")
        self.path, self._turn = path, threading.Lock()
        with self.transaction() as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise KindofError(f"{path} is not a kindof study")
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
                raise KindofError(f"{path} has format {version}; this kindof reads {FORMAT}. Upgrade kindof.")
            self.settings = Settings(
                **{name: json.loads(value) for name, value in db.execute("SELECT * FROM settings")}
            )
            self.nouns = {
                row["id"]: Noun(row["word"], row["sense"], bool(row["person"]), json.loads(row["candidates"]))
                for row in db.execute("SELECT * FROM nouns")
            }

    def connect(self) -> sqlite3.Connection:
        """With a rollback journal rather than WAL, so that the one file is the whole study when it is copied."""
        db = sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=rw", uri=True, timeout=30, isolation_level=None)
        db.row_factory = sqlite3.Row
        db.executescript("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        return db

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Threads take turns here, which is fairer and quicker than SQLite's own sleeping and retrying."""
        try:
            with self._turn, closing(self.connect()) as db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
                db.execute("COMMIT")
        except sqlite3.Error as error:
            raise StorageError(f"{self.path}: {error}") from error

    def erase(self, name: str) -> int:
        """Remove a participant, overwriting their rows in the file. Returns how many answers they had given."""
        with self.transaction(write=True) as db:
            # An export writes an apostrophe before an id that looks like a formula.
            query = "SELECT id FROM participants WHERE ? IN (name, '''' || name) ORDER BY name = ? DESC"
            if not (found := db.execute(query, [name, name]).fetchone()):
                raise KindofError(f"{self.path} has no participant {name!r}")
            [answers] = db.execute("SELECT count(answer) FROM trials WHERE participant = ?", [found["id"]]).fetchone()
            db.execute("DELETE FROM participants WHERE id = ?", [found["id"]])
        return int(answers)
