CREATE TABLE campaigns (
    id BIGINT PRIMARY KEY,
    guild_id BIGINT NOT NULL,
    organiser_id BIGINT,
    state TEXT NOT NULL
);
CREATE INDEX campaigns_by_guild ON campaigns (guild_id);
CREATE INDEX campaigns_by_organiser ON campaigns (organiser_id);

-- Servers that have data here and no longer have the bot, and since when that has been known.
CREATE TABLE departures (
    guild_id BIGINT PRIMARY KEY,
    at BIGINT NOT NULL
);
