-- name: frozen
SELECT kind, name, content,
	iif(kind = 'setup', name IN (SELECT setup FROM counted_runs),
		name IN (SELECT question FROM counted_runs)) AS was_run,
	(SELECT json_extract(CAST(content AS TEXT), '$') FROM frozen_now
		WHERE kind = 'cluster' AND name = f.name) AS cluster
FROM frozen_now f WHERE kind IN ('rules', 'setup', 'question') ORDER BY kind, name;

-- name: flags
SELECT run, kind, detail FROM flags ORDER BY run, rowid;

-- Some servers give every call the same id, so its result is the next one with that id.
-- name: calls
SELECT tool, run, count(*) AS calls, sum(failed) AS errors, sum(watched) AS watched,
	sum(watched AND failed) AS watched_errors
FROM (
	SELECT tool, run, watched,
		EXISTS (SELECT 1 FROM steps WHERE is_error AND run = c.run AND call = c.call)
		AND (SELECT is_error FROM steps
			WHERE run = c.run AND seq > c.seq AND kind = 'result' AND call = c.call
			ORDER BY seq) AS failed
	FROM steps c WHERE kind = 'call' AND tool IS NOT NULL)
GROUP BY run, tool ORDER BY tool;

-- Whether each run loaded a skill, and the tokens of its first request.
-- name: openings
SELECT id AS run,
	EXISTS (SELECT 1 FROM steps WHERE run = r.id AND tool = 'Skill')
		OR agent = 'codex' AND EXISTS (SELECT 1 FROM steps
			WHERE run = r.id AND kind = 'call' AND text GLOB '*skills/*/SKILL.md*') AS used_skill,
	(SELECT json_extract(line, '$.message.usage.input_tokens')
			+ coalesce(json_extract(line, '$.message.usage.cache_read_input_tokens'), 0)
			+ coalesce(json_extract(line, '$.message.usage.cache_creation_input_tokens'), 0)
		FROM messages
		WHERE run = r.id AND seq <= 100 AND line LIKE '{"type":"assistant"%' AND json_valid(line)
		ORDER BY seq) AS tokens
FROM counted_runs r;

-- name: shapes
SELECT run, json_extract(shape, '$.prompt') AS prompt, json_extract(shape, '$.target') AS target,
	json_extract(shape, '$.submit') AS submit, json_extract(shape, '$.repair_rounds') AS repair_rounds,
	json_extract(shape, '$.question') AS settings,
	json_remove(shape, '$.prompt', '$.target', '$.submit', '$.repair_rounds', '$.ask', '$.leaves_files',
		'$.question')
		AS conditions
FROM (SELECT min(id) AS run, fingerprint FROM counted_runs GROUP BY question, split, setup, fingerprint)
JOIN shapes USING (fingerprint) ORDER BY run;

-- name: unscored
SELECT run, mark, entry, found, calls, wants_calls
FROM findings f JOIN marks m ON m.id = f.mark WHERE weight = 0 ORDER BY entry;
