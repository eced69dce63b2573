-- Takes what is private out of a copy of the store: the names of hosts, and whatever
-- temp.rewritten replaces. A shape that changes gets a new fingerprint.
DROP TRIGGER IF EXISTS fix_runs;
DROP TRIGGER IF EXISTS fix_endings;

CREATE TEMP TABLE hosts AS
SELECT host, 'host ' || row_number() OVER (ORDER BY min(id)) AS name
FROM runs WHERE host IS NOT NULL GROUP BY host;
UPDATE runs SET host = (SELECT name FROM temp.hosts WHERE host = runs.host);

INSERT OR IGNORE INTO shapes SELECT hash, json FROM temp.rewritten WHERE what = 'shape';
UPDATE runs SET fingerprint = w.hash
FROM temp.rewritten w WHERE w.what = 'shape' AND w.id = runs.fingerprint;
DELETE FROM shapes WHERE fingerprint IN (SELECT id FROM temp.rewritten WHERE what = 'shape');

UPDATE adopted SET contents = w.json
FROM temp.rewritten w WHERE w.what = 'adopted' AND w.id = adopted.fingerprint;
UPDATE frozen SET content = CAST(w.json AS BLOB)
FROM temp.rewritten w WHERE w.what = 'frozen' AND w.id = CAST(frozen.rowid AS TEXT);
UPDATE asides SET reason = json_extract(w.json, '$[0]')
FROM temp.rewritten w WHERE w.what = 'aside' AND w.id = CAST(asides.run AS TEXT);
UPDATE endings SET detail = json_extract(w.json, '$[0]')
FROM temp.rewritten w WHERE w.what = 'ending' AND w.id = CAST(endings.run AS TEXT);
UPDATE OR REPLACE flags SET detail = json_extract(w.json, '$[0]')
FROM temp.rewritten w WHERE w.what = 'flag' AND w.id = CAST(flags.rowid AS TEXT);
UPDATE journal SET detail = json_extract(w.json, '$[0]')
FROM temp.rewritten w WHERE w.what = 'journal' AND w.id = CAST(journal.id AS TEXT);

CREATE TRIGGER fix_endings BEFORE UPDATE ON endings
BEGIN SELECT raise(ABORT, 'endings are only ever added'); END;
CREATE TRIGGER fix_runs BEFORE UPDATE ON runs
BEGIN SELECT raise(ABORT, 'runs are only ever added'); END;
