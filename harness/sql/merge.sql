-- name: attach
ATTACH :path AS there;

-- name: detach
DETACH there;

-- name: is_known
SELECT count(*) FROM main.runs WHERE uid = :uid;

-- name: last_uid
SELECT uid FROM runs ORDER BY id DESC LIMIT 1;

-- The runs that `merge --dev-only` leaves where they are.
-- name: new_left_behind
CREATE TEMP TABLE left_behind (uid TEXT PRIMARY KEY);

-- name: leave_behind
INSERT INTO temp.left_behind VALUES (:uid);

-- name: drop_left_behind
DROP TABLE IF EXISTS temp.left_behind;

-- name: heldout_there
SELECT count(*) FROM there.runs WHERE split = 'heldout';

-- name: heldout_only_there
SELECT count(*) FROM there.runs
WHERE split = 'heldout' AND uid NOT IN (SELECT uid FROM main.runs) AND uid NOT IN temp.left_behind;

-- name: heldout_only_here
SELECT count(*) FROM main.runs WHERE split = 'heldout'
	AND rtrim(uid, '+') NOT IN (SELECT uid FROM there.runs);

-- These three follow merge_runs.sql.
-- name: added
SELECT count(*) FROM temp.arrivals;

-- name: known
SELECT count(*) - (SELECT count(*) FROM temp.arrivals) FROM there.runs
WHERE uid NOT IN temp.left_behind;

-- name: duplicates
SELECT count(*) FROM temp.arrivals JOIN main.asides ON run = id WHERE kind = 'duplicate';

-- name: follow_aside
INSERT OR IGNORE INTO asides (run, kind, reason) SELECT id, :kind, :reason FROM runs WHERE uid = :uid;
