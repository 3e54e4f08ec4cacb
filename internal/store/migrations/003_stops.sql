-- The hook's verdict on each stop of a coding agent that had changed something.
CREATE TABLE stops (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    root       TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    report     TEXT NOT NULL -- JSON, as history prints it
) STRICT;
CREATE INDEX stops_by_root ON stops (root, id);
