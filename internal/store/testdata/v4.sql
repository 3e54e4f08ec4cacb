-- A dump of a database at schema version 4. It stands for the databases that users have, so it is never edited.
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1735352684;
PRAGMA user_version = 4;
BEGIN TRANSACTION;
CREATE TABLE approvals (
    root    TEXT NOT NULL,
    dir     TEXT NOT NULL, -- relative to the root
    command TEXT NOT NULL,
    PRIMARY KEY (root, dir, command)
) STRICT;
INSERT INTO "approvals" VALUES('/p','.','make');
CREATE TABLE iterations (
    run    INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    n      INTEGER NOT NULL,
    record TEXT NOT NULL, -- JSON, as in the run report
    body   TEXT,          -- NULL when the reply held no candidate
    PRIMARY KEY (run, n)
) STRICT;
INSERT INTO "iterations" VALUES(1,1,'{"n":1,"from":0,"decision":"kept","reason":"","review":"","criteria":[{"id":"personal/c1","kind":"run","verdict":"unmet","reason":"exit 1","findings":[{"line":2,"message":"TestA"}]}],"flags":[]}','new
');
CREATE TABLE notes (
    id   INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;
INSERT INTO "notes" VALUES(1,'/p/a.go','a note');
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
INSERT INTO "objectives" VALUES('/p/a.go','{"objective":"Café''s \"cents\"","lines":{"start":1,"end":2},"criteria":[{"run":"make","expect":"ok","timeout":"1m"}]}','old
','paused','stalled',1,1200,1798230000000);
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
INSERT INTO "runs" VALUES(1,'/p','/p/a.go',0,'stalled',1,1798231330191,'[{"path":"","guard":false,"spec":{"objective":"Café''s \"cents\"","lines":{"start":1,"end":2},"criteria":[{"run":"make","expect":"ok","timeout":"1m"}]}},{"path":"sub/.goals/team.yaml","guard":true,"spec":{"criteria":[{"forbid":"panic"}]}}]','{"run":1,"file":"a.go","outcome":"stalled","reason":"","best":1,"proven":false,"basis":"","start":[],"criteria":[{"id":"personal/c1","kind":"run","verdict":"unmet","reason":"exit 1","findings":[{"line":2,"message":"TestA"}]}],"iterations":[],"usage":{"calls":1,"prompt_tokens":100,"completion_tokens":10},"started_at":"2026-12-25T20:42:10Z","duration_ms":1200,"warnings":[]}','old
');
CREATE TABLE verdicts (
    key        TEXT PRIMARY KEY,
    answer     TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
INSERT INTO "verdicts" VALUES('key','{"Verdict":"met"}',1798231330191);
CREATE INDEX runs_by_path ON runs (path, id);
CREATE INDEX runs_by_age ON runs (started_at);
CREATE INDEX runs_live ON runs (path) WHERE outcome = 'running';
CREATE INDEX verdicts_by_age ON verdicts (created_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',1);
CREATE TABLE changes (
    run  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    n    INTEGER NOT NULL,
    path TEXT NOT NULL,
    body TEXT, -- NULL when the file is deleted
    PRIMARY KEY (run, n, path)
) STRICT;
CREATE TABLE originals (
    run  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    path TEXT NOT NULL,
    body TEXT, -- NULL when the file did not exist
    PRIMARY KEY (run, path)
) STRICT;
CREATE TABLE writes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    root    TEXT NOT NULL,
    details TEXT NOT NULL -- JSON
) STRICT;
CREATE TABLE written_files (
    write    INTEGER NOT NULL REFERENCES writes ON DELETE CASCADE,
    path     TEXT NOT NULL,
    old_body TEXT,
    new_body TEXT,
    PRIMARY KEY (write, path)
) STRICT;
INSERT INTO "originals" VALUES(1,'b.go','was'),(1,'c.go',NULL);
INSERT INTO "changes" VALUES(1,1,'b.go',NULL),(1,1,'c.go','');
CREATE TABLE stops (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    root       TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    report     TEXT NOT NULL -- JSON, as history prints it
) STRICT;
CREATE INDEX stops_by_root ON stops (root, id);
INSERT INTO "stops" VALUES(1,'/p',1798230000000,'{"outcome":"blocked","session":"s"}');
CREATE TABLE batches (
    run    INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    report TEXT NOT NULL -- JSON, as `fix --json` prints it
) STRICT;
CREATE TABLE tries (
    run      INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    key      TEXT NOT NULL, -- a hash of the file, its text and its objectives
    given_up TEXT NOT NULL  -- why its batch gave up on the work, or empty
) STRICT;
CREATE INDEX tries_by_key ON tries (key, run);
INSERT INTO "batches" VALUES(1,'{"run":1}');
INSERT INTO "tries" VALUES(1,'work','flagged');
COMMIT;
