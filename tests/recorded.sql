-- The runs of recorded_study in paper_helpers.bash: two right, one partial, one that reached its time
-- limit, one set aside and one lost to a usage limit.
INSERT INTO runs (id, uid, question, setup, repeat, source, sandbox, split, agent, started_at)
SELECT column1, column1, column2, column3, column4, column5, column6, 'dev', 'command', 1792540000
FROM (VALUES
	(1, 'retry', 'bare_hands', 1, 'control', 'bubblewrap'),
	(2, 'retry', 'with_tool', 1, 'agent', 'none'),
	(3, 'other', 'bare_hands', 1, 'control', 'bubblewrap'),
	(4, 'other', 'with_tool', 1, 'agent', 'bubblewrap'),
	(5, 'retry', 'with_tool', 2, 'agent', 'bubblewrap'),
	(6, 'other', 'with_tool', 2, 'agent', 'bubblewrap'));

INSERT INTO endings (run, outcome, counted, seconds, used_tool, scripted, offered, answer,
	cost_estimated)
SELECT *, 0 FROM (VALUES
	(1, 'answered', 1, 4.0, 0, 0, '{"mcp_servers": []}', 'It makes 7 attempts.'),
	(2, 'answered', 1, 9.5, 1, 1, '{"mcp_servers": ["tool"]}',
		'😀 Café. It makes 7 attempts, and waits 250 ms between them.' || char(10, 10, 27, 8238)
		|| (SELECT text FROM hostile) || ' <!--<script>' || char(10, 10)
		|| '{"confidence": 0.8, "could_not_determine": []}'),
	(3, 'answered', 1, 5.0, 0, 0, '{"mcp_servers": ["tool"]}', 'It makes 7 attempts. It waits 250 ms.'),
	(4, 'time_limit', 1, 60.0, 0, 1, NULL, NULL),
	(5, 'answered', 1, 700.0, 0, 1, NULL, 'A stale reply.'),
	(6, 'usage_limit', 0, 1.0, 0, 1, NULL, NULL));

INSERT INTO asides SELECT 5, 'redo', text, 1792540100 FROM hostile;
INSERT INTO flags SELECT 2, 'denied', text FROM hostile;
INSERT INTO files SELECT 2, 'input.txt', CAST('a' || char(0) || text AS BLOB) FROM hostile;

INSERT INTO steps (run, seq, at_ms, kind, call, tool, watched, is_error, text) VALUES
	(2, 1, 0, 'prompt', NULL, NULL, 0, 0, 'Explain /task/target.'),
	(2, 2, 1200, 'call', 'a', 'mcp__tool__decompile', 1, 0, '{"function":"main"}'),
	(2, 3, 1300, 'call', 'b', (SELECT text FROM hostile), 0, 0, '{}'),
	(2, 4, 1350, 'result', 'b', NULL, 0, 1, (SELECT text FROM hostile)),
	(2, 5, 4700, 'result', 'a', NULL, 0, 0, 'usleep(250000); ' || hex(zeroblob(3000)) || ' the end'),
	(2, 6, 9000, 'text', NULL, NULL, 0, 0, 'Done.');
