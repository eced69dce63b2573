-- name: shapes
SELECT min(id) AS run, fingerprint, shape FROM runs LEFT JOIN shapes USING (fingerprint)
WHERE agent IS NOT 'imported' GROUP BY fingerprint;

-- name: of_runs
SELECT run, 'some of its messages are missing' AS text FROM messages
GROUP BY run HAVING count(*) <> max(seq)
UNION ALL
SELECT id, 'its set-up, model or source is not what it was given'
FROM runs JOIN shapes USING (fingerprint)
WHERE json_valid(shape) AND (setup IS NOT json_extract(shape, '$.name')
	OR model IS NOT json_extract(shape, '$.agent.model')
	OR (source = 'control') IS NOT json_extract(shape, '$.agent.control'));

-- With each, the first held-out run that it bears on.
-- name: frozen
SELECT kind, name, fingerprint, content,
	(SELECT min(id) FROM runs WHERE question = name AND split = 'heldout') AS run
FROM frozen_now ORDER BY kind, name;
