-- +goose Up
-- Numbers are never used twice, since cycles and chats name alerts by them.
CREATE TABLE alerts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    body   BLOB NOT NULL
) STRICT;

-- A report outlives its alert.
CREATE TABLE alert_reports (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    body   BLOB NOT NULL
) STRICT;
