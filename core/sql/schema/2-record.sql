-- Format 2 of the store: what it takes to derive a run's ending again, and to say what was run.
PRAGMA user_version = 2;

ALTER TABLE endings ADD COLUMN peak_memory_mib REAL;

CREATE INDEX runs_by_fingerprint ON runs (fingerprint);

DROP VIEW all_runs;
CREATE VIEW all_runs AS
SELECT r.id, r.uid, r.question, r.tier, r.split, r.setup, r.repeat, r.fingerprint,
	iif(e.scripted, 'scripted', r.source) AS source, r.agent, r.model, r.cli_version,
	r.sandbox, r.host, r.beside, r.started_at, e.ended_at, e.outcome, e.detail,
	coalesce(e.counted, 0) AND a.run IS NULL AS counted,
	a.kind AS aside, a.reason AS aside_reason,
	e.seconds, e.turns, e.cost_usd, e.cost_estimated, e.input_tokens, e.output_tokens,
	e.cache_read_tokens, e.cache_write_tokens, e.used_tool, e.offered,
	(SELECT coalesce(max(seq), 0) FROM messages WHERE run = r.id) AS messages, e.answer,
	e.peak_memory_mib
FROM runs r
LEFT JOIN endings e ON e.run = r.id
LEFT JOIN asides a ON a.run = r.id;

-- What only the harness saw of one start of an agent. A run has several if it has repair rounds,
-- and none if it was imported or made under format 1.
CREATE TABLE rounds (
	run INTEGER NOT NULL REFERENCES runs,
	round INTEGER NOT NULL, -- from 0
	last_message INTEGER NOT NULL,
	imposed TEXT, -- the outcome, if a limit or an exit status decided it and not the messages
	seconds REAL,
	left_file INTEGER NOT NULL,
	PRIMARY KEY (run, round)
) WITHOUT ROWID;

-- What each MCP server of a run called itself, and each skill, whose `server` is "skill NAME".
CREATE TABLE servers (
	run INTEGER NOT NULL REFERENCES runs,
	server TEXT NOT NULL, -- its name in the study
	name TEXT NOT NULL,
	version TEXT NOT NULL,
	PRIMARY KEY (run, server)
) WITHOUT ROWID;

-- The contents that a shape did not record, as they were when they were first seen.
CREATE TABLE adopted (
	fingerprint TEXT PRIMARY KEY,
	contents TEXT NOT NULL
);
