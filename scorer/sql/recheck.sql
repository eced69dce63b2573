-- name: keys
SELECT id, question, version, fingerprint, content,
	(SELECT min(id) FROM runs WHERE question = k.question) AS run
FROM key_versions k ORDER BY id;

-- name: marks
SELECT m.*, k.fingerprint, k.version, NULL AS kinds, e.answer,
	m.id IN (SELECT coalesce(frozen, current) FROM run_marks WHERE run = m.run) AS reported
FROM key_versions k
JOIN runs r ON r.question = k.question
JOIN marks m ON m.run = r.id AND m.key = k.id
JOIN endings e ON e.run = r.id
WHERE k.id = :key ORDER BY m.id;

-- name: count_given
SELECT count(*) FROM marks WHERE key IS NULL;

-- name: of_marks
SELECT m.run, 'it has a mark that no key of its question gave' AS text
FROM marks m JOIN runs r ON r.id = m.run LEFT JOIN key_versions k ON k.id = m.key
WHERE iif(m.key IS NULL, r.agent IS NOT 'imported', k.question IS NOT r.question)
UNION ALL
SELECT l.run, 'it has a reader''s grade that no key of its question was read for'
FROM readings l JOIN runs r ON r.id = l.run LEFT JOIN key_versions k ON k.id = l.key
WHERE iif(l.key IS NULL, r.agent IS NOT 'imported', k.question IS NOT r.question)
UNION ALL
SELECT run, 'it has a mark from an older marker than had marked runs before it' FROM (
	SELECT run, marker, max(marker) OVER (ORDER BY id) AS newest FROM marks)
WHERE marker < newest;

-- Those of people, who leave no verdict void.
-- name: readings
SELECT r.run, r.grade, total(role = 'fact') AS facts, total(role = 'fact' AND found) AS found,
	total(role = 'overclaim' AND found) AS overclaims
FROM readings r LEFT JOIN verdicts ON reading = r.id
WHERE r.kind = 'person' AND r.key IS NOT NULL GROUP BY r.id;

-- name: forget_carried
DELETE FROM carried_readings;

-- name: last_change
SELECT max(id) FROM key_changes;

-- name: changed_keys
SELECT question, (SELECT min(id) FROM counted_runs WHERE question = k.question) AS run
FROM key_changes c JOIN key_versions k ON k.id = c.key
WHERE c.id > :after AND k.question IN (
	SELECT question FROM key_changes JOIN key_versions ON key_versions.id = key
	WHERE key_changes.id <= :after);
