-- Paths are absolute, times are Unix milliseconds, and texts have LF endings and no BOM.

CREATE TABLE objectives (
    path            TEXT PRIMARY KEY,
    spec            TEXT NOT NULL, -- JSON, with the keys of an objective file
    anchor          TEXT NOT NULL, -- the text that the spec's lines refer to
    status          TEXT NOT NULL,
    reason          TEXT NOT NULL,
    iterations_used INTEGER NOT NULL,
    active_ms       INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL
) STRICT;

CREATE TABLE notes (
    id   INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE runs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    root       TEXT NOT NULL,
    path       TEXT NOT NULL,
    one_off    INTEGER NOT NULL, -- its personal objective is not the file's stored one
    outcome    TEXT NOT NULL,
    offered    INTEGER NOT NULL, -- it has a text that was neither delivered nor discarded
    started_at INTEGER NOT NULL,
    objectives TEXT NOT NULL,    -- JSON: [{path, guard, spec}]
    report     TEXT NOT NULL,    -- JSON: the run report less its iterations
    original   TEXT NOT NULL     -- the user's text when the run began
) STRICT;
CREATE INDEX runs_by_path ON runs (path, id);
CREATE INDEX runs_by_age ON runs (started_at);
CREATE INDEX runs_live ON runs (path) WHERE outcome = 'running';

CREATE TABLE iterations (
    run    INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    n      INTEGER NOT NULL,
    record TEXT NOT NULL, -- JSON, as in the run report
    body   TEXT,          -- NULL when the reply held no candidate
    PRIMARY KEY (run, n)
) STRICT;

CREATE TABLE verdicts (
    key        TEXT PRIMARY KEY,
    answer     TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX verdicts_by_age ON verdicts (created_at);

CREATE TABLE approvals (
    root    TEXT NOT NULL,
    dir     TEXT NOT NULL, -- relative to the root
    command TEXT NOT NULL,
    PRIMARY KEY (root, dir, command)
) STRICT;
