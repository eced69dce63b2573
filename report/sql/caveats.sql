-- name: of_history
-- The caveats that follow from what happened to the study, in the order in which they are shown.
WITH asked AS MATERIALIZED (
	SELECT min(id) AS id, question, split, json_extract(shape, '$.target', '$.prompt') AS asking
	FROM runs JOIN shapes USING (fingerprint) GROUP BY question, split, asking)

-- A change in a shape's contents stops a sweep unless it is accepted, which is the next caveat.
SELECT 0 AS place, min(id) AS id, 'fingerprints' AS kind,
	'The set-up ' || setup || ' pools repeats that were not made alike: their fingerprints '
	|| 'differ on ' || group_concat(question, ', ') || '.' AS text
FROM (
	SELECT min(id) AS id, setup, question FROM counted_runs LEFT JOIN shapes USING (fingerprint)
	GROUP BY setup, question
	HAVING count(DISTINCT coalesce(json_remove(shape, '$.contents'), fingerprint)) > 1)
GROUP BY setup

UNION ALL
SELECT 1, id, 'cli_version',
	'Under ' || subject || ' the agent or a tool changed between runs, and the change was '
	|| 'accepted: ' || detail || '.'
FROM journal WHERE kind = 'cli_version'

UNION ALL
SELECT 1, min(run), iif(kind = 'tools_dropped', kind, 'tool_failing'),
	'Under ' || setup || ', ' || CASE kind
		WHEN 'tools_dropped' THEN 'the model was not offered some of a server''s tools'
		WHEN 'hook_failed' THEN 'a hook failed'
		ELSE 'a server ended early' END
	|| ' in ' || count(DISTINCT run) || iif(count(DISTINCT run) = 1, ' run', ' runs')
	|| iif(kind = 'tools_dropped', ' (' || f.detail || ').', ', such as run ' || min(run) || '.')
FROM flags f JOIN counted_runs r ON r.id = run
WHERE kind IN ('tools_dropped', 'hook_failed', 'server_died') GROUP BY setup, kind

UNION ALL
SELECT 2, j.id, 'refrozen',
	'The study was frozen anew on ' || date(j.at, 'unixepoch') || ', after ' || count(*)
	|| iif(count(*) = 1, ' held-out run', ' held-out runs') || ' that did not count.'
FROM journal j JOIN runs r ON r.split = 'heldout' AND r.source != 'imported' AND r.started_at < j.at
WHERE j.kind = 'freeze'
	AND j.subject != (SELECT subject FROM journal WHERE kind = 'freeze' AND id < j.id ORDER BY id DESC)
GROUP BY j.id

UNION ALL
SELECT 3, id, 'recalled',
	'A pack that held the held-out set was recalled on ' || date(at, 'unixepoch')
	|| ', so the set may have been run elsewhere. The reason given: ' || rtrim(detail, '.') || '.'
FROM journal WHERE kind = 'recalled'

UNION ALL
SELECT 4, min(heldout.id), 'twin_questions',
	'The held-out question ' || heldout.question || ' is the same as the development question '
	|| dev.question || ', so it was not unseen.'
FROM asked heldout JOIN asked dev USING (asking)
WHERE heldout.split = 'heldout' AND dev.split = 'dev'
GROUP BY heldout.question, dev.question

UNION ALL
SELECT 5, min(id), 'public_seed',
	'Built from the public seed, so anyone can work out the keys: '
	|| group_concat(subject, ', ') || '.'
FROM journal WHERE kind = 'public_seed' GROUP BY kind

UNION ALL
SELECT 6, min(o.run), 'study_changed',
	'The key of ' || k.question || ' has changed together with its target. It does not describe '
	|| 'what the agent was given, so ' || count(*) || iif(count(*) = 1, ' run keeps', ' runs keep')
	|| ' the marks of an earlier key.'
FROM other_targets o JOIN current_keys k ON k.id = o.key JOIN counted_runs r ON r.id = o.run
GROUP BY k.question
UNION ALL
SELECT 7, min(run), 'model_labelled',
	'The marks of ' || count(DISTINCT run) || iif(count(DISTINCT run) = 1, ' run', ' runs')
	|| ' rest on facts that the judge decided and no person has read: they are ' || note || '.'
FROM run_marks s JOIN findings f ON f.mark = coalesce(s.frozen, s.current)
WHERE run IN (SELECT run FROM readings WHERE kind = 'judge')
	AND f.kind = 'judge' AND note LIKE 'model-labelled%'
GROUP BY note
ORDER BY place, id;
