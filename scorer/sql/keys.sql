-- name: replies
SELECT id, question, setup, source, answer FROM counted_runs
WHERE (question = :question) = :own AND answer IS NOT NULL
	AND (split = 'dev' OR source = 'control')
ORDER BY id DESC LIMIT :limit;

-- name: versions
SELECT k.id, k.question, k.version, k.fingerprint, k.at, k.content,
	k.id IN (SELECT id FROM current_keys WHERE question = :question) AS current,
	k.fingerprint IN (SELECT fingerprint FROM frozen_now WHERE kind = 'key' AND name = k.question)
		AS frozen,
	(SELECT max(id) FROM key_changes WHERE key = k.id) AS change
FROM key_versions k WHERE k.question = :question ORDER BY k.version;

-- name: questions
SELECT DISTINCT question FROM key_versions ORDER BY question;

-- name: answered
SELECT id, setup, split, repeat, answer FROM counted_runs
WHERE question = :question AND answer IS NOT NULL ORDER BY id;

-- name: content
SELECT content FROM key_versions WHERE question = :question AND fingerprint = :fingerprint;

-- name: run_versions
SELECT r.id AS run, k.fingerprint FROM counted_runs r JOIN key_versions k USING (question)
WHERE r.answer IS NOT NULL ORDER BY r.id;

-- name: by_id
SELECT content FROM key_versions WHERE id = :id;
