-- Format 1. docs/formats.md describes it.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE nouns (
    id INTEGER PRIMARY KEY,
    word TEXT NOT NULL,
    sense TEXT NOT NULL,
    person INTEGER NOT NULL,
    candidates TEXT NOT NULL -- JSON: [label, synset], nearest first
);

CREATE TABLE participants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    token_hash TEXT NOT NULL UNIQUE,
    from_link INTEGER NOT NULL,
    consented_at REAL NOT NULL,
    active_at REAL NOT NULL
);

CREATE TABLE trials (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    noun INTEGER NOT NULL REFERENCES nouns,
    shown TEXT NOT NULL, -- JSON: the labels in the order shown
    expected TEXT, -- for an attention check, the answer asked for
    answer TEXT, -- NULL until answered; '' is "I don't know this word"
    response_ms INTEGER,
    answered_at REAL,
    revision INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (participant, position)
) WITHOUT ROWID;
