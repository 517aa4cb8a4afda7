-- Texts saved by name, such as tables. One of user_id and guild_id is the owner, and the other is 0.
CREATE TABLE saved_texts (
    -- Buttons hold it, so it is never reused.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    -- The name without case or accents.
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (user_id, guild_id, kind, key)
);
