-- +goose Up
CREATE TABLE trading_switches (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    active TEXT NOT NULL,
    halted INTEGER NOT NULL
) STRICT;

-- The body holds the sum of the account's events, so that opening it reads none of them.
CREATE TABLE accounts (
    name TEXT PRIMARY KEY,
    body BLOB NOT NULL
) STRICT;

CREATE TABLE orders (
    number  INTEGER PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts (name),
    id      TEXT NOT NULL,
    intent  TEXT,
    open    INTEGER NOT NULL,
    body    BLOB NOT NULL,
    UNIQUE (account, id)
) STRICT;
CREATE UNIQUE INDEX orders_by_intent ON orders (account, intent) WHERE intent IS NOT NULL;
CREATE INDEX orders_by_state ON orders (account, open);

-- Fills, deposits and splits. Only the note ever changes.
CREATE TABLE ledger (
    number  INTEGER PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts (name),
    kind    TEXT NOT NULL,
    symbol  TEXT NOT NULL,
    body    BLOB NOT NULL,
    note    TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX ledger_by_kind ON ledger (account, kind);
CREATE INDEX ledger_by_symbol ON ledger (account, symbol, kind);

-- For drawing only, hence not decimal.
CREATE TABLE equity (
    account  TEXT NOT NULL REFERENCES accounts (name),
    at       INTEGER NOT NULL,
    equity   REAL NOT NULL,
    deposits REAL NOT NULL
) STRICT;
CREATE INDEX equity_by_account ON equity (account);
