-- Format 1 of the store: runs. Migration N is every file N-*.sql here, in order of name.
-- Rows are only ever added. Times are seconds since 1970; NULL is "not reported".
PRAGMA application_id = 1380270419; -- "REAS"
PRAGMA user_version = 1;

-- All that shaped a run, as JSON, under its SHA-256.
CREATE TABLE shapes (
	fingerprint TEXT PRIMARY KEY,
	shape TEXT NOT NULL
);

-- Committed before the agent starts.
CREATE TABLE runs (
	id INTEGER PRIMARY KEY,
	uid TEXT NOT NULL UNIQUE, -- the same in every copy of the store
	question TEXT NOT NULL,
	tier TEXT,
	split TEXT NOT NULL CHECK (split IN ('dev', 'heldout')),
	setup TEXT NOT NULL,
	repeat INTEGER NOT NULL,
	fingerprint TEXT REFERENCES shapes,
	source TEXT NOT NULL CHECK (source IN ('agent', 'control', 'imported')),
	agent TEXT, -- its kind
	model TEXT, -- as asked for
	cli_version TEXT,
	sandbox TEXT, -- bubblewrap, sandbox-exec or none
	host TEXT,
	beside INTEGER, -- how many other runs the same command could have in flight
	started_at REAL
);
CREATE INDEX runs_by_cell ON runs (question, setup, repeat);

-- How a run ended. A run without one is in flight, or its harness died.
CREATE TABLE endings (
	run INTEGER PRIMARY KEY REFERENCES runs,
	outcome TEXT NOT NULL,
	counted INTEGER NOT NULL,
	detail TEXT,
	ended_at REAL,
	seconds REAL,
	turns INTEGER,
	cost_usd REAL,
	cost_estimated INTEGER NOT NULL, -- from the study's price, not reported by the agent
	input_tokens INTEGER,
	output_tokens INTEGER,
	cache_read_tokens INTEGER,
	cache_write_tokens INTEGER,
	used_tool INTEGER NOT NULL, -- it called a tool under test
	scripted INTEGER NOT NULL, -- the scripted model answered
	offered TEXT, -- JSON: the tools, skills and mcp_servers that the agent said it had
	answer TEXT
);

-- Each line of output, byte for byte, without its line feed: text if it is valid UTF-8, else a blob.
CREATE TABLE messages (
	run INTEGER NOT NULL REFERENCES runs,
	seq INTEGER NOT NULL,
	at_ms INTEGER NOT NULL, -- since the run began
	stream TEXT NOT NULL, -- stdout or stderr
	line BLOB NOT NULL,
	UNIQUE (run, seq)
);

-- The transcript, derived from the messages, in the same form for every kind of agent.
CREATE TABLE steps (
	run INTEGER NOT NULL REFERENCES runs,
	seq INTEGER NOT NULL,
	at_ms INTEGER,
	kind TEXT NOT NULL CHECK (kind IN ('prompt', 'text', 'thinking', 'call', 'result')),
	message TEXT, -- steps of one reply of the model share it
	model TEXT,
	parent TEXT, -- the call that started the subagent, if one took this step
	call TEXT, -- joins a call and its result
	tool TEXT,
	watched INTEGER NOT NULL DEFAULT 0, -- a call of a tool under test
	is_error INTEGER NOT NULL DEFAULT 0,
	text TEXT, -- for a call, its arguments as JSON
	UNIQUE (run, seq)
);
CREATE INDEX calls_by_run ON steps (run, tool, watched) WHERE kind = 'call';

-- What a reader should know of a run: slow, slept, model_changed, denied, retried,
-- network_refused, hung, limit, stopped.
CREATE TABLE flags (
	run INTEGER NOT NULL REFERENCES runs,
	kind TEXT NOT NULL,
	detail TEXT NOT NULL,
	UNIQUE (run, kind, detail)
);

-- What the agent left in its folder, for a question that asks for a file.
CREATE TABLE files (
	run INTEGER NOT NULL REFERENCES runs,
	name TEXT NOT NULL,
	content BLOB NOT NULL,
	UNIQUE (run, name)
);

