-- Format 2. docs/study.md describes it.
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
    browser TEXT NOT NULL, -- the hash of the cookie of the one browser in which they can answer
    from_link INTEGER NOT NULL, -- 0 if they are anonymous, and the study made up their name
    consented_at REAL NOT NULL,
    active_at REAL NOT NULL,
    seated INTEGER NOT NULL DEFAULT 1, -- 1 for the one who is using that browser now
    sealed INTEGER NOT NULL DEFAULT 0, -- answers up to this position can no longer be seen or changed
    resume_key TEXT, -- the hash of the key in a link that moves them to another browser
    resume_until REAL
);
CREATE INDEX participants_by_browser ON participants (browser);

CREATE TABLE trials (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    position INTEGER NOT NULL,
    noun INTEGER NOT NULL REFERENCES nouns,
    shown TEXT NOT NULL, -- JSON: the labels in the order shown
    expected TEXT, -- for an attention check, the answer asked for
    answer TEXT, -- NULL until answered; '' is "I don't know this word"
    response_ms INTEGER, -- from the first view to the first answer
    answered_at REAL, -- of the last answer
    revision INTEGER NOT NULL DEFAULT 0, -- how many answers were given
    views INTEGER NOT NULL DEFAULT 0, -- how often it was shown before the first answer
    first_viewed_at REAL,
    PRIMARY KEY (participant, position)
) WITHOUT ROWID;
