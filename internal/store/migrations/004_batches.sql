-- A batch is a run with no file, whose one iteration holds the results of many runs.
CREATE TABLE batches (
    run    INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    report TEXT NOT NULL -- JSON, as `fix --json` prints it
) STRICT;

-- Each of those runs, by the work that it was for, so that a later batch need not pay for it again.
CREATE TABLE tries (
    run      INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    key      TEXT NOT NULL, -- a hash of the file, its text and its objectives
    given_up TEXT NOT NULL  -- why its batch gave up on the work, or empty
) STRICT;
CREATE INDEX tries_by_key ON tries (key, run);
