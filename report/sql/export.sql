-- name: runs
SELECT r.id AS run, r.uid, r.question, r.tier, r.split, r.setup, r.repeat,
	coalesce(r.outcome, 'running') AS outcome, r.counted, r.aside_reason AS set_aside,
	r.aside AS set_aside_kind, r.seconds, r.turns, r.cost_usd, r.cost_estimated, r.used_tool,
	g.grade, g.person_grade AS reviewed_grade, g.first_grade, g.current_grade,
	g.judge_grade AS model_labelled_grade, g.confidence,
	iif(g.unknowns > 0, g.unknowns_named = g.unknowns, NULL) AS named_unknown, g.overclaims,
	r.input_tokens, r.output_tokens, r.cache_read_tokens, r.cache_write_tokens,
	r.source, r.agent, r.model, r.cli_version, r.sandbox, r.fingerprint,
	strftime('%Y-%m-%dT%H:%M:%SZ', r.started_at, 'unixepoch') AS started_at,
	(SELECT group_concat(DISTINCT kind) FROM flags WHERE run = r.id) AS flags,
	r.host, r.detail, r.answer
FROM all_runs r LEFT JOIN grades g ON g.run = r.id ORDER BY r.id;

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
