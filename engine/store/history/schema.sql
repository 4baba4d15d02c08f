-- Format 1. It never changes: what came later is in migrations.py.

-- What happened. `marks` finds events by resident, tie, fact, promise, conversation or channel.
CREATE TABLE events (
    id INTEGER PRIMARY KEY, tick INTEGER NOT NULL, type TEXT NOT NULL, weight INTEGER NOT NULL, json TEXT NOT NULL
);
CREATE INDEX events_by_tick ON events (tick);
CREATE INDEX events_by_type ON events (type);
CREATE TABLE marks (key TEXT, event INTEGER, PRIMARY KEY (key, event)) WITHOUT ROWID;

-- The world: whole once a day, and as changes in between. Compressed JSON.
CREATE TABLE states (tick INTEGER PRIMARY KEY, whole INTEGER NOT NULL, body BLOB NOT NULL);
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY, resident TEXT NOT NULL, conversation INTEGER NOT NULL, message INTEGER,
    queued INTEGER NOT NULL, status TEXT NOT NULL, ended INTEGER, reply INTEGER
);

-- What each resident witnessed: by its words, and by whom it concerned.
CREATE VIRTUAL TABLE recall USING fts5 (text, seen, content = '', tokenize = 'porter unicode61');
CREATE TABLE impressions (
    resident TEXT, other TEXT, weight INTEGER, event INTEGER, PRIMARY KEY (resident, other, weight, event)
) WITHOUT ROWID;

-- Why it happened. `texts` holds each section of context and each version of a file once, compressed.
CREATE TABLE turns (
    id INTEGER PRIMARY KEY, tick INTEGER NOT NULL, resident TEXT NOT NULL, kind TEXT NOT NULL,
    decider TEXT NOT NULL, body BLOB NOT NULL
);
CREATE TABLE texts (
    id INTEGER PRIMARY KEY, digest INTEGER NOT NULL UNIQUE, last_day INTEGER NOT NULL, body BLOB NOT NULL
);
CREATE TABLE replies (key TEXT PRIMARY KEY, tick INTEGER NOT NULL, json TEXT NOT NULL);
CREATE TABLE journal (
    id INTEGER PRIMARY KEY, tick INTEGER NOT NULL, turn INTEGER, kind TEXT NOT NULL, json TEXT NOT NULL,
    content INTEGER REFERENCES texts
);

CREATE INDEX journal_by_tick ON journal (tick);

-- Once days have been pruned: the first tick that is whole, the events that went, and what the replies had used.
CREATE TABLE pruned (id INTEGER PRIMARY KEY, until INTEGER NOT NULL, events INTEGER NOT NULL, usage TEXT NOT NULL);

-- In a fork: the replies that its parent went on to get, and the lines that it leaves out.
CREATE TABLE inherited (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE omitted (tick INTEGER, task INTEGER, speaker TEXT, words TEXT, PRIMARY KEY (tick, task)) WITHOUT ROWID;

-- File writes that are committed but not yet known to be done, each file as it was last seen,
-- and each tick's writes, compressed.
CREATE TABLE pending (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE files (path TEXT PRIMARY KEY, digest TEXT NOT NULL, own_lines TEXT NOT NULL DEFAULT '[]');
CREATE TABLE writes (tick INTEGER PRIMARY KEY, body BLOB NOT NULL);

-- The director's. Nothing above depends on them.
CREATE TABLE notebook (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE directions (tick INTEGER PRIMARY KEY, protagonist TEXT, seconds REAL NOT NULL, body BLOB NOT NULL);
CREATE TABLE threads (id INTEGER PRIMARY KEY, status TEXT NOT NULL, json TEXT NOT NULL);
CREATE INDEX threads_by_status ON threads (status);
CREATE TABLE narrations (scene INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE editions (tick INTEGER PRIMARY KEY, day INTEGER NOT NULL, json TEXT NOT NULL);
