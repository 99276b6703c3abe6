-- The database of one repository, as a new one is created. An older one gets here through `migrations/`.
--
-- Times are Unix seconds. A `root` is a digest of a worktree's folder, and a flag is 0 or 1. A `body` is the JSON of the
-- Rust type that is named beside it. No hook's query parses a body: what it needs is copied to a column.
--
-- Every hook has SQLite parse this schema, so each table and index costs every call of an agent some time. Comments
-- cost nothing, since they are taken out before it is stored.

-- Single facts about the database:
--   salt          a secret for digests that must give nothing away
--   origins       the salts of the databases that were merged into this one, as a JSON list
--   fingerprints  the FINGERPRINT_VERSION that the rows are filed under
--   identities    the IDENTITY_VERSION of fix ids and kin; 1 if missing
--   words         the WORDS_VERSION of the `words` columns
--   pruned        when retention last ran
--   checked       when `moth doctor` last tried a write
CREATE TABLE meta(
    key   TEXT PRIMARY KEY,
    value ANY
) STRICT, WITHOUT ROWID;

-- What is known about each error. All checkouts share it.
CREATE TABLE lessons(
    fingerprint TEXT PRIMARY KEY,
    kin         TEXT,    -- shared by other wordings of the same fault; NULL if no rule gives one
    category    TEXT,
    stack       TEXT,
    status      TEXT,    -- 'open' or 'fixed'
    count       INTEGER, -- how often it was met
    last_seen   REAL,
    pitfall     INTEGER, -- its claim to a place in the start brief; 0 for none
    evidence    TEXT,    -- the best among its fixes: 'stated', 'observed' or 'verified'; NULL if it has no fix
    words       TEXT,    -- what a search can find it by, in lower case
    body        TEXT     -- Lesson
) STRICT;
CREATE INDEX lessons_kin ON lessons(kin) WHERE kin IS NOT NULL;
CREATE INDEX lessons_pitfall ON lessons(pitfall) WHERE pitfall > 0;

-- What works here and what does not, and people's notes. All checkouts share it.
CREATE TABLE playbook(
    shelf  TEXT,    -- 'recipes', 'dead_ends', 'leads', 'lint_rules', 'notes', 'muted', 'bin', or a known failure's job
    id     TEXT,
    weight INTEGER, -- its claim to a place in the start brief; 0 for none
    time   REAL,    -- when it was last borne out
    body   TEXT,    -- Recipe, DeadEnd, LintRule, Note, Mute, Discarded or KnownFailure
    PRIMARY KEY(shelf, id)
) STRICT, WITHOUT ROWID;

-- The fixes that a user has removed from an error for good, and the entries of the playbook.
CREATE TABLE forgotten(
    fingerprint TEXT, -- or the entry's id
    fix         TEXT, -- the fix's id, or the entry's substance
    excerpt     TEXT, -- gives the fingerprint again when the algorithm changes; may be empty
    PRIMARY KEY(fingerprint, fix)
) STRICT, WITHOUT ROWID;

-- The working state of each agent session in each worktree.
CREATE TABLE sessions(
    key  TEXT PRIMARY KEY, -- a digest of the root and the session's id
    time REAL,             -- when it last changed
    body TEXT              -- Session, which spaces may follow
) STRICT;

-- The sessions that hooks watched and the transcripts that were imported, so that no event is learnt twice.
CREATE TABLE history(
    key      TEXT PRIMARY KEY, -- a digest of the session's id, or of the transcript's name
    time     REAL,             -- when the session was first seen, or the transcript last read
    imported INTEGER           -- how many of a transcript's events are in; NULL for a session
) STRICT, WITHOUT ROWID;

-- The error that each failed call last met, for whichever session sees that call pass.
CREATE TABLE awaited(
    call        TEXT PRIMARY KEY, -- a salted digest of the call and its folder
    time        REAL,
    fingerprint TEXT
) STRICT, WITHOUT ROWID;

-- The calls that are failing in the same way, with nothing changed in between.
CREATE TABLE streaks(
    root        TEXT,
    call        TEXT,    -- a salted digest of the call, its folder, its session and its agent
    time        REAL,    -- of the last failure
    fingerprint TEXT,
    repeated    INTEGER, -- flag: it has failed more than once
    body        TEXT,    -- Streak
    PRIMARY KEY(root, call)
) STRICT, WITHOUT ROWID;

-- What a user has forbidden.
CREATE TABLE bans(
    root TEXT,                -- empty if it holds in every checkout
    ban  TEXT COLLATE NOCASE, -- a tool's name, or the start of a command
    time REAL,                -- when it was made; NULL if that was before version 2
    PRIMARY KEY(root, ban)
) STRICT, WITHOUT ROWID;

-- Everything that Moth told a model.
CREATE TABLE log(
    id   INTEGER PRIMARY KEY,
    time REAL,
    kind TEXT, -- 'brief', 'advice', 'warning' or 'block'
    body TEXT  -- LogEntry
) STRICT;

-- The counts behind `moth report`.
CREATE TABLE days(
    day   INTEGER, -- since 1970, in UTC
    what  TEXT,    -- the name of a Tally, such as 'failures' or 'blocks'
    count INTEGER,
    PRIMARY KEY(day, what)
) STRICT, WITHOUT ROWID;

-- An index of each worktree's team file. It can be made again from the file.
CREATE TABLE team(
    root        TEXT,
    id          TEXT,    -- the record's
    line        TEXT,    -- a digest of its line, to notice when that is gone
    fingerprint TEXT,    -- the one that its excerpt has today
    written_as  TEXT,    -- the one in the line, where that is another; else NULL
    kin         TEXT,
    stack       TEXT,
    fix         TEXT,    -- the id of its fix
    worked      INTEGER, -- flag
    withdrawn   INTEGER, -- flag: forgotten.jsonl lists it
    has_excerpt INTEGER, -- flag
    words       TEXT,    -- as in `lessons`
    body        TEXT,    -- Indexed
    UNIQUE(root, id)
) STRICT;
CREATE INDEX team_fingerprint ON team(root, fingerprint, worked);
CREATE INDEX team_written_as ON team(written_as) WHERE written_as IS NOT NULL;
CREATE INDEX team_kin ON team(kin) WHERE kin IS NOT NULL;

-- How far each worktree's team file has been indexed. A worktree that never had one has no row.
CREATE TABLE team_files(
    root TEXT PRIMARY KEY,
    body TEXT -- Progress
) STRICT, WITHOUT ROWID;
