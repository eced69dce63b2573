-- name: frozen_rules
SELECT content FROM frozen_now WHERE kind = 'rules' AND name = 'rules';

-- name: flags
SELECT run, kind, detail FROM flags ORDER BY run, rowid;

-- name: left_out
SELECT subject AS question, detail AS reason, max(id) FROM journal
WHERE kind = 'left_out' AND subject NOT IN (SELECT question FROM counted_runs)
GROUP BY subject ORDER BY subject;

-- name: calls
SELECT tool, run, count(*) AS calls, max(watched) AS watched FROM steps
WHERE kind = 'call' AND tool IS NOT NULL GROUP BY run, tool ORDER BY tool;

-- Each freeze that replaced another, and the held-out runs that had started by then.
-- name: refreezes
SELECT date(j.at, 'unixepoch') AS day, count(*) AS runs
FROM journal j JOIN runs r ON r.split = 'heldout' AND r.source != 'imported' AND r.started_at < j.at
WHERE j.kind = 'freeze'
	AND j.subject != (SELECT subject FROM journal WHERE kind = 'freeze' AND id < j.id ORDER BY id DESC)
GROUP BY j.id ORDER BY j.id;
