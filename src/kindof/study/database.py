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
from kindof.study.upgrade import FORMAT, format_of, upgrade

APPLICATION_ID = 0x4B4F4653


class Noun(NamedTuple):
    word: str
    sense: str
    person: bool
    """Whether it is somebody's name, so that the question is "Who is this?"."""
    candidates: list[tuple[str, str]]
    """The label and the synset of each ancestor, nearest first."""


@dataclass(frozen=True)
class Settings:
    wordnet: str
    """The edition that the synsets' names belong to."""
    title: str
    consent: str
    task: str = "choice"
    """Either "choice" or "free"."""
    per_participant: int | None = None
    checks: int = 0
    completion_code: str | None = None
    completion_url: str | None = None
    id_parameter: str = "participant"
    ids_required: bool = False
    """Whether the study uses ids from the start, rather than from the first participant who brings one."""
    max_participants: int = 5000
    texts: dict[str, str] = field(default_factory=dict)
    """What stands in for the English of `texts.toml`."""
    wordnet_source: str | None = None
    """Where to open that edition, unless it is the built-in one."""
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(24))


class StorageError(KindofError):
    pass


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise KindofError(f"{path} already exists, and a study is never overwritten")


def create(path: Path, nouns: Sequence[Noun], settings: Settings) -> None:
    setting_rows = [(name, json.dumps(value)) for name, value in asdict(settings).items()]
    noun_rows = [(noun.word, noun.sense, noun.person, json.dumps(noun.candidates)) for noun in nouns]
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}")
        db.executemany("INSERT INTO settings VALUES (?, ?)", setting_rows)
        db.executemany("INSERT INTO nouns VALUES (NULL, ?, ?, ?, ?)", noun_rows)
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
    """An open study. One of an earlier format is upgraded: in its file, or with `read_only` in a copy in memory."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        if not path.is_file():
            raise KindofError(f"{path}: no such study; make one with 'kindof study create'")
        self.path = path
        self._turn = threading.Lock()
        self._copy: bytes | None = None
        with self._connection() as db:
            self._check(db)
            if format_of(db) < FORMAT and read_only:
                self._copy = _upgraded_copy(db)
            elif format_of(db) < FORMAT:
                upgrade(db)
        with self.transaction() as db:
            stored = db.execute("SELECT name, value FROM settings")
            self.settings = Settings(**{name: json.loads(value) for name, value in stored})
            self.nouns = {
                row["id"]: Noun(row["word"], row["sense"], bool(row["person"]), json.loads(row["candidates"]))
                for row in db.execute("SELECT * FROM nouns")
            }

    def _check(self, db: sqlite3.Connection) -> None:
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID or format_of(db) < 1:
            raise KindofError(f"{self.path} is not a kindof study")
        if format_of(db) > FORMAT:
            raise KindofError(f"{self.path} has format {format_of(db)}; this kindof reads {FORMAT}. Upgrade kindof.")

    def connect(self) -> sqlite3.Connection:
        """With a rollback journal rather than WAL, so that the one file is the whole study when it is copied."""
        if self._copy is None:
            db = sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=rw", uri=True, timeout=30, isolation_level=None)
        else:
            db = sqlite3.connect(":memory:", isolation_level=None)
            db.deserialize(self._copy)
        db.row_factory = sqlite3.Row
        db.executescript("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        return db

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Threads take turns here, which is fairer and quicker than SQLite's own sleeping and retrying."""
        try:
            with self._turn, closing(self.connect()) as db:
                yield db
        except sqlite3.Error as error:
            raise StorageError(f"{self.path}: {error}") from error

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._connection() as db:
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")


def _upgraded_copy(db: sqlite3.Connection) -> bytes:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        db.backup(copy)
        upgrade(copy)
        return copy.serialize()
