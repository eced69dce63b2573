-- name: frozen
SELECT kind, name, content,
	iif(kind = 'setup', name IN (SELECT setup FROM counted_runs),
		name IN (SELECT question FROM counted_runs)) AS was_run,
	(SELECT json_extract(CAST(content AS TEXT), '$') FROM frozen_now
		WHERE kind = 'cluster' AND name = f.name) AS cluster
FROM frozen_now f WHERE kind IN ('rules', 'setup', 'question') ORDER BY kind, name;

-- name: flags
SELECT run, kind, detail FROM flags ORDER BY run, rowid;

-- name: calls
SELECT tool, run, count(*) AS calls, max(watched) AS watched FROM steps
WHERE kind = 'call' AND tool IS NOT NULL GROUP BY run, tool ORDER BY tool;

-- name: shapes
SELECT run, json_extract(shape, '$.prompt') AS prompt, json_extract(shape, '$.target') AS target,
	json_extract(shape, '$.submit') AS submit, json_extract(shape, '$.repair_rounds') AS repair_rounds,
	json_remove(shape, '$.prompt', '$.target', '$.submit', '$.repair_rounds', '$.ask', '$.leaves_files')
		AS conditions
FROM (SELECT min(id) AS run, fingerprint FROM counted_runs GROUP BY question, split, setup, fingerprint)
JOIN shapes USING (fingerprint) ORDER BY run;

-- name: unscored
SELECT run, mark, entry, found, calls, wants_calls
FROM findings f JOIN marks m ON m.id = f.mark WHERE weight = 0 ORDER BY entry;
