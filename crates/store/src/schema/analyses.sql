-- The analyses of all projects, as a new database is created. An older one gets here through `migrations/`.

CREATE TABLE analyses(
    id   TEXT PRIMARY KEY, -- the `analysis_id`
    root TEXT,             -- a digest of the project's folder
    time REAL,             -- Unix seconds
    body TEXT              -- the JSON of Analysed
) STRICT;
CREATE INDEX analyses_root ON analyses(root, time);
