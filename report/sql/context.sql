-- name: key_changes
SELECT k.question, k.version, substr(k.fingerprint, 1, 12) AS fingerprint, c.at,
	EXISTS (SELECT 1 FROM frozen_now
		WHERE kind = 'key' AND name = k.question AND fingerprint != k.fingerprint)
		AND c.at > (SELECT max(at) FROM journal WHERE kind = 'freeze') AS after_freeze,
	c.at <= (SELECT max(at) FROM journal WHERE kind = 'imported') AS imported
FROM key_changes c JOIN key_versions k ON k.id = c.key
WHERE c.id NOT IN (
	SELECT min(c.id) FROM key_changes c JOIN key_versions k ON k.id = c.key GROUP BY k.question)
ORDER BY c.id;

-- name: question_tools
SELECT r.setup, s.tool, max(s.watched) AS watched, count(*) AS calls, count(DISTINCT r.id) AS runs
FROM counted_runs r JOIN steps s ON s.run = r.id AND s.kind = 'call'
WHERE r.question = :question AND r.split = :split
GROUP BY r.setup, s.tool
ORDER BY watched DESC, calls DESC, s.tool, r.setup;

-- name: servers
SELECT setup, server, nullif(name, '') AS name, nullif(version, '') AS version, count(*) AS runs
FROM servers JOIN counted_runs ON id = run GROUP BY setup, server, name, version ORDER BY min(id);

-- name: imported_prompt
SELECT detail FROM journal WHERE kind = 'prompt' ORDER BY id DESC;
