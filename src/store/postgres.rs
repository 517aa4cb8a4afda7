//! Connecting to Postgres.

use std::env;

use sqlx::postgres::{PgConnectOptions, PgPool, PgPoolOptions};

use super::{CONNECTION_WAIT, Error, Result};

/// A process that hangs or vanishes must not keep a game locked against the others.
const IDLE_TIMEOUT: &str = "SET idle_in_transaction_session_timeout = '15s'";
/// Every action writes a state, and the default is many times slower. Not every server has lz4.
const FAST_COMPRESSION: &str = "SET default_toast_compression = 'lz4'";

pub(super) async fn pool(address: &str) -> Result<PgPool> {
    // PgBouncer refuses this start-up parameter, and no column is a float.
    let mut options = address.parse::<PgConnectOptions>()?.extra_float_digits(None);
    let names_roots =
        ["sslrootcert=", "ssl-root-cert=", "ssl-ca="].iter().any(|it| address.contains(it))
            || env::var_os("PGSSLROOTCERT").is_some();
    if let Some(file) = env::var_os("SSL_CERT_FILE").filter(|it| !it.is_empty() && !names_roots) {
        options = options.ssl_root_cert(file);
    }
    let pool = PgPoolOptions::new().max_connections(16).acquire_timeout(CONNECTION_WAIT);
    let pool = pool.after_connect(|connection, _| {
        Box::pin(async move {
            sqlx::query(FAST_COMPRESSION).execute(&mut *connection).await.ok();
            sqlx::query(IDLE_TIMEOUT).execute(connection).await.map(drop)
        })
    });
    let pool = pool.connect_with(options).await.map_err(|error| {
        let is_untrusted = error.to_string().contains("UnknownIssuer");
        if is_untrusted { Error::Certificate(error) } else { error.into() }
    })?;
    let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(&pool).await?;
    // SQL_ASCII stores bytes as they come.
    match &*encoding {
        "UTF8" | "SQL_ASCII" => Ok(pool),
        _ => Err(Error::Encoding(encoding)),
    }
}
