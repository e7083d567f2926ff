-- +goose Up
-- How each cycle stands, by its name, and how far each of its watchers has come.
CREATE TABLE cycle_states (
    key  TEXT PRIMARY KEY,
    body BLOB NOT NULL
) STRICT;

-- A run is written before it starts, and each event is accepted once, so a restart repeats none.
CREATE TABLE cycle_runs (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    cycle   TEXT NOT NULL,
    event   TEXT NOT NULL,
    ended   INTEGER NOT NULL DEFAULT 0,
    receipt BLOB,
    UNIQUE (cycle, event)
) STRICT;
CREATE INDEX cycle_runs_unended ON cycle_runs (id) WHERE NOT ended;

CREATE TABLE cycle_log (
    id    INTEGER PRIMARY KEY,
    cycle TEXT NOT NULL,
    run   INTEGER NOT NULL,
    at    INTEGER NOT NULL,
    kind  TEXT NOT NULL,
    text  TEXT NOT NULL,
    usd   TEXT NOT NULL,
    -- Set on a fill, so that each is logged once.
    trade TEXT UNIQUE
) STRICT;
CREATE INDEX cycle_log_by_time ON cycle_log (cycle, at);
CREATE INDEX cycle_log_by_run ON cycle_log (run);

CREATE TABLE replays (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    summary   BLOB NOT NULL,
    recording BLOB NOT NULL
) STRICT;
