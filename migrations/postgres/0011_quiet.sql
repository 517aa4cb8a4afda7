-- The file name of the picture that the message is known to show.
ALTER TABLE posted ADD COLUMN picture TEXT;
ALTER TABLE posted ADD COLUMN changed_ms BIGINT NOT NULL DEFAULT 0;

-- A channel's latest message of results, while more can be added to it.
CREATE TABLE growing (
    lane TEXT PRIMARY KEY,
    posted_at BIGINT NOT NULL,
    message TEXT NOT NULL
);
