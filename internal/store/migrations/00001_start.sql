-- +goose Up
CREATE TABLE documents (
    name TEXT PRIMARY KEY,
    body BLOB NOT NULL
) STRICT;

CREATE TABLE chats (
    id      TEXT PRIMARY KEY,
    title   TEXT NOT NULL,
    updated INTEGER NOT NULL,
    body    BLOB NOT NULL
) STRICT;

CREATE TABLE turns (
    chat     TEXT NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    words    TEXT NOT NULL,
    body     BLOB NOT NULL,
    receipt  BLOB,
    PRIMARY KEY (chat, position)
) STRICT;

-- Apart from chats, so that deleting one does not lift the daily cap.
CREATE TABLE spending (
    at        INTEGER NOT NULL,
    model     TEXT NOT NULL,
    usd       TEXT NOT NULL,
    estimated INTEGER NOT NULL
) STRICT;
CREATE INDEX spending_by_time ON spending (at);
