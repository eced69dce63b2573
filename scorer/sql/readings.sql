-- name: add
INSERT INTO readings (run, key, kind, reader, grade, note, at)
VALUES (:run, nullif(:key, 0), :kind, :reader, :grade, :note, :at);

-- name: add_verdict
INSERT INTO verdicts (reading, seq, role, entry, found, quote)
VALUES (:reading, :seq, :role, :entry, nullif(:found, -1), :quote);

-- name: list
SELECT r.id, r.run, r.kind, r.reader, r.grade, r.note,
	(SELECT count(*) FROM verdicts WHERE reading = r.id AND found IS NULL) AS voided,
	(SELECT count(*) FROM verdicts WHERE reading = r.id AND role = 'contradiction' AND found)
		AS contradictions
FROM last_readings r WHERE r.run BETWEEN :first AND :last ORDER BY r.run, r.id;

-- name: verdicts
SELECT role, entry, found, quote FROM verdicts WHERE reading = :reading ORDER BY seq;

-- name: fact_pairs
SELECT f.found AS script, v.found AS reader
FROM last_readings r
JOIN run_marks s ON s.run = r.run
JOIN verdicts v ON v.reading = r.id AND v.role = 'fact' AND v.found IS NOT NULL
JOIN findings f ON f.mark = coalesce(s.frozen, s.current) AND f.role = v.role AND f.entry = v.entry
WHERE r.kind = :kind;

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
FROM last_readings r
JOIN run_marks s ON s.run = r.run
JOIN verdicts v ON v.reading = r.id
LEFT JOIN findings f ON f.mark = coalesce(s.frozen, s.current) AND f.role = v.role
	AND f.entry = v.entry
WHERE r.kind = 'judge' AND iif(v.role = 'contradiction', v.found, v.found <> f.found);

-- name: is_judged
SELECT 1 FROM judge_calls c JOIN readings r ON r.id = c.reading
WHERE c.run = :run AND c.prompt = :prompt AND r.reader = :reader;

-- name: add_judge_call
INSERT INTO judge_calls (run, prompt, reading, outcome, cost_usd, answer, at)
VALUES (:run, :prompt, nullif(:reading, 0), :outcome, :cost_usd, :answer, :at);
