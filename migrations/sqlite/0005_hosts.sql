-- What the health check writes.
ALTER TABLE heartbeat ADD COLUMN probe BLOB;

-- The length of the game's log when the picture came. No earlier entry can refer to it.
ALTER TABLE pictures ADD COLUMN first_entry BIGINT NOT NULL DEFAULT 0;
-- It spares reading the pictures themselves.
DROP INDEX pictures_by_game;
CREATE INDEX pictures_by_game ON pictures (game_id, first_entry, key);
