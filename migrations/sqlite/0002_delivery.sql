CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    lane TEXT NOT NULL,
    parcel TEXT NOT NULL,
    nonce BIGINT NOT NULL,
    due_ms BIGINT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX outbox_by_lane ON outbox (lane, id);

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
