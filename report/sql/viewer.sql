-- A result is shown with its call; one that has no call stands alone.
-- name: steps
SELECT s.kind, s.at_ms, t.duration_ms, s.tool, s.watched, s.parent IS NOT NULL AS nested,
	coalesce(t.is_error, s.is_error) AS is_error, s.text, t.result
FROM steps s
LEFT JOIN (SELECT * FROM tool_calls WHERE run = :run) t ON t.seq = s.seq
WHERE s.run = :run AND (s.kind != 'result' OR s.call IS NULL OR s.call NOT IN (
	SELECT call FROM steps WHERE run = :run AND kind = 'call' AND call IS NOT NULL))
ORDER BY s.seq;

-- name: files
SELECT name, content FROM files WHERE run = :run ORDER BY name;
