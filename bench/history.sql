-- Makes a long past in a job database, for bench/load and the tests. Job 1, which must have ended, is the model.
-- It and the jobs after it are replaced by copies with other times, owners, names and states.
-- The caller first makes the table: wanted (jobs, users, last_end_ms, every_ms).
PRAGMA synchronous = OFF;
PRAGMA cache_size = -200000;
CREATE TEMP TABLE model AS SELECT CAST(facts AS TEXT) AS json FROM job WHERE id = 1;
CREATE TEMP TABLE model_step AS SELECT number, CAST(facts AS TEXT) AS json FROM step WHERE job = 1;
CREATE TEMP TABLE past AS
  WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids, wanted WHERE id < jobs),
  ends AS (SELECT id, id % users AS owner, last_end_ms - (jobs - id) * every_ms AS ended_ms FROM ids, wanted)
  SELECT id, owner, ended_ms, lower(hex(randomblob(16))) AS key,
    strftime('%Y-%m-%dT%H:%M:%fZ', ended_ms / 1000.0 - 2 - id % 3600, 'unixepoch') AS started,
    strftime('%Y-%m-%dT%H:%M:%fZ', ended_ms / 1000.0, 'unixepoch') AS ended
  FROM ends;
DELETE FROM job;
DELETE FROM step;
DELETE FROM earlier_run;
DELETE FROM program;
DELETE FROM summary;
INSERT INTO job SELECT id, key, NULL, ended_ms, CAST(json_set(json,
    '$.id', id, '$.origin.key', key, '$.request.name', 'train-' || (id * 7919 % 1000),
    '$.origin.user.uid', iif(owner, 61004 + owner, json ->> '$.origin.user.uid'),
    '$.origin.user.name', iif(owner, 'u' || owner, json ->> '$.origin.user.name'),
    '$.state', iif(id % 7, 'COMPLETED', 'FAILED'),
    '$.submitted', started, '$.run.started', started, '$.ended', ended) AS BLOB)
  FROM past CROSS JOIN model;
INSERT INTO step SELECT id, number,
    CAST(json_set(json, '$.key', key, '$.started', started, '$.outcome.at', ended) AS BLOB)
  FROM past CROSS JOIN model_step;
INSERT INTO summary SELECT * FROM summary_of_job;
