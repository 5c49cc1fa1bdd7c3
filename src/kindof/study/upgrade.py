"""Bringing a study that an earlier release made up to the format of `schema.sql`."""

import sqlite3

FORMAT = 2

# The statements that turn each format into the next.
_STEPS = {
    1: (
        # SQLite cannot drop the UNIQUE that gave each browser one participant, so the table is made again.
        """CREATE TABLE upgraded (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            browser TEXT NOT NULL,
            from_link INTEGER NOT NULL,
            consented_at REAL NOT NULL,
            active_at REAL NOT NULL,
            seated INTEGER NOT NULL DEFAULT 1,
            sealed INTEGER NOT NULL DEFAULT 0,
            resume_key TEXT,
            resume_until REAL
        )""",
        """INSERT INTO upgraded (id, name, browser, from_link, consented_at, active_at)
            SELECT id, name, token_hash, from_link, consented_at, active_at FROM participants""",
        "DROP TABLE participants",
        "ALTER TABLE upgraded RENAME TO participants",
        "CREATE INDEX participants_by_browser ON participants (browser)",
        "ALTER TABLE trials ADD COLUMN views INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE trials ADD COLUMN first_viewed_at REAL",
        """INSERT INTO settings
            SELECT 'ids_required', 'true' FROM settings WHERE name = 'id_parameter' AND value != '"participant"'""",
    ),
}


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def upgrade(db: sqlite3.Connection) -> None:
    """Upgrade in one transaction, so that a failure leaves the study as it was."""
    db.execute("PRAGMA foreign_keys = OFF")  # Or else dropping a table would delete the rows that refer to it.
    db.execute("BEGIN IMMEDIATE")
    for old in range(format_of(db), FORMAT):
        for statement in _STEPS[old]:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {FORMAT}")
    db.execute("COMMIT")
