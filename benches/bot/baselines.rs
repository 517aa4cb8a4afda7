//! The least that a poise bot can do: answer, or make one transaction and answer.
//!
//! It has Galloper's libraries, pools and durability, and like Galloper it answers past serenity's
//! rate limiter.

use std::env;

use anyhow::{Error, Result};
use serenity::all::{ClientBuilder, GatewayIntents, HttpBuilder};
use sqlx::postgres::{PgPool, PgPoolOptions};
use sqlx::sqlite::{
    SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous,
};

const TABLE: &str = "CREATE TABLE tallies (channel_id BIGINT PRIMARY KEY, tally BIGINT NOT NULL)";
const WRITE: &str = "INSERT INTO tallies (channel_id, tally) VALUES ($1, $2)
    ON CONFLICT (channel_id) DO UPDATE SET tally = $2";

enum Pool {
    Postgres(PgPool),
    Sqlite(SqlitePool),
}

type Context<'a> = poise::Context<'a, Pool, Error>;

/// Answers
#[poise::command(slash_command)]
async fn bare(context: Context<'_>) -> Result<()> {
    context.say("Here.").await?;
    Ok(())
}

/// Locks a row, reads it, writes it and commits
#[poise::command(slash_command)]
async fn transact(context: Context<'_>) -> Result<()> {
    let channel = i64::from(context.channel_id());
    macro_rules! count_up {
        ($begin:expr, $read:literal) => {{
            let mut write = $begin.await?;
            let tally = sqlx::query_scalar($read).bind(channel).fetch_optional(&mut *write).await?;
            let tally = tally.unwrap_or(0_i64) + 1;
            sqlx::query(WRITE).bind(channel).bind(tally).execute(&mut *write).await?;
            write.commit().await?;
            tally
        }};
    }
    let tally = match context.data() {
        Pool::Postgres(pool) => {
            count_up!(pool.begin(), "SELECT tally FROM tallies WHERE channel_id = $1 FOR UPDATE")
        }
        Pool::Sqlite(pool) => count_up!(
            pool.begin_with("BEGIN IMMEDIATE"),
            "SELECT tally FROM tallies WHERE channel_id = $1"
        ),
    };
    context.say(tally.to_string()).await?;
    Ok(())
}

async fn open(address: &str) -> Result<Pool> {
    if address.starts_with("postgres") {
        let pool = PgPoolOptions::new().max_connections(16).connect(address).await?;
        sqlx::query(TABLE).execute(&pool).await?;
        return Ok(Pool::Postgres(pool));
    }
    let file = (address.parse::<SqliteConnectOptions>()?.create_if_missing(true))
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full);
    let pool = SqlitePoolOptions::new().max_connections(1).test_before_acquire(false);
    let pool = pool.connect_with(file).await?;
    sqlx::query(TABLE).execute(&pool).await?;
    Ok(Pool::Sqlite(pool))
}

pub async fn run() -> Result<()> {
    let pool = open(&env::var("DATABASE_URL")?).await?;
    let http = HttpBuilder::new(env::var("DISCORD_TOKEN")?).ratelimiter_disabled(true).build();
    let gateway = http.get_gateway().await?;
    http.set_application_id(http.get_current_application_info().await?.id);
    let commands = vec![bare(), transact()];
    poise::builtins::register_globally(&http, &commands).await?;
    let options = poise::FrameworkOptions { commands, initialize_owners: false, ..<_>::default() };
    let framework = poise::Framework::new(options, |_, _, _| Box::pin(async { Ok(pool) }));
    let client = ClientBuilder::new_with_http(http, GatewayIntents::empty()).framework(framework);
    let mut client = client.await?;
    // On an error serenity would fall back on the real gateway.
    *client.ws_url.lock().await = gateway.url;
    Ok(client.start().await?)
}
