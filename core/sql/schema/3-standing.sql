-- Format 3 of the store: which marks and readings still stand when a key is edited.
PRAGMA user_version = 3;

-- A version of a key that came with another target than the run had, and does not mark it.
CREATE TABLE other_targets (
	run INTEGER NOT NULL REFERENCES runs,
	key INTEGER NOT NULL REFERENCES key_versions,
	PRIMARY KEY (run, key)
) WITHOUT ROWID;

-- A reading under a later key than its reader saw, from the entries that still say the same.
CREATE TABLE carried_readings (
	reading INTEGER NOT NULL REFERENCES readings,
	key INTEGER NOT NULL REFERENCES key_versions,
	whole INTEGER NOT NULL, -- no entry is left to read
	grade TEXT CHECK (grade IN ('right', 'partial', 'wrong')), -- NULL if those left could change it
	facts INTEGER, -- NULL unless all have a verdict
	facts_found INTEGER,
	PRIMARY KEY (reading, key)
) WITHOUT ROWID;

DROP VIEW grades;
DROP VIEW run_marks;

-- For each counted run, the ids of its first mark, its mark under today's key and, if it is
-- held out, its mark under the frozen key. Where today's key is of another target, the last one
-- that marked the run stands in for it.
CREATE VIEW run_marks AS
SELECT r.id AS run,
	(SELECT min(id) FROM marks WHERE run = r.id) AS first,
	coalesce((SELECT max(id) FROM marks WHERE run = r.id AND key IS NULL),
		(SELECT max(id) FROM marks WHERE run = r.id AND key = k.id),
		(SELECT m.id FROM other_targets o
			JOIN marks m ON m.run = o.run JOIN key_changes c ON c.key = m.key
			WHERE o.run = r.id AND o.key = k.id ORDER BY c.id DESC, m.id DESC)) AS current,
	(SELECT min(id) FROM marks WHERE run = r.id AND key = v.id AND r.split = 'heldout') AS frozen
FROM counted_runs r
LEFT JOIN current_keys k ON k.question = r.question
LEFT JOIN frozen_now f ON f.kind = 'key' AND f.name = r.question
LEFT JOIN key_versions v ON v.question = r.question AND v.fingerprint = f.fingerprint;

-- Each reader's last reading of a counted run, as it stands under the key of the reported mark.
CREATE VIEW standing_readings AS
SELECT r.id, r.run, r.kind, r.reader, r.note, r.key AS read_key, m.key, m.id AS mark,
	r.key IS m.key OR m.key IS NULL OR coalesce(c.whole, 0) AS whole,
	iif(r.key IS m.key OR m.key IS NULL, r.grade, c.grade) AS grade,
	iif(r.key IS m.key, (SELECT count(*) FROM verdicts WHERE reading = r.id AND role = 'fact'),
		c.facts) AS facts,
	iif(r.key IS m.key, (SELECT sum(found) FROM verdicts WHERE reading = r.id AND role = 'fact'),
		c.facts_found) AS facts_found
FROM run_marks s
JOIN last_readings r ON r.run = s.run
JOIN marks m ON m.id = coalesce(s.frozen, s.current)
LEFT JOIN carried_readings c ON c.reading = r.id AND c.key = m.key;

-- One row for each counted run. `grade` is the one that is reported: the frozen key's for a
-- held-out run, and otherwise the current key's.
CREATE VIEW grades AS
SELECT r.id AS run, r.question, r.split, r.setup, r.repeat, m.id AS mark, m.grade, m.confidence,
	m.facts, m.facts_found, m.unknowns, m.unknowns_named, m.overclaims, m.doubtful,
	(SELECT grade FROM marks WHERE id = s.first) AS first_grade,
	(SELECT grade FROM marks WHERE id = s.current) AS current_grade,
	(SELECT iif(l.key IS m.key OR m.key IS NULL, l.grade, c.grade) AS standing
		FROM last_readings l LEFT JOIN carried_readings c ON c.reading = l.id AND c.key = m.key
		WHERE l.run = r.id AND l.kind = 'person' AND standing IS NOT NULL ORDER BY l.id DESC)
		AS person_grade,
	(SELECT iif(l.key IS m.key OR m.key IS NULL, l.grade, c.grade)
		FROM last_readings l LEFT JOIN carried_readings c ON c.reading = l.id AND c.key = m.key
		WHERE l.run = r.id AND l.kind = 'judge' ORDER BY l.id DESC) AS judge_grade
FROM run_marks s
JOIN runs r ON r.id = s.run
LEFT JOIN marks m ON m.id = coalesce(s.frozen, s.current);
