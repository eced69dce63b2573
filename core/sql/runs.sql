-- name: add
INSERT INTO runs (uid, question, tier, split, setup, repeat, fingerprint, source, agent, model,
	cli_version, sandbox, host, beside, started_at)
VALUES (:uid, :question, :tier, :split, :setup, :repeat, :fingerprint, :source, :agent, :model,
	:cli_version, :sandbox, :host, :beside, :started_at);

-- name: end
INSERT INTO endings (run, outcome, counted, detail, ended_at, seconds, turns, cost_usd,
	cost_estimated, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
	used_tool, scripted, offered, answer, peak_memory_mib)
VALUES (:run, :outcome, :counted, :detail, :ended_at, :seconds, :turns, :cost_usd,
	:cost_estimated, :input_tokens, :output_tokens, :cache_read_tokens, :cache_write_tokens,
	:used_tool, :scripted, :offered, :answer, :peak_memory_mib);

-- name: list
SELECT * FROM all_runs WHERE id BETWEEN :first AND :last ORDER BY id;

-- name: add_step
INSERT INTO steps (run, seq, at_ms, kind, message, model, parent, call, tool, watched, is_error,
	text)
VALUES (:run, (SELECT coalesce(max(seq), 0) + 1 FROM steps WHERE run = :run), :at_ms, :kind,
	:message, :model, :parent, :call, :tool, :watched, :is_error, :text);

-- name: flag
INSERT OR IGNORE INTO flags (run, kind, detail) VALUES (:run, :kind, :detail);

-- name: flags
SELECT kind, detail FROM flags WHERE run = :run ORDER BY rowid;

-- name: set_aside
INSERT INTO asides (run, kind, reason, at) VALUES (:run, :kind, :reason, :at)
-- Only a held-out run that was set aside and is then redone comes twice; both reasons stay.
ON CONFLICT (run) DO UPDATE SET kind = :kind, reason = reason || '; then redone: ' || :reason;

-- name: note
INSERT INTO journal (at, kind, subject, detail) VALUES (:at, :kind, :subject, :detail);

-- name: journal
SELECT at, kind, subject, detail FROM journal WHERE kind = coalesce(:kind, kind) ORDER BY id;

-- Questions that could not be run, and have had no counted run since.
-- name: left_out
SELECT subject AS question, detail AS reason, max(id) FROM journal
WHERE kind = 'left_out' AND subject NOT IN (SELECT question FROM counted_runs)
GROUP BY subject ORDER BY subject;
