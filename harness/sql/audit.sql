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

-- True if the run has no answer, or one that starts and ends with words of its transcript.
-- name: answer_is_a_reply
WITH said AS (
	SELECT trim(replace(text, char(13), ''), char(9, 10, 32)) AS words FROM steps
	WHERE run = :run AND kind = 'text' AND words <> '')
SELECT answer IS NULL OR answer = ''
	OR (EXISTS (SELECT 1 FROM said WHERE instr(ltrim(answer, char(9, 10, 32)), words) = 1)
		AND EXISTS (SELECT 1 FROM said WHERE substr(answer, -length(words)) = words))
FROM endings WHERE run = :run;