-- Runs that are kept but no longer scored.
CREATE TABLE asides (
	run INTEGER PRIMARY KEY REFERENCES runs,
	kind TEXT NOT NULL CHECK (kind IN ('set_aside', 'redo', 'start_over', 'duplicate')),
	reason TEXT NOT NULL,
	at REAL
);

-- What was decided about the study as a whole; the kinds are in core/store.h.
CREATE TABLE journal (
	id INTEGER PRIMARY KEY,
	at REAL NOT NULL,
	kind TEXT NOT NULL,
	subject TEXT NOT NULL,
	detail TEXT NOT NULL
);

-- What each freeze fixed. A key's content is its file; any other's is JSON or text.
CREATE TABLE frozen (
	freeze INTEGER NOT NULL REFERENCES journal,
	kind TEXT NOT NULL, -- prompt, setup, target, key, question or rules
	name TEXT NOT NULL,
	fingerprint TEXT NOT NULL,
	content BLOB,
	UNIQUE (freeze, kind, name)
);

CREATE VIEW frozen_now AS
SELECT kind, name, fingerprint, content FROM frozen
WHERE freeze = (SELECT max(freeze) FROM frozen);

CREATE VIEW all_runs AS
SELECT r.id, r.uid, r.question, r.tier, r.split, r.setup, r.repeat, r.fingerprint,
	iif(e.scripted, 'scripted', r.source) AS source, r.agent, r.model, r.cli_version,
	r.sandbox, r.host, r.beside, r.started_at, e.ended_at, e.outcome, e.detail,
	coalesce(e.counted, 0) AND a.run IS NULL AS counted,
	a.kind AS aside, a.reason AS aside_reason,
	e.seconds, e.turns, e.cost_usd, e.cost_estimated, e.input_tokens, e.output_tokens,
	e.cache_read_tokens, e.cache_write_tokens, e.used_tool, e.offered,
	(SELECT coalesce(max(seq), 0) FROM messages WHERE run = r.id) AS messages, e.answer
FROM runs r
LEFT JOIN endings e ON e.run = r.id
LEFT JOIN asides a ON a.run = r.id;

CREATE VIEW counted_runs AS SELECT * FROM all_runs WHERE counted;

CREATE VIEW tool_calls AS
SELECT c.run, c.seq, c.at_ms, c.tool, c.watched, c.parent, c.text AS arguments,
	r.text AS result, r.is_error, r.at_ms - c.at_ms AS duration_ms
FROM steps c
LEFT JOIN steps r ON r.run = c.run AND r.seq = (
	SELECT min(seq) FROM steps
	WHERE run = c.run AND seq > c.seq AND kind = 'result' AND call = c.call)
WHERE c.kind = 'call'
ORDER BY c.run, c.seq;

CREATE TRIGGER one_counted_run_per_cell BEFORE INSERT ON endings
WHEN new.counted AND new.run NOT IN (SELECT run FROM asides) AND EXISTS (
	SELECT 1 FROM runs r JOIN counted_runs USING (question, setup, repeat) WHERE r.id = new.run)
BEGIN SELECT raise(ABORT, 'this cell already has a counted run'); END;

CREATE TRIGGER keep_runs BEFORE DELETE ON runs
BEGIN SELECT raise(ABORT, 'runs are only ever added; use reastudy set-aside'); END;
CREATE TRIGGER fix_runs BEFORE UPDATE ON runs
BEGIN SELECT raise(ABORT, 'runs are only ever added'); END;
CREATE TRIGGER keep_endings BEFORE DELETE ON endings
BEGIN SELECT raise(ABORT, 'endings are only ever added'); END;
CREATE TRIGGER fix_endings BEFORE UPDATE ON endings
BEGIN SELECT raise(ABORT, 'endings are only ever added'); END;
CREATE TRIGGER keep_messages BEFORE DELETE ON messages
BEGIN SELECT raise(ABORT, 'messages are only ever added'); END;
CREATE TRIGGER fix_messages BEFORE UPDATE ON messages
BEGIN SELECT raise(ABORT, 'messages are only ever added'); END;
