-- name: add_folder
INSERT INTO folders (run, partial) VALUES (:run, :partial);

-- name: add_blob
INSERT OR IGNORE INTO blobs (sha256, content) VALUES (:sha256, :content);

-- A path is bound as bytes, since it need not be UTF-8.
-- name: add
INSERT INTO changes (run, by_scaffold, path, kind, bytes, modified, sha256)
VALUES (:run, :by_scaffold, CAST(:path AS TEXT), :kind, :bytes, :modified, :sha256);

-- name: list
SELECT partial, by_scaffold, path, kind, modified, sha256, content
FROM folders LEFT JOIN changes USING (run) LEFT JOIN blobs USING (sha256)
WHERE run = :run ORDER BY by_scaffold, path;

-- name: own
SELECT path, kind, bytes FROM changes WHERE run = :run AND NOT by_scaffold ORDER BY path;
