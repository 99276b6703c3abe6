-- From version 1 to 2: the columns get types.

ALTER TABLE analyses RENAME TO old;
CREATE TABLE analyses(id TEXT PRIMARY KEY, root TEXT, time REAL, body TEXT) STRICT;
INSERT INTO analyses SELECT id, root, time, body FROM old ORDER BY rowid;
DROP TABLE old;
CREATE INDEX analyses_root ON analyses(root, time);
