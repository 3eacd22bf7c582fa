-- No sequence, and no created_at: the servers make the ID, and the ID holds the time.
CREATE TABLE notes (
  id BIGINT PRIMARY KEY,
  text TEXT NOT NULL,
  server TEXT NOT NULL
);
