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
