-- The saved state is the truth. The log is the record, and is never replayed to load a game.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    -- The channel again until the game ends, so that a channel has one open game.
    open_in BIGINT UNIQUE,
    state TEXT NOT NULL,
    -- The next reminder or default.
    due_at BIGINT
);
CREATE INDEX games_by_channel ON games (channel_id, id);
CREATE INDEX games_by_guild ON games (guild_id, id);
CREATE INDEX games_by_deadline ON games (due_at) WHERE due_at IS NOT NULL;

-- Everyone whom a game's state names.
CREATE TABLE players (
    user_id BIGINT NOT NULL,
    game_id BIGINT NOT NULL REFERENCES games ON DELETE CASCADE,
    PRIMARY KEY (user_id, game_id)
);
CREATE INDEX players_by_game ON players (game_id);

CREATE TABLE log (
    game_id BIGINT NOT NULL REFERENCES games ON DELETE CASCADE,
    number BIGINT NOT NULL,
    interaction_id BIGINT UNIQUE,
    entry TEXT NOT NULL,
    -- The battle as it stood before this entry, while it can still be restored.
    save TEXT,
    -- The turn that this entry began, and the battle as that turn found it.
    opens_turn BIGINT,
    turn_save TEXT,
    PRIMARY KEY (game_id, number)
);

CREATE TABLE pictures (
    key TEXT NOT NULL,
    game_id BIGINT NOT NULL REFERENCES games ON DELETE CASCADE,
    bytes BLOB NOT NULL,
    PRIMARY KEY (key, game_id)
);
CREATE INDEX pictures_by_game ON pictures (game_id);

-- What somebody typed for an action that did not go through.
CREATE TABLE unsent (
    game_id BIGINT NOT NULL REFERENCES games ON DELETE CASCADE,
    user_id BIGINT NOT NULL,
    verb TEXT NOT NULL,
    typed TEXT NOT NULL,
    PRIMARY KEY (game_id, user_id, verb)
);
CREATE INDEX unsent_by_user ON unsent (user_id);

-- One row: when a process was last known to be running.
CREATE TABLE heartbeat (at BIGINT);
INSERT INTO heartbeat (at) VALUES (NULL);

CREATE TABLE outages (
    began_at BIGINT PRIMARY KEY,
    ended_at BIGINT NOT NULL
);
