-- Rows are stored once a session. Of the rows that share a key, one has copy = 0
-- and counts; the others wait in case its session is deleted.
CREATE TABLE session_rows (
  number INTEGER PRIMARY KEY, agent TEXT NOT NULL, id TEXT NOT NULL, project TEXT NOT NULL, headless INTEGER NOT NULL,
  raw_dir TEXT NOT NULL, raw_root TEXT NOT NULL, from_notes INTEGER NOT NULL,
  started INTEGER, ended INTEGER, undated INTEGER, turns INTEGER, tool_calls INTEGER, errors INTEGER,
  input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, usd REAL, at_least INTEGER, digest BLOB,
  UNIQUE (agent, id)
);

CREATE TABLE turn_rows (
  session INTEGER NOT NULL, place INTEGER NOT NULL, key INTEGER NOT NULL, rank INTEGER NOT NULL, copy INTEGER NOT NULL,
  id TEXT, time INTEGER, thread TEXT, model TEXT, requested TEXT, mismatch INTEGER, trace TEXT,
  input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, responses INTEGER, nano_usd INTEGER, basis TEXT, at_least INTEGER,
  PRIMARY KEY (session, place)
) WITHOUT ROWID;
CREATE UNIQUE INDEX turn_keys ON turn_rows (key) WHERE copy = 0;
CREATE INDEX turn_copies ON turn_rows (key) WHERE copy = 1;

CREATE TABLE call_rows (
  session INTEGER NOT NULL, place INTEGER NOT NULL, key INTEGER NOT NULL, rank INTEGER NOT NULL, copy INTEGER NOT NULL,
  id TEXT, time INTEGER, thread TEXT, tool TEXT, action TEXT, target TEXT, outcome TEXT, category TEXT, cause TEXT,
  exit_code INTEGER, duration INTEGER, attempt INTEGER, headless INTEGER, reported_done INTEGER, outside INTEGER, model TEXT, request TEXT,
  PRIMARY KEY (session, place)
) WITHOUT ROWID;
CREATE UNIQUE INDEX call_keys ON call_rows (key) WHERE copy = 0;
CREATE INDEX call_copies ON call_rows (key) WHERE copy = 1;

CREATE TABLE commit_rows (
  raw_root TEXT NOT NULL, id TEXT NOT NULL, note TEXT NOT NULL, project TEXT NOT NULL, time INTEGER NOT NULL,
  added INTEGER NOT NULL, removed INTEGER NOT NULL, agent_lines INTEGER NOT NULL, edited_lines INTEGER NOT NULL, command_lines INTEGER NOT NULL,
  PRIMARY KEY (raw_root, id)
);

CREATE TABLE file_rows (
  raw_root TEXT NOT NULL, commit_id TEXT NOT NULL, project TEXT NOT NULL, key INTEGER NOT NULL, time INTEGER NOT NULL,
  path TEXT NOT NULL, agent TEXT NOT NULL, session_id TEXT NOT NULL,
  added INTEGER NOT NULL, agent_lines INTEGER NOT NULL, edited_lines INTEGER NOT NULL, command_lines INTEGER NOT NULL,
  model TEXT NOT NULL, request TEXT NOT NULL, author TEXT NOT NULL,
  repeated INTEGER, raw_marks BLOB -- repeated is null until it is counted
);
CREATE INDEX files_of_commit ON file_rows (raw_root, commit_id);
CREATE INDEX files_of_session ON file_rows (agent, session_id, repeated);
CREATE INDEX files_to_count ON file_rows (agent, session_id) WHERE repeated IS NULL;
CREATE TRIGGER count_again AFTER DELETE ON file_rows WHEN old.agent_lines > 0 BEGIN
  UPDATE file_rows SET repeated = NULL WHERE agent = old.agent AND session_id = old.session_id AND repeated >= 0 AND agent_lines > 0;
END;

-- The sessions in each note, whether or not its commit is on a branch here.
CREATE TABLE session_notes (
  raw_root TEXT NOT NULL, commit_id TEXT NOT NULL, note TEXT NOT NULL, agent TEXT NOT NULL, session_id TEXT NOT NULL,
  author TEXT NOT NULL, time INTEGER NOT NULL
);
CREATE INDEX sessions_of_note ON session_notes (raw_root, commit_id);
CREATE INDEX notes_of_session ON session_notes (agent, session_id, time);

