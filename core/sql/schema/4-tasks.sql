-- Format 4 of the store: what runs changed in their folders, and facts that are not prose.
PRAGMA user_version = 4;

CREATE INDEX runs_by_question ON runs (question);
CREATE INDEX failed_results ON steps (run, call) WHERE is_error;
CREATE INDEX results_by_call ON steps (run, call, seq) WHERE kind = 'result';
CREATE INDEX key_changes_by_key ON key_changes (key);

-- The runs whose task folder was looked at when they ended.
CREATE TABLE folders (
	run INTEGER PRIMARY KEY REFERENCES runs,
	partial INTEGER NOT NULL -- a limit was passed, so not every change is here
);

CREATE TABLE blobs (
	sha256 TEXT PRIMARY KEY,
	content BLOB NOT NULL
);

-- The question's files, then the scaffold's rows, then the run's own give the final folder.
CREATE TABLE changes (
	run INTEGER NOT NULL REFERENCES folders,
	by_scaffold INTEGER NOT NULL,
	path TEXT NOT NULL,
	kind TEXT NOT NULL CHECK (kind IN ('file', 'program', 'link', 'folder', 'removed')),
	bytes INTEGER NOT NULL,
	modified INTEGER NOT NULL, -- nanoseconds since 1970, or 0
	sha256 TEXT REFERENCES blobs, -- NULL if it has no contents, or they were too large
	PRIMARY KEY (run, by_scaffold, path)
) WITHOUT ROWID;

-- A mark that rests on readings is made again after each new one, so `reading` joins its identity.
-- SQLite cannot change a constraint in place.
PRAGMA defer_foreign_keys = ON;
CREATE TEMP TABLE old_marks AS SELECT * FROM marks;
DROP TABLE marks;
CREATE TABLE marks (
	id INTEGER PRIMARY KEY,
	run INTEGER NOT NULL REFERENCES runs,
	key INTEGER REFERENCES key_versions, -- NULL for a mark that was imported as given
	marker INTEGER NOT NULL, -- the edition of the marking rules
	grade TEXT NOT NULL CHECK (grade IN ('right', 'partial', 'wrong', 'failed')),
	confidence REAL,
	facts INTEGER, -- in the key, and scored
	facts_found INTEGER,
	unknowns INTEGER NOT NULL, -- in the key
	unknowns_named INTEGER NOT NULL,
	overclaims INTEGER NOT NULL, -- made
	doubtful INTEGER NOT NULL,
	summary TEXT, -- of a submitted file
	at REAL,
	share REAL, -- of the facts, by weight; NULL if each weighs 1
	reading INTEGER NOT NULL DEFAULT 0, -- the run's last, if the key has facts for a judge
	pcre2 TEXT, -- the version of the library that matched its patterns
	UNIQUE (run, key, marker, reading)
);
INSERT INTO marks SELECT *, NULL, 0, NULL FROM temp.old_marks;
DROP TABLE temp.old_marks;
CREATE TRIGGER keep_marks BEFORE DELETE ON marks
BEGIN SELECT raise(ABORT, 'marks are only ever added'); END;
CREATE TRIGGER fix_marks BEFORE UPDATE ON marks
BEGIN SELECT raise(ABORT, 'marks are only ever added'); END;

-- prose, category, field, file, run, call or judge; NULL in earlier formats, which had the first two.
ALTER TABLE findings ADD COLUMN kind TEXT;
ALTER TABLE findings ADD COLUMN weight REAL NOT NULL DEFAULT 1; -- 0 if it is not scored
-- Of a `call` entry: how many calls matched, and whether it asks for any.
ALTER TABLE findings ADD COLUMN calls INTEGER;
ALTER TABLE findings ADD COLUMN wants_calls INTEGER;
CREATE INDEX unscored_findings ON findings (mark) WHERE weight = 0;

-- Why a run could not be marked under a key, when that was last tried.
CREATE TABLE pending (
	run INTEGER NOT NULL REFERENCES runs,
	key INTEGER NOT NULL REFERENCES key_versions,
	kind TEXT NOT NULL, -- of the first entry that waits
	why TEXT NOT NULL,
	PRIMARY KEY (run, key)
) WITHOUT ROWID;

-- For each counted run, the ids of its first mark, its mark under today's key and, if it is
-- held out, its mark under the frozen key; and the key whose mark is to be reported. Where today's
-- key is of another target, the last one that marked the run stands in for it. While the frozen
-- key's mark is pending, no other takes its place.
DROP VIEW run_marks;
CREATE VIEW run_marks AS
SELECT r.id AS run,
	(SELECT min(id) FROM marks WHERE run = r.id) AS first,
	CASE WHEN EXISTS (SELECT 1 FROM pending WHERE run = r.id AND key = v.id)
		AND NOT EXISTS (SELECT 1 FROM marks WHERE run = r.id AND key = v.id) THEN NULL
	ELSE coalesce((SELECT max(id) FROM marks WHERE run = r.id AND key IS NULL),
		(SELECT max(id) FROM marks WHERE run = r.id AND key = k.id),
		(SELECT m.id FROM other_targets o
			JOIN marks m ON m.run = o.run JOIN key_changes c ON c.key = m.key
			WHERE o.run = r.id AND o.key = k.id ORDER BY c.id DESC, m.id DESC)) END AS current,
	(SELECT id FROM marks WHERE run = r.id AND key = v.id ORDER BY marker, id DESC) AS frozen,
	coalesce(v.id, k.id) AS due_key
FROM counted_runs r
LEFT JOIN key_versions k ON k.id = (
	SELECT c.key FROM key_versions u JOIN key_changes c ON c.key = u.id
	WHERE u.question = r.question ORDER BY c.id DESC)
LEFT JOIN frozen_now f ON f.kind = 'key' AND f.name = r.question AND r.split = 'heldout'
LEFT JOIN key_versions v ON v.question = r.question AND v.fingerprint = f.fingerprint;

-- The counted runs that have no mark to report, and what each waits for.
CREATE VIEW pending_runs AS
SELECT p.run, p.key, p.kind, p.why
FROM pending p JOIN run_marks s ON s.run = p.run AND s.due_key = p.key
WHERE coalesce(s.frozen, s.current) IS NULL;
