-- A counted run is slow if it took over 5 times the median of its question's counted runs, and at
-- least a second more. With fewer than 3 there is nothing to compare with.
-- name: flag
WITH ranked AS (
	SELECT id, question, seconds,
		row_number() OVER (PARTITION BY question ORDER BY seconds) AS place,
		count(*) OVER (PARTITION BY question) AS n
	FROM counted_runs WHERE seconds IS NOT NULL AND source != 'imported'
), medians AS (
	SELECT question, seconds AS median FROM ranked WHERE n >= 3 AND place = (n + 1) / 2
)
INSERT INTO flags (run, kind, detail)
SELECT id, 'slow', printf('took %.1f s, where its question''s median is %.1f s', seconds, median)
FROM ranked JOIN medians USING (question)
WHERE seconds > 5 * median AND seconds > median + 1
	AND id NOT IN (SELECT run FROM flags WHERE kind = 'slow')
RETURNING run, detail;
