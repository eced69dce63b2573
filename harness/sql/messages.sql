-- name: add
INSERT INTO messages (run, seq, at_ms, stream, line) VALUES (:run, :seq, :at_ms, :stream, :line);

-- name: list
SELECT seq, at_ms, stream, line FROM messages WHERE run = :run ORDER BY seq;

-- name: add_file
INSERT INTO files (run, name, content) VALUES (:run, :name, :content);

-- name: steps
SELECT at_ms, kind, model, parent, call, tool, watched, is_error, text
FROM steps WHERE run = :run ORDER BY seq;

-- name: files
SELECT name, length(content) AS bytes FROM files WHERE run = :run ORDER BY rowid;

-- name: unended
SELECT id, agent, started_at, json_extract(shape, '$.agent.output') AS output,
	json_extract(shape, '$.submit') AS submit,
	EXISTS (SELECT 1 FROM steps WHERE run = id AND kind = 'call' AND watched) AS used_tool,
	EXISTS (SELECT 1 FROM flags WHERE run = id AND kind = 'stopped') AS stopped
FROM runs LEFT JOIN shapes USING (fingerprint)
WHERE id NOT IN (SELECT run FROM endings)
ORDER BY id;

-- name: count_unended
SELECT (SELECT count(*) FROM runs) - (SELECT count(*) FROM endings);

-- name: calls
SELECT tool, is_error, result FROM tool_calls WHERE run = :run ORDER BY seq;
