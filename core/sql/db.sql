-- name: begin
BEGIN IMMEDIATE;

-- name: commit
COMMIT;

-- name: rollback
ROLLBACK;

-- name: savepoint
SAVEPOINT nested;

-- name: release
RELEASE nested;

-- name: rollback_savepoint
ROLLBACK TO nested;

-- name: application_id
PRAGMA application_id;

-- name: version
PRAGMA user_version;

-- name: count_tables
SELECT count(*) FROM sqlite_master;

-- name: use_wal
PRAGMA journal_mode = WAL;

-- Makes every commit so far survive a power cut, too.
-- name: checkpoint
PRAGMA wal_checkpoint(PASSIVE);

-- Writes a whole, compact copy to a new file.
-- name: copy
VACUUM INTO :path;
