-- +goose Up
-- Times are Unix milliseconds.
CREATE TABLE stories (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    published INTEGER NOT NULL,
    -- Hashes by which the same story is recognised in another source.
    title_key INTEGER NOT NULL,
    link_key  INTEGER,
    title     TEXT NOT NULL,
    link      TEXT NOT NULL,
    publisher TEXT NOT NULL,
    source    TEXT NOT NULL,
    body      TEXT NOT NULL
) STRICT;
CREATE INDEX stories_by_time ON stories (published);
CREATE INDEX stories_by_title ON stories (title_key, published);
CREATE INDEX stories_by_link ON stories (link_key);

-- A topic is a ticker or a market.
CREATE TABLE story_topics (
    topic     TEXT NOT NULL,
    published INTEGER NOT NULL,
    id        INTEGER NOT NULL,
    PRIMARY KEY (topic, published, id)
) STRICT, WITHOUT ROWID;

CREATE VIRTUAL TABLE story_words USING fts5 (
    title, publisher, body, content = stories, content_rowid = id, detail = none, columnsize = 0
);

-- +goose StatementBegin
CREATE TRIGGER story_added AFTER INSERT ON stories BEGIN
    INSERT INTO story_words (rowid, title, publisher, body) VALUES (new.id, new.title, new.publisher, new.body);
END;
CREATE TRIGGER story_changed AFTER UPDATE ON stories BEGIN
    INSERT INTO story_words (story_words, rowid, title, publisher, body) VALUES ('delete', old.id, old.title, old.publisher, old.body);
    INSERT INTO story_words (rowid, title, publisher, body) VALUES (new.id, new.title, new.publisher, new.body);
END;
CREATE TRIGGER story_removed AFTER DELETE ON stories BEGIN
    INSERT INTO story_words (story_words, rowid, title, publisher, body) VALUES ('delete', old.id, old.title, old.publisher, old.body);
END;
-- +goose StatementEnd

-- Earnings, insider trades, splits and events. A revision adds a row and a withdrawal
-- adds one with an empty body, so that a replay reads what was known at its own time.
CREATE TABLE research_records (
    kind   TEXT NOT NULL,
    topic  TEXT NOT NULL,
    at     INTEGER NOT NULL,
    source TEXT NOT NULL,
    key    TEXT NOT NULL,
    public INTEGER NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (kind, topic, at, source, key, public)
) STRICT, WITHOUT ROWID;

-- When each source last answered, so that a restart does not ask again.
CREATE TABLE research_fetches (
    source     TEXT NOT NULL,
    kind       TEXT NOT NULL,
    topic      TEXT NOT NULL,
    fetched    INTEGER NOT NULL,
    applicable INTEGER NOT NULL,
    PRIMARY KEY (source, kind, topic)
) STRICT, WITHOUT ROWID;

-- What sources keep between fetches, such as filings that never change.
CREATE TABLE research_memos (
    key     TEXT PRIMARY KEY,
    fetched INTEGER NOT NULL,
    body    BLOB NOT NULL
) STRICT;
