-- A run may change other files than its own. One with no file of its own has its root for a path.

-- What each iteration makes of those files. A path is relative to the run's root.
CREATE TABLE changes (
    run  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    n    INTEGER NOT NULL,
    path TEXT NOT NULL,
    body TEXT, -- NULL when the file is deleted
    PRIMARY KEY (run, n, path)
) STRICT;

-- Those files as the run began.
CREATE TABLE originals (
    run  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    path TEXT NOT NULL,
    body TEXT, -- NULL when the file did not exist
    PRIMARY KEY (run, path)
) STRICT;

-- A write to several files is recorded before it begins and removed when it is over, so that one which a crash cut short can be finished.
CREATE TABLE writes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    root    TEXT NOT NULL,
    details TEXT NOT NULL -- JSON
) STRICT;

-- These bodies are the files' own bytes. NULL is a missing file.
CREATE TABLE written_files (
    write    INTEGER NOT NULL REFERENCES writes ON DELETE CASCADE,
    path     TEXT NOT NULL,
    old_body TEXT,
    new_body TEXT,
    PRIMARY KEY (write, path)
) STRICT;