-- Names that start with raw_ hold what is not redacted, such as paths on the disk. No query may read them.
CREATE TABLE raw_logs (
  name TEXT PRIMARY KEY, session INTEGER NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL,
  damaged INTEGER NOT NULL, problem TEXT NOT NULL, bookmark TEXT NOT NULL
);
CREATE INDEX logs_of_session ON raw_logs (session);
CREATE TABLE raw_projects (root TEXT PRIMARY KEY, common_dir TEXT NOT NULL, rules INTEGER NOT NULL, stamp INTEGER NOT NULL);
CREATE TABLE raw_edition (stamp INTEGER NOT NULL);

-- What users query.
CREATE VIEW sessions AS SELECT
  agent, id AS session_id, project, headless,
  strftime('%Y-%m-%dT%H:%M:%fZ', nullif(started, 0) / 1000.0, 'unixepoch') AS started,
  strftime('%Y-%m-%dT%H:%M:%fZ', nullif(ended, 0) / 1000.0, 'unixepoch') AS ended,
  ended - started AS duration_ms, turns, tool_calls, errors,
  input AS input_tokens, output AS output_tokens, cache_read AS cache_read_tokens, cache_write AS cache_write_tokens,
  input + output + cache_read + cache_write AS total_tokens, from_notes,
  (SELECT author FROM session_notes n WHERE n.agent = s.agent AND n.session_id = s.id AND author <> '' ORDER BY time LIMIT 1) AS author,
  usd AS cost_usd, at_least AS cost_at_least
FROM session_rows s WHERE turns + tool_calls > 0;

CREATE VIEW turns AS SELECT
  s.agent, s.id AS session_id, s.project, t.id AS turn_id, nullif(t.thread, '') AS subagent,
  strftime('%Y-%m-%dT%H:%M:%fZ', nullif(t.time, 0) / 1000.0, 'unixepoch') AS time,
  t.model, nullif(t.requested, '') AS requested_model, t.mismatch AS model_mismatch, nullif(t.trace, '') AS trace_id,
  t.input AS input_tokens, t.output AS output_tokens, t.cache_read AS cache_read_tokens, t.cache_write AS cache_write_tokens,
  t.input + t.output + t.cache_read + t.cache_write AS total_tokens, s.from_notes, t.responses,
  iif(t.basis = '', NULL, t.nano_usd / 1e9) AS cost_usd, t.at_least AS cost_at_least, nullif(t.basis, '') AS cost_basis
FROM turn_rows t JOIN session_rows s ON s.number = t.session WHERE NOT t.copy;

CREATE VIEW tool_calls AS SELECT
  s.agent, s.id AS session_id, s.project, c.id AS call_id, nullif(c.thread, '') AS subagent,
  strftime('%Y-%m-%dT%H:%M:%fZ', nullif(c.time, 0) / 1000.0, 'unixepoch') AS time,
  c.tool, c.action, nullif(c.target, '') AS target, c.outcome,
  nullif(c.category, '') AS error_category, nullif(c.cause, '') AS error_cause, nullif(c.exit_code, 0) AS exit_code,
  nullif(c.duration, 0) AS duration_ms, c.attempt, c.headless, c.reported_done, c.outside,
  nullif(c.model, '') AS model, nullif(c.request, '') AS request_id, s.from_notes,
  (SELECT author FROM session_notes n WHERE n.agent = s.agent AND n.session_id = s.id AND author <> '' ORDER BY time LIMIT 1) AS author
FROM call_rows c JOIN session_rows s ON s.number = c.session WHERE NOT c.copy;

CREATE VIEW commits AS SELECT
  project, id AS commit_id, strftime('%Y-%m-%dT%H:%M:%fZ', time / 1000.0, 'unixepoch') AS time,
  added AS added_lines, removed AS removed_lines, agent_lines, edited_lines, command_lines
FROM commit_rows;

CREATE VIEW commit_files AS SELECT
  project, commit_id, strftime('%Y-%m-%dT%H:%M:%fZ', time / 1000.0, 'unixepoch') AS time, nullif(path, '') AS path,
  nullif(agent, '') AS agent, nullif(session_id, '') AS session_id, added AS added_lines, agent_lines, edited_lines, command_lines,
  repeated AS repeated_lines, nullif(model, '') AS model, nullif(request, '') AS request_id, nullif(author, '') AS author
FROM file_rows;
