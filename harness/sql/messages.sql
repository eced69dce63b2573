-- name: add
INSERT INTO messages (run, seq, at_ms, stream, line) VALUES (:run, :seq, :at_ms, :stream, :line);

-- name: list
SELECT at_ms, stream, line FROM messages
WHERE run = :run AND seq > :after AND seq <= :last ORDER BY seq;

-- name: add_round
INSERT INTO rounds (run, round, last_message, imposed, seconds, left_file)
VALUES (:run, :round, :last_message, :imposed, :seconds, :left_file);

-- name: rounds
SELECT last_message, imposed, seconds, left_file FROM rounds WHERE run = :run ORDER BY round;

-- name: add_server
INSERT OR IGNORE INTO servers (run, server, name, version) VALUES (:run, :server, :name, :version);

-- name: facts
SELECT shape,
	EXISTS (SELECT 1 FROM steps WHERE run = id AND kind = 'call' AND watched) AS used_tool,
	EXISTS (SELECT 1 FROM flags WHERE run = id AND kind = 'stopped') AS stopped
FROM runs LEFT JOIN shapes USING (fingerprint) WHERE id = :run;

-- name: extra_usage_until
SELECT max(CAST(detail AS INTEGER)) FROM journal WHERE kind = 'extra_usage';

-- name: add_file
INSERT INTO files (run, name, content) VALUES (:run, :name, :content);

-- name: steps
SELECT at_ms, kind, model, parent, call, tool, watched, is_error, text
FROM steps WHERE run = :run ORDER BY seq;

-- name: files
SELECT name, length(content) AS bytes FROM files WHERE run = :run ORDER BY rowid;

-- name: unended
SELECT id FROM runs WHERE id NOT IN (SELECT run FROM endings) ORDER BY id;

-- name: count_unended
SELECT (SELECT count(*) FROM runs) - (SELECT count(*) FROM endings);

-- name: calls
SELECT tool, is_error, result FROM tool_calls WHERE run = :run ORDER BY seq;

-- A set-up's counted runs that called one server. There is no row unless :run is among them.
-- name: server_calls
SELECT count(*) AS count, group_concat(run, :between) AS runs, sum(worked) AS worked,
	max(iif(run = :run, said, '')) AS said
FROM (
	SELECT run, max(NOT coalesce(is_error, 1)) AS worked, coalesce(max(result), 'nothing') AS said
	FROM tool_calls
	WHERE EXISTS (SELECT 1 FROM steps WHERE run = :run AND kind = 'call' AND tool GLOB :tools)
		AND tool GLOB :tools AND run IN (SELECT id FROM counted_runs WHERE setup = :setup)
	GROUP BY run)
HAVING count(*);
