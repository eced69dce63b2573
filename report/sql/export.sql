-- What an export adds to a run. The grades are NULL for a run that is not counted.
-- name: grades
SELECT g.grade, g.person_grade AS reviewed_grade, g.first_grade, g.current_grade,
	g.judge_grade AS model_labelled_grade, g.confidence,
	iif(g.unknowns > 0, g.unknowns_named = g.unknowns, NULL) AS named_unknown, g.overclaims,
	g.facts, g.facts_found, (SELECT share FROM marks WHERE id = g.mark) AS weighted_share,
	(SELECT group_concat(DISTINCT kind) FROM flags WHERE run = :run) AS flags
FROM runs r LEFT JOIN (SELECT * FROM grades WHERE run = :run) g WHERE r.id = :run;

-- name: tools
SELECT tool, count(*) AS calls FROM steps
WHERE run = :run AND kind = 'call' AND tool IS NOT NULL GROUP BY tool ORDER BY min(seq);

-- name: steps
SELECT seq, at_ms, kind, message, model, parent, call, tool, is_error, text,
	strftime('%Y-%m-%dT%H:%M:%fZ', (SELECT started_at FROM runs WHERE id = :run) + at_ms / 1000.0,
		'unixepoch') AS time
FROM steps WHERE run = :run ORDER BY seq;

-- name: keys
SELECT question, version, content FROM key_versions ORDER BY id;
