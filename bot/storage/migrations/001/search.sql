-- What can be searched for. The room is one word, so that the index itself narrows a search to it.
CREATE VIEW searchable AS
SELECT id, text || iif(alt = '', '', ' ' || alt) AS words, name, 'r' || hex(room) || '0' AS place
FROM lines WHERE kind IN ('message', 'action', 'reply', 'lesson', 'section');

CREATE VIRTUAL TABLE search USING fts5 (
    words, name, place, content = searchable, content_rowid = id, columnsize = 0,
    tokenize = 'porter unicode61 remove_diacritics 2'
);

-- Lines up to `indexed` are in the index. They go in by batches, and before each search, because
-- one at a time would cost more than all the rest of a quick command.
-- `stale` means that the index's pages may still hold the words of a line that went.
CREATE TABLE search_state (indexed INTEGER NOT NULL, stale INTEGER NOT NULL);
INSERT INTO search_state VALUES (0, 0);

CREATE TRIGGER search_catch_up AFTER UPDATE OF indexed ON search_state BEGIN
    INSERT INTO search (rowid, words, name, place)
    SELECT * FROM searchable WHERE id > old.indexed AND id <= new.indexed;
END;

CREATE TRIGGER search_add AFTER INSERT ON lines WHEN new.id % 128 = 0 BEGIN
    UPDATE search_state SET indexed = new.id;
END;

CREATE TRIGGER search_remove BEFORE DELETE ON lines
WHEN old.id <= (SELECT indexed FROM search_state) BEGIN
    INSERT INTO search (search, rowid, words, name, place)
    SELECT 'delete', * FROM searchable WHERE id = old.id;
    UPDATE search_state SET stale = 1;
END;

CREATE TRIGGER search_remove_old_words BEFORE UPDATE ON lines
WHEN old.id <= (SELECT indexed FROM search_state) BEGIN
    INSERT INTO search (search, rowid, words, name, place)
    SELECT 'delete', * FROM searchable WHERE id = old.id;
    UPDATE search_state SET stale = 1;
END;

CREATE TRIGGER search_add_new_words AFTER UPDATE ON lines
WHEN new.id <= (SELECT indexed FROM search_state) BEGIN
    INSERT INTO search (rowid, words, name, place) SELECT * FROM searchable WHERE id = new.id;
END;

CREATE INDEX lines_headings ON lines (room, at) WHERE kind IN ('lesson', 'section');
