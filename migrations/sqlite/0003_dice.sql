-- Exactly one of user_id and guild_id is the owner. The other is 0.
CREATE TABLE saved_rolls (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    -- The name without case or accents.
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    dice TEXT NOT NULL,
    PRIMARY KEY (user_id, guild_id, key)
);

-- What Roll again and Odds stand for, where a button cannot hold it.
CREATE TABLE long_rolls (
    id BIGINT PRIMARY KEY,
    user_id BIGINT NOT NULL,
    guild_id BIGINT,
    dice TEXT NOT NULL,
    label TEXT NOT NULL
);
CREATE INDEX long_rolls_by_user ON long_rolls (user_id);
CREATE INDEX long_rolls_by_guild ON long_rolls (guild_id);

CREATE TABLE hidden_rolls (
    -- The interaction that made it.
    id BIGINT PRIMARY KEY,
    user_id BIGINT NOT NULL,
    guild_id BIGINT,
    channel_id BIGINT NOT NULL,
    -- The game whose dice or umpire it used. The roll outlasts it.
    game_id BIGINT REFERENCES games ON DELETE SET NULL,
    roll TEXT NOT NULL,
    revealed BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX hidden_rolls_by_user ON hidden_rolls (user_id, channel_id);
CREATE INDEX hidden_rolls_by_guild ON hidden_rolls (guild_id);
CREATE INDEX hidden_rolls_by_game ON hidden_rolls (game_id);

-- All the decks of one channel.
CREATE TABLE decks (
    channel_id BIGINT PRIMARY KEY,
    guild_id BIGINT,
    state TEXT NOT NULL
);
CREATE INDEX decks_by_guild ON decks (guild_id);

-- Everyone whom that state names, and the owner of a DM that has decks.
CREATE TABLE deck_users (
    user_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL REFERENCES decks ON DELETE CASCADE,
    PRIMARY KEY (user_id, channel_id)
);
CREATE INDEX deck_users_by_channel ON deck_users (channel_id);
