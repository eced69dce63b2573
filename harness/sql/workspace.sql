-- name: add_shape
INSERT OR IGNORE INTO shapes (fingerprint, shape) VALUES (:fingerprint, :shape);

-- name: shape
SELECT shape FROM shapes WHERE fingerprint = :fingerprint;

-- Adds to the journal, unless that is already its last word on the subject.
-- name: note_once
INSERT INTO journal (at, kind, subject, detail)
SELECT :at, :kind, :subject, :detail
WHERE :detail IS NOT (
	SELECT detail FROM journal WHERE kind = :kind AND subject = :subject ORDER BY id DESC LIMIT 1);

-- The version that a set-up's counted runs last had; for one with none, the same CLI's elsewhere.
-- name: last_version
SELECT cli_version FROM counted_runs
WHERE agent = :agent AND cli_version IS NOT NULL
ORDER BY setup = :setup DESC, id DESC LIMIT 1;

-- name: last_server_version
SELECT iif(name = '', 'unnamed', name) || ' ' || iif(version = '', 'unversioned', version) AS version
FROM servers JOIN counted_runs ON id = run
WHERE setup = :setup AND server = :server ORDER BY id DESC LIMIT 1;

-- name: is_accepted
SELECT count(*) FROM journal WHERE kind = 'cli_version' AND subject = :setup AND detail = :change;

-- name: add_frozen
INSERT INTO frozen (freeze, kind, name, fingerprint, content)
VALUES (:freeze, :kind, :name, :fingerprint, :content);

-- name: frozen_content
SELECT content FROM frozen_now WHERE kind = :kind AND name = :name;

-- name: last_freeze
SELECT subject FROM journal WHERE kind = 'freeze' ORDER BY id DESC LIMIT 1;

-- name: frozen
SELECT kind, name, fingerprint FROM frozen_now;

-- name: count_heldout
SELECT count(DISTINCT rtrim(uid, '+')) AS started,
	total(answer IS NOT NULL OR coalesce(counted, 0)) AS closed,
	total(answer IS NOT NULL OR coalesce(counted, 0)
		OR EXISTS (SELECT 1 FROM steps WHERE run = id AND kind != 'prompt')) AS seen
FROM runs LEFT JOIN endings ON run = id WHERE split = 'heldout';

-- name: hand_overs
SELECT kind, subject, detail FROM journal
WHERE (kind = 'packed' AND detail = 'heldout') OR kind = 'recalled' ORDER BY id;

-- name: adopted
SELECT contents FROM adopted WHERE fingerprint = :fingerprint;

-- name: adopt
INSERT INTO adopted (fingerprint, contents) VALUES (:fingerprint, :contents)
ON CONFLICT (fingerprint) DO UPDATE SET contents = :contents WHERE contents != :contents;

-- Blocks with a cell that is still free after a request failed; the latest to fail is last.
-- name: failing_blocks
SELECT question, repeat FROM all_runs r
WHERE outcome IN ('provider_error', 'setup_broken') AND NOT EXISTS (
	SELECT 1 FROM counted_runs c WHERE (c.question, c.setup, c.repeat) = (r.question, r.setup, r.repeat))
GROUP BY question, repeat ORDER BY max(id);

-- name: heldout_without_digest
SELECT id, uid FROM runs JOIN endings ON run = id
WHERE split = 'heldout' AND uid NOT IN (SELECT key FROM json_each(:listed)) ORDER BY id;
