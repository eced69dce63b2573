-- Format 1 of the store: keys, marks and readings. Rows are only ever added.

-- Every key that has marked a run, under the SHA-256 of its file.
CREATE TABLE key_versions (
	id INTEGER PRIMARY KEY,
	question TEXT NOT NULL,
	version INTEGER NOT NULL, -- from 1, for each question
	fingerprint TEXT NOT NULL,
	content BLOB NOT NULL,
	at REAL,
	UNIQUE (question, fingerprint),
	UNIQUE (question, version)
);

-- Each time a version became its question's key. An old one can come back.
CREATE TABLE key_changes (
	id INTEGER PRIMARY KEY,
	key INTEGER NOT NULL REFERENCES key_versions,
	at REAL
);

CREATE TABLE marks (
	id INTEGER PRIMARY KEY,
	run INTEGER NOT NULL REFERENCES runs,
	key INTEGER REFERENCES key_versions, -- NULL for a mark that was imported as given
	marker INTEGER NOT NULL, -- the edition of the marking rules
	grade TEXT NOT NULL CHECK (grade IN ('right', 'partial', 'wrong', 'failed')),
	confidence REAL,
	facts INTEGER, -- in the key
	facts_found INTEGER,
	unknowns INTEGER NOT NULL, -- in the key
	unknowns_named INTEGER NOT NULL,
	overclaims INTEGER NOT NULL, -- made
	doubtful INTEGER NOT NULL,
	summary TEXT, -- of an answer that was run, not read
	at REAL,
	UNIQUE (run, key, marker)
);

-- What a mark decided about each entry of its key. Offsets count bytes of the answer, from 0.
CREATE TABLE findings (
	mark INTEGER NOT NULL REFERENCES marks,
	seq INTEGER NOT NULL,
	role TEXT NOT NULL CHECK (role IN ('fact', 'overclaim', 'unknown')),
	entry TEXT NOT NULL,
	found INTEGER NOT NULL,
	doubtful INTEGER NOT NULL,
	note TEXT, -- why it is doubtful, or why the nearest miss did not count
	start INTEGER, -- the evidence or, if not found, the nearest miss
	stop INTEGER,
	statement_start INTEGER,
	statement_stop INTEGER,
	PRIMARY KEY (mark, seq)
) WITHOUT ROWID;

-- A second opinion on a run, which never replaces a mark. A reader's last one stands.
CREATE TABLE readings (
	id INTEGER PRIMARY KEY,
	run INTEGER NOT NULL REFERENCES runs,
	key INTEGER REFERENCES key_versions, -- NULL if imported
	kind TEXT NOT NULL CHECK (kind IN ('person', 'judge')),
	reader TEXT NOT NULL, -- the person's name, or the judge's model
	grade TEXT CHECK (grade IN ('right', 'partial', 'wrong')), -- NULL if void verdicts leave it open
	note TEXT,
	at REAL
);
CREATE INDEX readings_by_run ON readings (run, kind, reader);

CREATE TABLE verdicts (
	reading INTEGER NOT NULL REFERENCES readings,
	seq INTEGER NOT NULL,
	role TEXT NOT NULL CHECK (role IN ('fact', 'overclaim', 'unknown', 'contradiction')),
	entry TEXT NOT NULL,
	found INTEGER, -- NULL if void: the judge's quote is not in the reply
	quote TEXT,
	PRIMARY KEY (reading, seq)
) WITHOUT ROWID;

-- Every question put to the judge, whatever came of it.
CREATE TABLE judge_calls (
	id INTEGER PRIMARY KEY,
	run INTEGER NOT NULL REFERENCES runs,
	prompt TEXT NOT NULL, -- its SHA-256
	reading INTEGER REFERENCES readings, -- NULL if the answer was of no use
	outcome TEXT NOT NULL,
	cost_usd REAL,
	answer TEXT,
	at REAL
);
CREATE INDEX judge_calls_by_run ON judge_calls (run);

CREATE VIEW current_keys AS
SELECT k.id, k.question, k.version, k.fingerprint, k.content, max(c.id) AS change
FROM key_changes c JOIN key_versions k ON k.id = c.key GROUP BY k.question;

-- For each counted run, the ids of its first mark, its mark under today's key and, if it is
-- held out, its mark under the frozen key.
CREATE VIEW run_marks AS
SELECT r.id AS run,
	(SELECT min(id) FROM marks WHERE run = r.id) AS first,
	coalesce((SELECT max(id) FROM marks WHERE run = r.id AND key IS NULL),
		(SELECT max(id) FROM marks WHERE run = r.id AND key = k.id)) AS current,
	(SELECT min(id) FROM marks WHERE run = r.id AND key = v.id AND r.split = 'heldout') AS frozen
FROM counted_runs r
LEFT JOIN current_keys k ON k.question = r.question
LEFT JOIN frozen_now f ON f.kind = 'key' AND f.name = r.question
LEFT JOIN key_versions v ON v.question = r.question AND v.fingerprint = f.fingerprint;

CREATE VIEW last_readings AS
SELECT * FROM readings r
WHERE id = (SELECT max(id) FROM readings WHERE run = r.run AND kind = r.kind AND reader = r.reader);

-- One row for each counted run. `grade` is the one that is reported: the frozen key's for a
-- held-out run, and otherwise the current key's.
CREATE VIEW grades AS
SELECT r.id AS run, r.question, r.split, r.setup, r.repeat, m.id AS mark, m.grade, m.confidence,
	m.facts, m.facts_found, m.unknowns, m.unknowns_named, m.overclaims, m.doubtful,
	(SELECT grade FROM marks WHERE id = s.first) AS first_grade,
	(SELECT grade FROM marks WHERE id = s.current) AS current_grade,
	(SELECT grade FROM last_readings WHERE run = r.id AND kind = 'person' ORDER BY id DESC)
		AS person_grade,
	(SELECT grade FROM last_readings WHERE run = r.id AND kind = 'judge' ORDER BY id DESC)
		AS judge_grade
FROM run_marks s
JOIN runs r ON r.id = s.run
LEFT JOIN marks m ON m.id = coalesce(s.frozen, s.current);

-- The findings of every mark, with the words behind them.
CREATE VIEW evidence AS
SELECT m.run, f.mark, k.version AS key_version, f.seq, f.role, f.entry, f.found, f.doubtful, f.note,
	f.start, f.stop,
	CAST(substr(CAST(e.answer AS BLOB), f.start + 1, f.stop - f.start) AS TEXT) AS words,
	CAST(substr(CAST(e.answer AS BLOB), f.statement_start + 1,
		f.statement_stop - f.statement_start) AS TEXT) AS statement
FROM findings f
JOIN marks m ON m.id = f.mark
JOIN key_versions k ON k.id = m.key
JOIN endings e ON e.run = m.run;

CREATE TRIGGER keep_marks BEFORE DELETE ON marks
BEGIN SELECT raise(ABORT, 'marks are only ever added'); END;
CREATE TRIGGER fix_marks BEFORE UPDATE ON marks
BEGIN SELECT raise(ABORT, 'marks are only ever added'); END;
CREATE TRIGGER keep_readings BEFORE DELETE ON readings
BEGIN SELECT raise(ABORT, 'readings are only ever added'); END;
CREATE TRIGGER fix_readings BEFORE UPDATE ON readings
BEGIN SELECT raise(ABORT, 'readings are only ever added'); END;
