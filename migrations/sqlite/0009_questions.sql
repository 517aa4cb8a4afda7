-- The sealed choices of /secret. A channel keeps its open ones, and the last that was revealed.
CREATE TABLE questions (
    -- The interaction that asked it.
    id BIGINT PRIMARY KEY,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    revealed BIGINT NOT NULL DEFAULT 0,
    state TEXT NOT NULL
);
CREATE INDEX questions_by_guild ON questions (guild_id);
CREATE INDEX questions_by_channel ON questions (channel_id);

-- Everyone whom that state names.
CREATE TABLE question_users (
    user_id BIGINT NOT NULL,
    question_id BIGINT NOT NULL REFERENCES questions ON DELETE CASCADE,
    PRIMARY KEY (user_id, question_id)
);
CREATE INDEX question_users_by_question ON question_users (question_id);
