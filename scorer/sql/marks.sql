-- name: questions
SELECT DISTINCT question FROM counted_runs r
WHERE id BETWEEN :first AND :last
	AND NOT EXISTS (SELECT 1 FROM marks WHERE run = r.id AND key IS NULL)
ORDER BY question;

-- name: key_id
SELECT id FROM key_versions WHERE question = :question AND fingerprint = :fingerprint;

-- name: add_key
INSERT OR IGNORE INTO key_versions (question, version, fingerprint, content, at)
VALUES (:question, (SELECT count(*) + 1 FROM key_versions WHERE question = :question),
	:fingerprint, :content, :at);

-- name: current_key
SELECT id, content FROM current_keys WHERE question = :question;

-- name: change_key
INSERT INTO key_changes (key, at) VALUES (:key, :at);

-- name: frozen_key
SELECT content FROM frozen_now
WHERE kind = 'key' AND name = :question AND content IS NOT NULL
	AND EXISTS (SELECT 1 FROM counted_runs WHERE question = :question AND split = 'heldout');

-- name: same_key
SELECT fingerprint, content FROM key_versions
WHERE question = :question AND replace(content, char(13, 10), char(10)) = replace(:content, char(13, 10), char(10))
ORDER BY content = :content DESC, id LIMIT 1;

-- :reads is true for a key with facts for a judge, whose mark each new reading replaces.
-- name: unmarked
SELECT r.id, r.answer,
	iif(:reads, (SELECT coalesce(max(id), 0) FROM readings WHERE run = r.id), 0) AS last_reading
FROM counted_runs r
WHERE r.question = :question AND r.id BETWEEN :first AND :last
	AND r.split = coalesce(:split, r.split)
	AND NOT EXISTS (SELECT 1 FROM marks m WHERE run = r.id AND (key IS NULL OR (
		key = :key AND marker = :marker
		AND NOT (:reads AND EXISTS (SELECT 1 FROM readings WHERE run = r.id AND id > m.reading)))))
	AND NOT EXISTS (SELECT 1 FROM other_targets WHERE run = r.id AND key = :key)
ORDER BY r.id LIMIT :limit;

-- name: add_pending
INSERT INTO pending (run, key, kind, why) VALUES (:run, :key, :kind, :why)
ON CONFLICT DO UPDATE SET kind = :kind, why = :why WHERE why != :why;

-- name: pending
SELECT run, kind, why, fingerprint FROM pending_runs JOIN key_versions k ON k.id = key
WHERE run BETWEEN :first AND :last;

-- name: pending_causes
SELECT kind, count(*) || iif(count(*) = 1, ' run is', ' runs are') || ' pending, and in no figure ('
	|| iif(count(DISTINCT question) = 1, 'question ' || question,
		count(DISTINCT question) || ' questions') || '): ' || why AS text
FROM pending_runs JOIN runs ON id = run GROUP BY why ORDER BY min(run);

-- name: task
SELECT json_extract(shape, '$.target') AS target, json_extract(shape, '$.build') AS build
FROM runs JOIN shapes USING (fingerprint) WHERE id = :run;

-- name: calls
SELECT tool, arguments, is_error FROM tool_calls WHERE run = :run ORDER BY seq;

-- As the agent wrote it. A step that was cut is no use, and the answer then stands in.
-- name: last_text
SELECT iif(length(CAST(text AS BLOB)) < 262144, text, NULL) AS text FROM steps
WHERE run = :run AND kind = 'text' AND parent IS NULL ORDER BY seq DESC LIMIT 1;

-- name: text_before_last
SELECT text FROM steps WHERE run = :run AND kind = 'text' AND parent IS NULL
ORDER BY seq DESC LIMIT 1 OFFSET 1;

-- name: trace
SELECT line FROM messages
WHERE run = :run AND stream = 'stdout' AND line NOT LIKE '{"type":"stream_event"%' ORDER BY seq;

-- The targets of a question's runs of which an edited key has marked no run yet.
-- name: targets_in_doubt
SELECT json_extract(shape, '$.target') AS target, json_extract(shape, '$.build') AS build
FROM counted_runs r JOIN shapes USING (fingerprint)
WHERE question = :question AND (SELECT version FROM key_versions WHERE id = :key) > 1
GROUP BY target, build
HAVING NOT max(EXISTS (SELECT 1 FROM marks WHERE run = r.id AND key = :key));

-- name: other_target
INSERT OR IGNORE INTO other_targets (run, key)
SELECT id, :key FROM counted_runs JOIN shapes USING (fingerprint)
WHERE question = :question AND json_extract(shape, '$.target') = :target;

-- name: same_target
DELETE FROM other_targets WHERE key = :key AND run IN (
	SELECT id FROM runs JOIN shapes USING (fingerprint)
	WHERE question = :question AND json_extract(shape, '$.target') = :target);

-- The files of earlier repair rounds are in folders.
-- name: file
SELECT content FROM files WHERE run = :run AND name NOT LIKE '%/%';

-- name: add
INSERT INTO marks (run, key, marker, grade, confidence, facts, facts_found, unknowns,
	unknowns_named, overclaims, doubtful, summary, at, share, reading, pcre2)
VALUES (:run, nullif(:key, 0), :marker, :grade, :confidence, iif(:key OR :facts, :facts, NULL),
	iif(:key OR :facts, :facts_found, NULL), :unknowns, :unknowns_named, :overclaims, :doubtful, :summary,
	:at, :share, :reading, iif(:key, :pcre2, NULL))
ON CONFLICT DO NOTHING RETURNING id;

-- name: add_finding
INSERT INTO findings (mark, seq, role, entry, found, doubtful, note, start, stop, statement_start,
	statement_stop, kind, weight, calls, wants_calls)
VALUES (:mark, :seq, :role, :entry, :found, :doubtful, :note, iif(:stop, :start, NULL),
	nullif(:stop, 0), iif(:stop, :statement_start, NULL), nullif(:statement_stop, 0), :kind, :weight,
	iif(:kind = 'call', :calls, NULL), iif(:kind = 'call', :wants_calls, NULL));

-- name: list
SELECT s.run AS of_run, m.*, m.id = s.first AS is_first, m.id = s.current AS is_current,
	m.id = s.frozen AS is_frozen, k.fingerprint, k.version,
	(SELECT group_concat(DISTINCT kind) FROM findings WHERE mark = m.id AND weight > 0) AS kinds
FROM run_marks s
LEFT JOIN marks m ON m.run = s.run
LEFT JOIN key_versions k ON k.id = m.key
WHERE s.run BETWEEN :first AND :last
ORDER BY s.run, m.id;

-- name: findings
SELECT * FROM findings WHERE mark = :mark ORDER BY seq;

-- name: one
SELECT m.*, k.fingerprint, k.version, NULL AS kinds
FROM marks m LEFT JOIN key_versions k ON k.id = m.key
WHERE m.run = :run AND m.key = :key ORDER BY m.id DESC;
