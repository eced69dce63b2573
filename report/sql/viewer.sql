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
SELECT 'submitted' AS kind, name, content, NULL AS bytes FROM files WHERE run = :run
UNION ALL
SELECT kind, path, content, bytes FROM changes LEFT JOIN blobs USING (sha256)
WHERE run = :run AND NOT by_scaffold AND kind != 'folder'
	AND path NOT IN (SELECT name FROM files WHERE run = :run)
	AND path NOT GLOB '.git/*' AND path NOT GLOB '*/.git/*'
ORDER BY name;

-- name: names
SELECT DISTINCT 1 AS is_tool, tool AS name FROM steps WHERE run = :run AND kind = 'call' AND tool IS NOT NULL
UNION ALL
SELECT * FROM (SELECT 0, path FROM changes WHERE run = :run AND NOT by_scaffold AND kind != 'folder'
	AND path NOT GLOB '.git/*' AND path NOT GLOB '*/.git/*' ORDER BY path LIMIT 100);
