-- name: add
INSERT INTO readings (run, key, kind, reader, grade, note, at)
VALUES (:run, nullif(:key, 0), :kind, :reader, :grade, :note, :at);

-- name: add_verdict
INSERT INTO verdicts (reading, seq, role, entry, found, quote)
VALUES (:reading, :seq, :role, :entry, nullif(:found, -1), :quote);

-- name: list
SELECT r.id, r.run, r.kind, r.reader, r.grade, r.note, r.whole, r.facts, r.facts_found,
	(SELECT count(*) FROM verdicts WHERE reading = r.id AND found IS NULL) AS voided,
	r.whole * (SELECT count(*) FROM verdicts
		WHERE reading = r.id AND role = 'contradiction' AND found) AS contradictions,
	(SELECT sum(f.weight * iif(f.kind IN ('file', 'run', 'call', 'regex'), f.found, v.found)) / sum(f.weight)
		FROM marks m JOIN findings f ON f.mark = m.id AND f.role = 'fact'
		LEFT JOIN verdicts v ON v.reading = r.id AND v.role = f.role AND v.entry = f.entry
		WHERE m.id = r.mark AND m.share IS NOT NULL) AS share
FROM standing_readings r WHERE r.run BETWEEN :first AND :last ORDER BY r.run, r.id;

-- People come before the judge, and a later reading before an earlier.
-- name: of_run
SELECT id, kind, reader, note FROM readings WHERE run = :run AND id <= :last
ORDER BY kind = 'judge', id DESC;

-- An imported reading was of the key that the import ended with.
-- name: key_read
SELECT k.content FROM readings r JOIN key_versions k ON k.id = coalesce(r.key, (
	SELECT c.key FROM key_changes c JOIN key_versions v ON v.id = c.key
	WHERE v.question = (SELECT question FROM runs WHERE id = r.run)
		AND c.at <= (SELECT max(at) FROM journal WHERE kind = 'imported')
	ORDER BY c.id DESC))
WHERE r.id = :id;

-- name: to_carry
SELECT s.id, s.key, s.mark, iif(s.read_key IS NULL, r.grade, NULL) AS given
FROM standing_readings s JOIN readings r USING (id)
WHERE NOT s.whole
	AND NOT EXISTS (SELECT 1 FROM carried_readings WHERE reading = s.id AND key = s.key);

-- name: carry
INSERT OR IGNORE INTO carried_readings (reading, key, whole, grade, facts, facts_found)
VALUES (:reading, :key, :whole, :grade, iif(:found IS NULL, NULL, :facts), :found);

-- name: verdicts
SELECT role, entry, found, quote FROM verdicts WHERE reading = :reading ORDER BY seq;

-- name: fact_pairs
SELECT f.found AS script, v.found AS reader
FROM standing_readings r
JOIN verdicts v ON v.reading = r.id AND v.role = 'fact' AND v.found IS NOT NULL
JOIN findings f ON f.mark = r.mark AND f.role = v.role AND f.entry = v.entry
WHERE r.kind = :kind AND r.whole AND coalesce(f.kind, 'prose') IN ('prose', 'field');

-- name: watched_tools
SELECT DISTINCT tool FROM steps
WHERE kind = 'call' AND tool IS NOT NULL AND (watched OR tool GLOB 'mcp__*');

-- name: repeats_that_disagree
SELECT run FROM (
	SELECT run, min(grade) OVER cell AS least, max(grade) OVER cell AS most
	FROM grades WHERE grade <> 'failed' WINDOW cell AS (PARTITION BY question, setup))
WHERE least <> most;

-- name: disputed_by_judge
SELECT DISTINCT r.run
FROM standing_readings r
JOIN verdicts v ON v.reading = r.id
LEFT JOIN findings f ON f.mark = r.mark AND f.role = v.role
	AND f.entry = v.entry
WHERE r.kind = 'judge' AND r.whole AND iif(v.role = 'contradiction', v.found, v.found <> f.found);

-- name: is_judged
SELECT 1 FROM judge_calls c JOIN readings r ON r.id = c.reading
WHERE c.run = :run AND c.prompt = :prompt AND r.reader = :reader;

-- name: add_judge_call
INSERT INTO judge_calls (run, prompt, reading, outcome, cost_usd, answer, at)
VALUES (:run, :prompt, nullif(:reading, 0), :outcome, :cost_usd, :answer, :at);

-- Whether the frozen rules, or else the study file's, have the gap rule.
-- name: by_gap
SELECT coalesce((SELECT json_extract(CAST(content AS TEXT), '$.accuracy_gap') IS NOT NULL
	FROM frozen_now WHERE kind = 'rules'), :gap IS NOT NULL);
