-- From version 1 to 2: the columns get types, what was searched inside JSON gets columns, and the rows that were told
-- apart by the start of their key get tables.
--
-- SQLite cannot change a column, so each table is copied, in its order. A body that is not JSON is kept as it is.
-- The `words` stay empty here, and the first search fills them in: a hook may be the one that migrates.

ALTER TABLE meta RENAME TO old;
CREATE TABLE meta(key TEXT PRIMARY KEY, value ANY) STRICT, WITHOUT ROWID;
CREATE TABLE team_files(root TEXT PRIMARY KEY, body TEXT) STRICT, WITHOUT ROWID;
INSERT INTO meta SELECT key, value FROM old WHERE key NOT GLOB 'team *';
INSERT INTO team_files SELECT substr(key, length('team ') + 1), value FROM old WHERE key GLOB 'team *';
DROP TABLE old;

ALTER TABLE lessons RENAME TO old;
CREATE TABLE lessons(
    fingerprint TEXT PRIMARY KEY, kin TEXT, category TEXT, stack TEXT, status TEXT, count INTEGER, last_seen REAL,
    pitfall INTEGER, evidence TEXT, words TEXT, body TEXT
) STRICT;
INSERT INTO lessons
SELECT
    fingerprint, kin, category, iif(json_valid(body), body ->> 'stack', NULL), status, count, last_seen, pitfall,
    iif(json_valid(body), (
        SELECT value ->> 'evidence' FROM json_each(body, '$.fixes')
        ORDER BY CASE value ->> 'evidence' WHEN 'verified' THEN 1 WHEN 'observed' THEN 2 ELSE 3 END LIMIT 1
    ), NULL),
    '', body
FROM old ORDER BY rowid;
DROP TABLE old;
CREATE INDEX lessons_kin ON lessons(kin) WHERE kin IS NOT NULL;
CREATE INDEX lessons_pitfall ON lessons(pitfall) WHERE pitfall > 0;

ALTER TABLE forgotten RENAME TO old;
CREATE TABLE forgotten(fingerprint TEXT, fix TEXT, excerpt TEXT, PRIMARY KEY(fingerprint, fix)) STRICT, WITHOUT ROWID;
INSERT INTO forgotten SELECT fingerprint, fix, excerpt FROM old;
DROP TABLE old;

ALTER TABLE sessions RENAME TO old;
CREATE TABLE sessions(key TEXT PRIMARY KEY, time REAL, body TEXT) STRICT;
INSERT INTO sessions SELECT key, time, body FROM old ORDER BY rowid;
DROP TABLE old;

-- The `mark` was a session's time again, a transcript's number of events, or a failed call's fingerprint.
ALTER TABLE history RENAME TO old;
CREATE TABLE history(key TEXT PRIMARY KEY, time REAL, imported INTEGER) STRICT, WITHOUT ROWID;
CREATE TABLE awaited(call TEXT PRIMARY KEY, time REAL, fingerprint TEXT) STRICT, WITHOUT ROWID;
INSERT INTO history SELECT key, time, CAST(nullif(mark, time) AS INTEGER) FROM old WHERE key NOT GLOB 'failed *';
INSERT INTO awaited SELECT substr(key, length('failed ') + 1), time, mark FROM old WHERE key GLOB 'failed *';
DROP TABLE old;

ALTER TABLE streaks RENAME TO old;
CREATE TABLE streaks(
    root TEXT, call TEXT, time REAL, fingerprint TEXT, repeated INTEGER, body TEXT, PRIMARY KEY(root, call)
) STRICT, WITHOUT ROWID;
INSERT INTO streaks
SELECT
    root, call, time, iif(json_valid(body), body ->> 'fingerprint', NULL),
    iif(json_valid(body), json_array_length(body, '$.times') > 1, FALSE), body
FROM old;
DROP TABLE old;

-- The new column also stops a version 1 process that is still running from adding a ban behind the calm mark.
ALTER TABLE bans RENAME TO old;
CREATE TABLE bans(root TEXT, ban TEXT COLLATE NOCASE, time REAL, PRIMARY KEY(root, ban)) STRICT, WITHOUT ROWID;
INSERT INTO bans SELECT root, ban, NULL FROM old;
DROP TABLE old;

ALTER TABLE log RENAME TO old;
CREATE TABLE log(id INTEGER PRIMARY KEY, time REAL, kind TEXT, body TEXT) STRICT;
INSERT INTO log SELECT id, time, kind, body FROM old;
DROP TABLE old;

ALTER TABLE days RENAME TO old;
CREATE TABLE days(day INTEGER, what TEXT, count INTEGER, PRIMARY KEY(day, what)) STRICT, WITHOUT ROWID;
INSERT INTO days SELECT day, what, count FROM old;
DROP TABLE old;

ALTER TABLE team RENAME TO old;
CREATE TABLE team(
    root TEXT, id TEXT, line TEXT, fingerprint TEXT, written_as TEXT, kin TEXT, stack TEXT, fix TEXT, worked INTEGER,
    withdrawn INTEGER, has_excerpt INTEGER, words TEXT, body TEXT, UNIQUE(root, id)
) STRICT;
INSERT INTO team
SELECT
    root, id, line, fingerprint, written_as, kin, stack, fix, worked, withdrawn,
    iif(json_valid(body), body ->> 'excerpt' != '', FALSE), '', body
FROM old ORDER BY rowid;
DROP TABLE old;
CREATE INDEX team_fingerprint ON team(root, fingerprint, worked);
CREATE INDEX team_written_as ON team(written_as) WHERE written_as IS NOT NULL;
CREATE INDEX team_kin ON team(kin) WHERE kin IS NOT NULL;

CREATE TABLE playbook(
    shelf TEXT, id TEXT, weight INTEGER, time REAL, body TEXT, PRIMARY KEY(shelf, id)
) STRICT, WITHOUT ROWID;
