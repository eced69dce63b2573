-- name: runs
SELECT id, uid FROM runs JOIN endings ON run = id ORDER BY id;

-- name: last_mark
SELECT max(id) FROM marks;

-- name: last_reading
SELECT max(id) FROM readings;

-- These two are hashed into published.json, so no column may come, go or move.
-- name: marks
SELECT m.id, key, marker, grade, confidence, facts, facts_found, unknowns, unknowns_named, overclaims,
	m.doubtful, summary, role, entry, found, f.doubtful,
	iif(weight = 1 AND calls IS NULL, note, json_array(note, weight, calls, wants_calls)), start, stop, statement_start,
	statement_stop
FROM marks m LEFT JOIN findings f ON mark = m.id
WHERE run = :run AND m.id <= :last_mark AND :last_reading >= 0 ORDER BY m.id, seq;

-- name: readings
SELECT r.id, key, kind, reader, grade, note, role, entry, found, quote
FROM readings r LEFT JOIN verdicts ON reading = r.id
WHERE run = :run AND r.id <= :last_reading AND :last_mark >= 0 ORDER BY r.id, seq;

-- name: keys
SELECT question, version, content, id IN (SELECT id FROM current_keys) AS current
FROM key_versions ORDER BY id;

-- What may hold a local path or a credential, as JSON.
-- name: descriptions
SELECT 'shape' AS what, fingerprint AS id, shape AS json FROM shapes
UNION ALL
SELECT 'adopted', fingerprint, contents FROM adopted
UNION ALL
SELECT 'frozen', rowid, CAST(content AS TEXT) FROM frozen WHERE kind = 'setup'
UNION ALL
SELECT 'aside', run, json_array(reason) FROM asides
UNION ALL
SELECT 'ending', run, json_array(detail) FROM endings WHERE detail IS NOT NULL
UNION ALL
SELECT 'flag', rowid, json_array(detail) FROM flags
UNION ALL
SELECT 'journal', id, json_array(detail) FROM journal WHERE kind <> 'prompt';

-- name: was_published
SELECT count(*) FROM journal WHERE kind = 'published';

-- name: new_rewritten
CREATE TEMP TABLE rewritten (what TEXT, id, json TEXT, hash TEXT, PRIMARY KEY (what, id));

-- name: rewrite
INSERT INTO temp.rewritten VALUES (:what, :id, :json, :hash);
