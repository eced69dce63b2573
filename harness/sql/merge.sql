-- name: attach
ATTACH :path AS there;

-- name: detach
DETACH there;

-- name: is_known
SELECT count(*) FROM main.runs WHERE uid = :uid;

-- name: heldout_there
SELECT count(*) FROM there.runs WHERE split = 'heldout';

-- name: heldout_only_there
SELECT count(*) FROM there.runs WHERE split = 'heldout' AND uid NOT IN (SELECT uid FROM main.runs);

-- name: heldout_only_here
SELECT count(*) FROM main.runs WHERE split = 'heldout' 
	AND rtrim(uid, '+') NOT IN (SELECT uid FROM there.runs);

-- These three follow merge_runs.sql.
-- name: added
SELECT count(*) FROM temp.arrivals;

-- name: known
SELECT (SELECT count(*) FROM there.runs) - (SELECT count(*) FROM temp.arrivals);

-- name: duplicates
SELECT count(*) FROM temp.arrivals JOIN main.asides ON run = id WHERE kind = 'duplicate';

-- name: follow_aside
INSERT OR IGNORE INTO asides (run, kind, reason) SELECT id, :kind, :reason FROM runs WHERE uid = :uid;
