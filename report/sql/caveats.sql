-- name: of_history
-- The caveats that follow from what happened to the study, in the order in which they are shown.
SELECT 1 AS place, id, 'cli_version' AS kind,
	'Under ' || subject || ' the agent or a tool changed between runs, and the change was '
	|| 'accepted: ' || detail || '.' AS text
FROM journal WHERE kind = 'cli_version'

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
FROM counted_runs heldout JOIN runs dev USING (fingerprint)
WHERE heldout.split = 'heldout' AND dev.split = 'dev'
	AND heldout.source != 'imported' AND dev.source != 'imported'
GROUP BY heldout.question, dev.question

UNION ALL
SELECT 5, min(id), 'public_seed',
	'Built from the public seed, so anyone can work out the keys: '
	|| group_concat(subject, ', ') || '.'
FROM journal WHERE kind = 'public_seed' GROUP BY kind

ORDER BY place, id;
