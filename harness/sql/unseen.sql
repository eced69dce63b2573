-- Each looks for a sign that a held-out question has been given to a model, and says what it is.
-- :question is its id, :target the digest of its file, :fingerprint that of its runs under the
-- baseline, :wording its hash in a freeze, and :prompt its own prompt if it has no program.

-- What the development runs were asked, whatever the question was called and the tools were.
-- name: create_given
CREATE TEMP TABLE IF NOT EXISTS given (asking TEXT PRIMARY KEY, question TEXT);

-- name: fill_given
INSERT OR IGNORE INTO temp.given
SELECT json_extract(shape, '$.target', '$.prompt'), question
FROM runs JOIN shapes USING (fingerprint) WHERE split = 'dev';

-- name: at_home
WITH asked (id, target, inputs, wording, prompt) AS (
	VALUES (:question, :target, :fingerprint, :wording, :prompt))
SELECT 'was run as the development question ' || question AS finding
FROM asked JOIN shapes ON fingerprint = inputs
JOIN temp.given ON asking = json_extract(shape, '$.target', '$.prompt')
UNION ALL
SELECT 'went into a pack as a development question'
FROM asked JOIN frozen f ON f.kind = 'question' AND f.name = asked.id
JOIN journal j ON j.kind = 'packed' AND j.id > f.freeze
WHERE iif(json_valid(CAST(f.content AS TEXT)), json_extract(CAST(f.content AS TEXT), '$.split'), 0)
	= 'dev'
LIMIT 1;

-- name: in_shard
WITH asked (id, target, inputs, wording, prompt) AS (
	VALUES (:question, :target, :fingerprint, :wording, :prompt))
SELECT 'was run as the development question ' || question AS finding
FROM asked JOIN runs ON question = asked.id OR fingerprint = inputs
LIMIT 1;

-- name: in_other_study
WITH asked (id, target, inputs, wording, prompt) AS (
	VALUES (:question, :target, :fingerprint, :wording, :prompt))
SELECT iif(split = 'dev', 'was run as a development question', 'is spent') AS finding
FROM asked, all_runs r JOIN shapes USING (fingerprint)
WHERE question IN (
		SELECT asked.id
		UNION SELECT name FROM frozen_now f WHERE kind = 'question' AND f.fingerprint = wording)
	AND json_extract(shape, '$.target') = target AND source = 'agent'
	AND (prompt IS NULL OR instr(prompt, '{') OR instr(json_extract(shape, '$.prompt'), trim(prompt, char(10, 32))))
	AND (answer IS NOT NULL OR EXISTS (SELECT 1 FROM steps WHERE run = r.id AND kind != 'prompt'))
LIMIT 1;
