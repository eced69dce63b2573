-- Copies the runs of the attached store `there` that this one lacks. Marks are made anew at home.
DROP TABLE IF EXISTS temp.arrivals;
-- A run that came in a copy made while it ran is here as interrupted. Its real ending comes as a run
-- of its own, with a + after its uid.
CREATE TEMP TABLE arrivals AS
SELECT old, uid, (SELECT coalesce(max(id), 0) FROM main.runs) + row_number() OVER (ORDER BY old) AS id
FROM (
	SELECT t.id AS old,
		t.uid || iif(h.outcome = 'interrupted' AND t.outcome != 'interrupted', '+', '') AS uid
	FROM there.all_runs t LEFT JOIN main.all_runs h USING (uid)
	WHERE t.uid NOT IN temp.left_behind)
WHERE uid NOT IN (SELECT uid FROM main.runs);

INSERT OR IGNORE INTO main.shapes SELECT * FROM there.shapes;
INSERT OR IGNORE INTO main.adopted SELECT * FROM there.adopted;

INSERT INTO main.runs
SELECT a.id, a.uid, question, tier, split, setup, repeat, fingerprint, source, agent, model,
	cli_version, sandbox, host, beside, started_at
FROM arrivals a JOIN there.runs r ON r.id = a.old;

-- Also for runs that came earlier: one may since have been set aside or redone there.
INSERT INTO main.asides
SELECT here.id, s.kind, s.reason, s.at
FROM there.asides s JOIN there.runs r ON r.id = s.run 
JOIN main.runs here ON here.uid IN (r.uid, r.uid || '+')
WHERE NOT EXISTS (SELECT 1 FROM main.asides WHERE run = here.id AND kind IN (s.kind, 'redo'))
	AND (s.kind = 'redo' OR here.id NOT IN (SELECT run FROM main.asides))
ON CONFLICT (run) DO UPDATE SET kind = excluded.kind, reason = excluded.reason, at = excluded.at;

INSERT INTO main.asides
SELECT a.id, 'duplicate', 'its cell already had run ' || c.id, e.ended_at
FROM arrivals a
JOIN there.endings e ON e.run = a.old AND e.counted
JOIN main.runs r ON r.id = a.id
JOIN main.counted_runs c USING (question, setup, repeat)
WHERE a.id NOT IN (SELECT run FROM main.asides);

INSERT INTO main.endings
SELECT a.id, outcome, counted, detail, ended_at, seconds, turns, cost_usd, cost_estimated,
	input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, used_tool, scripted,
	offered, answer, peak_memory_mib
FROM arrivals a JOIN there.endings ON run = a.old;

INSERT INTO main.messages
SELECT a.id, seq, at_ms, stream, line FROM arrivals a JOIN there.messages ON run = a.old;

INSERT INTO main.steps
SELECT a.id, seq, at_ms, kind, message, model, parent, call, tool, watched, is_error, text
FROM arrivals a JOIN there.steps ON run = a.old;

INSERT INTO main.rounds
SELECT a.id, round, last_message, imposed, seconds, left_file
FROM arrivals a JOIN there.rounds ON run = a.old;

INSERT INTO main.servers
SELECT a.id, server, name, version FROM arrivals a JOIN there.servers ON run = a.old;

INSERT INTO main.flags SELECT a.id, kind, detail FROM arrivals a JOIN there.flags ON run = a.old;

INSERT INTO main.files SELECT a.id, name, content FROM arrivals a JOIN there.files ON run = a.old;

INSERT INTO main.folders SELECT a.id, partial FROM arrivals a JOIN there.folders ON run = a.old;

INSERT OR IGNORE INTO main.blobs SELECT * FROM there.blobs
WHERE sha256 IN (SELECT sha256 FROM arrivals a JOIN there.changes ON run = a.old);

INSERT INTO main.changes
SELECT a.id, by_scaffold, path, kind, bytes, modified, sha256
FROM arrivals a JOIN there.changes ON run = a.old;

INSERT INTO main.journal (at, kind, subject, detail)
SELECT at, kind, subject, detail FROM there.journal j
WHERE kind IN ('study', 'left_out', 'cli_version', 'prepared', 'trial', 'public_seed') AND NOT EXISTS (
	SELECT 1 FROM main.journal WHERE (kind, subject, detail) = (j.kind, j.subject, j.detail));
