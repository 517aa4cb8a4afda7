-- A lane's first row leaves once any of its rows is due and none is held.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    lane TEXT NOT NULL,
    -- A row without one only keeps its lane resting until it is due.
    parcel TEXT,
    nonce BIGINT NOT NULL,
    due_ms BIGINT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    -- The process that is delivering it.
    holder BIGINT,
    held_until_ms BIGINT NOT NULL DEFAULT 0,
    -- The destination that it could not reach.
    waits_for TEXT
);
CREATE INDEX outbox_by_lane ON outbox (lane, id);
CREATE INDEX outbox_by_due ON outbox (due_ms);
CREATE INDEX outbox_by_holder ON outbox (holder) WHERE holder IS NOT NULL;
CREATE INDEX outbox_by_wait ON outbox (waits_for) WHERE waits_for IS NOT NULL;

-- The boards and hands that are kept up to date in place.
CREATE TABLE posted (
    subject TEXT NOT NULL,
    destination TEXT NOT NULL,
    channel_id BIGINT NOT NULL,
    message_id BIGINT,
    edition BIGINT,
    digest BIGINT NOT NULL,
    posted_at BIGINT NOT NULL,
    -- Set while a new message may or may not have arrived.
    nonce BIGINT,
    -- The message that this one replaces, until it has been deleted.
    outdated_id BIGINT,
    PRIMARY KEY (subject, destination)
);

-- Somebody with no row has the defaults.
CREATE TABLE users (
    id BIGINT PRIMARY KEY,
    wants_dms BIGINT NOT NULL DEFAULT 1,
    wants_reminders BIGINT NOT NULL DEFAULT 1,
    dm_channel_id BIGINT,
    -- Discord refused the last DM to him.
    dms_closed BIGINT NOT NULL DEFAULT 0,
    -- He has been told so.
    hinted BIGINT NOT NULL DEFAULT 0
);
