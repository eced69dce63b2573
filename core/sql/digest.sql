-- What a run's digest covers. Freeze files keep these digests, so no column may come, go or move.

-- name: run
SELECT question, split, setup, repeat, source, agent, model, cli_version, sandbox, started_at,
	json_extract(shape, '$.prompt'), json_extract(shape, '$.target'),
	outcome, counted, seconds, turns, cost_usd, cost_estimated, input_tokens, output_tokens,
	cache_read_tokens, cache_write_tokens, used_tool, scripted, offered, answer
FROM runs JOIN endings ON run = id LEFT JOIN shapes USING (fingerprint) WHERE id = :run;

-- name: messages
SELECT seq, at_ms, stream, line FROM messages WHERE run = :run ORDER BY seq;

-- name: steps
SELECT seq, kind, model, tool, watched, is_error, text FROM steps WHERE run = :run ORDER BY seq;

-- name: rounds
SELECT round, last_message, imposed, seconds, left_file FROM rounds WHERE run = :run ORDER BY round;

-- name: files
SELECT name, content FROM files WHERE run = :run
UNION ALL
SELECT '/', partial FROM folders WHERE run = :run
UNION ALL
SELECT '/' || by_scaffold || ' ' || kind || ' ' || modified || ' ' || path, content
FROM changes LEFT JOIN blobs USING (sha256) WHERE run = :run
ORDER BY name;

-- name: by_uid
SELECT id FROM runs WHERE uid = :uid;
